#include <cstdio>
#include <iostream>

#include <CLI/CLI.hpp>

#include "bench/measures.hpp"

int main(int count, char** arguments) {
  namespace bench = depositd::bench;
  using Measure = std::pair<std::string, void (*)(const bench::Options&, bench::Table&)>;
  try {
    const std::vector<Measure> measures = {{"scan", bench::measure_scan},
                                           {"decoders", bench::measure_decoders},
                                           {"webhooks", bench::measure_webhooks},
                                           {"api", bench::measure_api},
                                           {"providers", bench::measure_providers},
                                           {"memory", bench::measure_memory},
                                           {"lists", bench::measure_lists},
                                           {"commands", bench::measure_commands},
                                           {"coins", bench::measure_coins},
                                           {"checkout", bench::measure_checkout},
                                           {"soak", bench::run_soak}};
    bench::Options options;
    options.program = std::filesystem::canonical("/proc/self/exe").parent_path() / "depositd";
    std::vector<std::string> named;

    CLI::App app("Measures the depositd beside this program.", "depositd-bench");
    app.option_defaults()->always_capture_default();
    app.add_option("measures", named, "Just these; soak runs only if named")
        ->check(CLI::IsMember(measures));
    app.add_flag("--brief", options.is_brief,
                 "A fiftieth of each size, to check results and not speed");
    app.add_option("--shards", options.shards)->check(CLI::Range(1, 256));
    const auto add_size = [&](const char* name, std::int64_t& size, const char* help) {
      app.add_option(name, size, help)->check(CLI::Range(1, 100'000'000));
    };
    add_size("--addresses", options.addresses, "For scan");
    add_size("--blocks", options.blocks, "For scan");
    add_size("--deposits", options.deposits, "For webhooks and soak");
    add_size("--requests", options.requests, "For api");
    add_size("--rows", options.rows, "Deposits, for lists");
    add_size("--kills", options.kills, "For soak");
    CLI11_PARSE(app, count, arguments);
    for (std::int64_t* size : {&options.addresses, &options.blocks, &options.deposits,
                               &options.requests, &options.rows}) {
      *size = options.scaled(*size);
    }

    bench::Table table;
    for (const auto& [name, measure] : measures) {
      if (named.empty() ? name != "soak" : std::ranges::count(named, name) > 0)
        measure(options, table);
    }
    table.print_chart();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "depositd-bench: " << error.what() << '\n';
    return 1;
  }
}
