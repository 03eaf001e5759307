#include <csignal>
#include <cstdio>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/logging.hpp"
#include "keys/secret.hpp"

namespace {

namespace cli = depositd::cli;

/// The command line. Each `add_` method declares a group of commands, and this class holds their
/// options.
class Program {
public:
  Program() {
    app_.set_version_flag("--version", "depositd " DEPOSITD_VERSION);
    app_.require_subcommand(1);
    add_running();
    add_store();
    add_addresses();
    add_checks();
    add_controls();
    add_keys();
    add_wallet();
    add_sweeps();
    add_payouts();
    add_examples();
  }

  int run(int count, char** arguments) {
    try {
      app_.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : 2;
    }
    return code_;
  }

private:
  using Action = std::function<int()>;

  CLI::App& group(const char* name, const char* summary) {
    return *app_.add_subcommand(name, summary)->require_subcommand(1);
  }

  CLI::App& command(CLI::App& parent, const char* name, const char* summary, const Action& action) {
    return *parent.add_subcommand(name, summary)->callback([this, action] { code_ = action(); });
  }

  CLI::App& configured(CLI::App& parent, const char* name, const char* summary,
                       const Action& action) {
    CLI::App& added = command(parent, name, summary, action);
    added.add_option("-c,--config", client_.config_file, "The config file")
        ->envname("DEPOSITD_CONFIG")
        ->capture_default_str();
    return added;
  }

  /// Declares a command that calls the running gateway.
  CLI::App& client_command(CLI::App& parent, const char* name, const char* summary,
                           const Action& action) {
    CLI::App& added = configured(parent, name, summary, action);
    added.add_option("--url", client_.url, "The API, if not at server.listen");
    added.add_flag("--json", client_.as_json, "Print JSON");
    return added;
  }

  void add_running() {
    CLI::App& sandbox = command(app_, "sandbox", "Try it out on simulated nodes",
                                [this] { return cli::run_sandbox(port_, once_); });
    sandbox.add_option("--port", port_, "The API's port; 0 takes a free one")
        ->capture_default_str();
    sandbox.add_flag("--once", once_, "End after the first deposit");

    CLI::App& init = configured(app_, "init", "Write a config file", [this] {
      return cli::init(client_.config_file, chains_, data_dir_);
    });
    init.add_option("--data-dir", data_dir_, "For the store and the generated keys")
        ->capture_default_str();
    init.add_option("chains,--chains", chains_, "Presets, such as tron, polygon and ethereum")
        ->delimiter(',')
        ->capture_default_str();
    configured(app_, "check", "Check the config and each provider",
               [this] { return cli::check(client_.config_file); });
    configured(app_, "serve", "Run the gateway",
               [this] { return cli::serve(client_.config_file); });
    client_command(app_, "status", "Show the chains and the open alerts",
                   [this] { return cli::status(client_); });
  }

  void add_store() {
    const auto add = [&](const char* name, const char* summary, const Action& action) -> CLI::App& {
      CLI::App& added = configured(app_, name, summary, action);
      added.add_flag("--json", client_.as_json, "Print JSON");
      return added;
    };
    add("backup", "Copy the store and the keystore, also while they are in use",
        [this] { return cli::backup(client_, folder_); })
        .add_option("folder", folder_, "A new folder")
        ->required();

    CLI::App& restore = add("restore", "Load a backup into an empty store",
                            [this] { return cli::restore(client_, folder_, skip_); });
    restore.add_option("folder", folder_, "What `backup` wrote")->required();
    restore.add_option("--skip", skip_, "More addresses than each wallet has given out since")
        ->check(CLI::Range(0, 100'000'000))
        ->capture_default_str();

    add("migrate", "Bring the store up to this release", [this] { return cli::migrate(client_); });
  }

  void add_addresses() {
    CLI::App& load = client_command(group("addresses", "Work with addresses"), "import",
                                    "Send a list to the running gateway",
                                    [this] { return cli::import_file(client_, list_); });
    load.add_option("file", list_.file, "CSV, one address a line, or .json")->required();
    load.add_option("--mode", list_.mode, "permanent, single or shared");
    load.add_option("--chain", list_.chain, "For rows that name none");
    load.add_flag("--dry-run", list_.is_dry_run, "Check it, and change nothing");
  }

