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

  cli::Remote remote;
  const auto remote_command = [&](CLI::App& parent, const char* name, const char* summary,
                                  const auto& action) {
    CLI::App* subcommand = with_config(parent.add_subcommand(name, summary));
    subcommand->add_option("--url", remote.url, "The API, if not at server.listen");
    subcommand->add_flag("--json", remote.as_json, "Print JSON");
    return subcommand->callback([&, action] {
      remote.config_file = config;
      code = action();
    });
  };
  remote_command(app, "status", "Show the chains and the open alerts",
                 [&] { return cli::status(remote); });

  cli::ImportOptions list;
  CLI::App* addresses =
      app.add_subcommand("addresses", "Work with addresses")->require_subcommand(1);
  CLI::App* load = remote_command(*addresses, "import", "Send a list to the running gateway",
                                  [&] { return cli::import_file(remote, list); });
  load->add_option("file", list.file, "CSV, one address a line, or .json")->required();
  load->add_option("--mode", list.mode, "permanent, single or shared");
  load->add_option("--chain", list.chain, "For rows that name none");
  load->add_flag("--dry-run", list.is_dry_run, "Check it, and change nothing");

  cli::RescanOptions range;
  CLI::App* rescan = remote_command(app, "rescan", "Read blocks or a transaction again",
                                    [&] { return cli::rescan(remote, range); });
  rescan->add_option("chain", range.chain)->required();
  rescan->add_option("--from", range.from, "The first block");
  rescan->add_option("--to", range.to, "The last block");
  rescan->add_option("--tx", range.tx_hash, "A transaction's hash, in place of blocks");
  rescan->add_flag("--dry-run", range.is_dry_run, "Show what it would record");

  cli::ControlOptions control;
  CLI::App* chain = app.add_subcommand("chain", "Controls for an incident")->require_subcommand(1);
  const auto control_command = [&](const char* name, const char* summary) {
    CLI::App* subcommand = remote_command(*chain, name, summary, [&, name] {
      control.action = name;
      return cli::control_chain(remote, control);
    });
    subcommand->add_option("chain", control.chain)->required();
    subcommand->add_option("--note", control.note, "Why, for the audit log")->required();
    return subcommand;
  };
  control_command("pause", "Go on scanning, and hold all credits");
  control_command("resume", "End a pause or a halt")
      ->add_option("--from", control.block, "After a halt, where to read from");
  control_command("skip", "Pass blocks that no provider has")
      ->add_option("--to", control.block, "The last block to pass")
      ->required();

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
