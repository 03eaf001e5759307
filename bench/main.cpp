#include <cstdio>

#include <CLI/CLI.hpp>

#include "bench/measures.hpp"

int main(int count, char** arguments) {
  namespace bench = depositd::bench;
  try {
    bench::Options options;
    options.program = std::filesystem::canonical("/proc/self/exe").parent_path() / "depositd";
    std::string only;
    CLI::App app("Measures the depositd beside this program.", "depositd-bench");
    app.option_defaults()->always_capture_default();
    app.add_option("measure", only, "Just one; soak runs only if named")
        ->check(CLI::IsMember({"scan", "webhooks", "api", "soak"}));
    app.add_option("--shards", options.shards)->check(CLI::Range(1, 256));
    app.add_option("--addresses", options.addresses, "Watched")->check(CLI::Range(1, 100'000'000));
    app.add_option("--blocks", options.blocks, "For scan")->check(CLI::Range(1, 100'000));
    app.add_option("--deposits", options.deposits, "For webhooks and soak")
        ->check(CLI::Range(1, 10'000'000));
    app.add_option("--requests", options.requests, "For api")->check(CLI::Range(1, 100'000));
    app.add_option("--kills", options.kills, "For soak")->check(CLI::Range(1, 100'000));
    CLI11_PARSE(app, count, arguments);

    if (only.empty() || only == "scan") bench::measure_scan(options);
    if (only.empty() || only == "webhooks") bench::measure_webhooks(options);
    if (only.empty() || only == "api") bench::measure_api(options);
    if (only == "soak") bench::run_soak(options);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "depositd-bench: %s\n", error.what());
    return 1;
  }
}