  void add_checks() {
    CLI::App& rescan = client_command(app_, "rescan", "Read blocks or a transaction again",
                                      [this] { return cli::rescan(client_, range_); });
    rescan.add_option("chain", range_.chain, "Its name in the config")->required();
    rescan.add_option("--from", range_.from, "The first block");
    rescan.add_option("--to", range_.to, "The last block");
    rescan.add_option("--tx", range_.tx_hash, "A transaction's hash, in place of blocks");
    rescan.add_flag("--dry-run", range_.is_dry_run, "Show what it would record");

    CLI::App& reconcile =
        client_command(app_, "reconcile", "Compare the books with the chains, or with your ledger",
                       [this] { return cli::reconcile(client_, books_); });
    reconcile.add_option("chain,--chain", books_.chain, "Just one");
    reconcile.add_option("--from", books_.from, "The period's start, such as 2027-01-01");
    reconcile.add_option("--to", books_.to, "Its end, which is not included");
    reconcile.add_option("--ledger", books_.ledger, "Your credits, as CSV");
  }

  void add_controls() {
    CLI::App& chain = group("chain", "Controls for an incident");
    const auto control = [&](const char* name, const char* summary) -> CLI::App& {
      CLI::App& added = client_command(chain, name, summary, [this, name] {
        control_.action = name;
        return cli::control_chain(client_, control_);
      });
      added.add_option("chain", control_.chain, "Its name in the config")->required();
      added.add_option("--note", control_.note, "Why, for the audit log")->required();
      return added;
    };
    control("pause", "Go on scanning, and hold all credits");
    control("resume", "End a pause or a halt")
        .add_option("--from", control_.block, "After a halt, where to read from");
    control("skip", "Pass blocks that no provider has")
        .add_option("--to", control_.block, "The last block to pass")
        ->required();
  }

  void add_keys() {
    CLI::App& keys = group("keys", "Work with API keys");
    CLI::App& create = client_command(keys, "create", "Make a key, and print it once",
                                      [this] { return cli::create_key(client_, key_); });
    create.add_option("name", key_.name, "Of the person or service")->required();
    create.add_option("--scope", key_.scope, "read_only, merchant (the default), payouts or admin");
    create.add_flag("--signing", key_.is_signing, "It signs requests, and is never sent");
    create.add_option("--networks", key_.networks, "Where it may be used from, such as 10.0.0.0/8")
        ->delimiter(',');
    create.add_option("--rate-limit", key_.rate_limit, "Requests a second");
    client_command(keys, "list", "Show the keys", [this] { return cli::list_keys(client_); });
    client_command(keys, "revoke", "End a key for good",
                   [this] { return cli::revoke_key(client_, key_.name); })
        .add_option("name", key_.name, "Of the person or service")
        ->required();
  }

  void add_wallet() {
    CLI::App& wallet = group("wallet", "Work with the keystore, which is needed only to sweep");
    const auto add = [&](const char* name, const char* summary,
                         int (*action)(const cli::WalletOptions&)) -> CLI::App& {
      CLI::App& added = configured(wallet, name, summary, [this, action] {
        return action({client_.config_file, keystore_, client_.as_json});
      });
      added.add_option("--keystore", keystore_, "The file, if not the config's keystore.path");
      return added;
    };
    add("create", "Make a keystore, and print its new phrase once", cli::create_wallet);
    add("restore", "Make a keystore from a BIP-39 phrase on standard input", cli::restore_wallet);
    add("import-keys",
        "Add addresses and their private keys from standard input, a pair on each line",
        cli::import_keys);
    add("xpub", "Print the xpubs and gas wallets, for a gateway that holds no keys",
        cli::show_xpubs)
        .add_flag("--json", client_.as_json, "Print JSON");
    add("rotate-key", "Seal the keystore and the store's secrets under a new master key",
        cli::rotate_key);
  }

  void add_sweeps() {
    CLI::App& sweep = client_command(app_, "sweep", "Move final funds to the treasury", [this] {
      return sweep_.psbt_file.empty() ? cli::sweep(client_, sweep_)
                                      : cli::sweep_to_psbt(client_, sweep_);
    });
    sweep.add_option("chain", sweep_.chain, "Its name in the config")->required();
    sweep.add_option("--asset", sweep_.asset, "Just one");
    sweep.add_option("--address", sweep_.address, "Just one, whatever it holds");
    sweep.add_option("--min-amount", sweep_.min_amount, "In place of the config's; needs --asset");
    sweep.add_option("--contract", sweep_.contract,
                     "A token that is not configured; needs --address");
    sweep.add_flag("--dry-run", sweep_.is_dry_run, "Show each step and its cost, and sign nothing");
    CLI::Option* const psbt =
        sweep
            .add_option("--psbt", sweep_.psbt_file,
                        "On Bitcoin, write an unsigned sweep to this new file")
            ->excludes("--dry-run", "--contract");
    sweep.add_option("--fee-rate", sweep_.fee_rate, "In sat/vB, in place of the node's estimate")
        ->check(CLI::Range(1, 1'000'000))
        ->needs(psbt);
    configured(app_, "sweeper", "Run only sweeps and payouts, apart from the gateway",
               [this] { return cli::run_sweeper(client_.config_file); });
  }

