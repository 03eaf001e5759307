#include <csignal>
#include <cstdio>

#include <CLI/CLI.hpp>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "cli/commands.hpp"

namespace {

int run(int count, char** arguments) {
  namespace cli = depositd::cli;
  CLI::App app("A self-hosted crypto deposit gateway.", "depositd");
  app.set_version_flag("--version", "depositd " DEPOSITD_VERSION);
  app.require_subcommand(1);

  int code = 0;
  std::string config = "depositd.toml";
  const auto command = [&](const char* name, const char* summary, const auto& action) {
    return app.add_subcommand(name, summary)->callback([&code, action] { code = action(); });
  };
  const auto with_config = [&](CLI::App* subcommand) {
    subcommand->add_option("-c,--config", config, "The config file")->capture_default_str();
    return subcommand;
  };

  std::uint16_t port = 8420;
  bool once = false;
  CLI::App* sandbox = command("sandbox", "Try it out on simulated TRON and Polygon nodes",
                              [&] { return cli::run_sandbox(port, once); });
  sandbox->add_option("--port", port, "The API's port; 0 takes a free one")->capture_default_str();
  sandbox->add_flag("--once", once, "End after the first deposit");

  std::vector<std::string> chains = {"tron", "polygon"};
  with_config(command("init", "Write a config file", [&] { return cli::init(config, chains); }))
      ->add_option("chains,--chains", chains, "Presets, such as tron, polygon and ethereum")
      ->delimiter(',')
      ->capture_default_str();
  with_config(
      command("check", "Check the config and each provider", [&] { return cli::check(config); }));
  with_config(command("serve", "Run the gateway", [&] { return cli::serve(config); }));

  cli::ImportOptions list;
  CLI::App* addresses =
      app.add_subcommand("addresses", "Work with addresses")->require_subcommand(1);
  CLI::App* load =
      with_config(addresses->add_subcommand("import", "Send a list to the running gateway"));
  load->callback([&] { code = cli::import_file(config, list); });
  load->add_option("file", list.file, "CSV, one address a line, or .json")->required();
  load->add_option("--mode", list.mode, "permanent, single or shared");
  load->add_option("--chain", list.chain, "For rows that name none");
  load->add_option("--url", list.url, "The API, if not at server.listen");
  load->add_flag("--dry-run", list.is_dry_run, "Check it, and change nothing");
  load->add_flag("--json", list.as_json, "Print JSON");

  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return code;
}

}  // namespace

int main(int count, char** arguments) {
  try {
    std::signal(SIGPIPE, SIG_IGN);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    spdlog::set_default_logger(spdlog::stderr_color_mt("depositd"));
    spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
    return run(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "depositd: %s\n", error.what());
    return 1;
  }
}