  void add_payouts() {
    CLI::App& payouts = group("payouts", "Pay withdrawals from the hot wallet");
    CLI::App& list = client_command(payouts, "list", "Show the hot wallets and the latest payouts",
                                    [this] { return cli::list_payouts(client_, payout_); });
    list.add_option("--status", payout_.status, "Only these, such as pending_approval");
    for (const auto& [action, summary] :
         {std::pair("approve", "Approve a payout that another key asked for"),
          std::pair("cancel", "Cancel a payout that is not signed"),
          std::pair("release", "Let a payout go on that a restore holds")}) {
      client_command(payouts, action, summary,
                     [this, action] { return cli::act_on_payout(client_, action, payout_); })
          .add_option("id", payout_.id, "The payout's id, or its merchant_payout_id")
          ->required();
    }
    CLI::App& load = client_command(payouts, "import", "Check a list of payouts, and send it",
                                    [this] { return cli::import_payouts(client_, payout_); });
    load.add_option("file", payout_.file, "CSV with merchant_payout_id, to_address and amount")
        ->required();
    CLI::App& recover =
        client_command(payouts, "recover", "Account for what left the hot wallet since a backup",
                       [this] { return cli::recover_payouts(client_, payout_); });
    recover.add_option("--ledger", payout_.file,
                       "CSV of your ledger's open and recently paid payouts");
    for (CLI::App* const added : {&load, &recover}) {
      added->add_option("--chain", payout_.chain, "For rows that name none");
      added->add_option("--asset", payout_.asset, "For rows that name none");
      added->add_flag("--yes", payout_.is_confirmed,
                      "Do it; without this flag, only show what would be done");
    }
  }

  void add_examples() {
    const std::map<std::string, std::string> examples = {
        {"init", "init tron polygon"},
        {"addresses", "addresses import users.csv --mode permanent --chain tron --dry-run"},
        {"rescan", "rescan polygon --from 71000000 --to 71005000 --dry-run"},
        {"reconcile", "reconcile --ledger credits.csv --from 2026-12-01 --to 2027-01-01"},
        {"chain", "chain pause tron --note \"a provider is suspect\""},
        {"keys", "keys create finance --scope read_only"},
        {"wallet", "wallet create --keystore keystore.json"},
        {"sweep", "sweep tron --asset USDT --min-amount 50 --dry-run"},
        {"payouts", "payouts import withdrawals.csv --chain tron --asset USDT"},
        {"backup", "backup backups/2027-01-02"},
        {"restore", "restore backups/2027-01-02"},
    };
    for (const auto& [name, example] : examples) {
      app_.get_subcommand(name)->footer("Example:\n  depositd " + example);
    }
    app_.footer(
        "Start with `depositd sandbox`, or with `init`, `check` and `serve`. Each command takes "
        "--help.\n"
        "Exit codes: 1 for a failure, 2 for wrong usage, 3 if reconciliation finds differences.");
  }

  CLI::App app_{"A self-hosted crypto deposit gateway.", "depositd"};
  int code_ = 0;
  cli::ClientOptions client_{"depositd.toml"};
  std::uint16_t port_ = 8420;
  bool once_ = false;
  std::vector<std::string> chains_ = {"tron", "polygon"};
  std::string folder_;
  std::string data_dir_ = "data";
  std::uint32_t skip_ = 100'000;
  cli::ImportOptions list_;
  cli::RescanOptions range_;
  cli::ReconcileOptions books_;
  cli::ControlOptions control_;
  cli::KeyOptions key_;
  std::string keystore_;
  cli::SweepOptions sweep_;
  cli::PayoutOptions payout_;
};

}  // namespace

int main(int count, char** arguments) {
  try {
    std::signal(SIGPIPE, SIG_IGN);
    depositd::hide_memory();
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    cli::start_logging();
    return Program().run(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "depositd: %s\n", error.what());
    return 1;
  }
}
