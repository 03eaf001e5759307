#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/files.hpp"

// Each command is defined in the file that is named after it. A command returns the exit code, or
// throws an exception with the cause.
namespace depositd::cli {

int serve(const os::Path& config_file);
int run_sweeper(const os::Path& config_file);
int check(const os::Path& config_file);
int init(const os::Path& config_file, const std::vector<std::string>& chains,
         const std::string& data_dir);

struct WalletOptions {
  os::Path config_file;
  /// If the path is empty, the config's keystore is used.
  os::Path keystore;
  bool as_json = false;
};

/// The next four commands are in wallet.cpp.
int create_wallet(const WalletOptions& options);
int restore_wallet(const WalletOptions& options);
int import_keys(const WalletOptions& options);
int show_xpubs(const WalletOptions& options);
int rotate_key(const WalletOptions& options);

/// The options of the commands that call the running gateway, or work on its store.
struct ClientOptions {
  os::Path config_file;
  /// If the URL is empty, the config's listener is used.
  std::string url;
  bool as_json = false;
};

struct ImportOptions {
  os::Path file;
  /// These two fields may be empty.
  std::string mode, chain;
  bool is_dry_run = false;
};

struct RescanOptions {
  std::string chain;
  std::optional<std::int64_t> from, to;
  std::optional<std::string> tx_hash;
  bool is_dry_run = false;
};

struct ControlOptions {
  /// The action is "pause", "resume" or "skip".
  std::string action;
  std::string chain, note;
  std::optional<std::int64_t> block;
};

struct ReconcileOptions {
  std::optional<std::string> chain, from, to, ledger;
};

struct SweepOptions {
  std::string chain;
  std::optional<std::string> asset, address, min_amount, contract;
  bool is_dry_run = false;
  os::Path psbt_file;
  /// The fee rate of the PSBT, in place of the node's estimate.
  std::optional<std::int64_t> fee_rate;
};

struct PayoutOptions {
  os::Path file;
  /// The chain and the asset are for the rows that name none. Each may be empty.
  std::string chain, asset;
  /// A payout's id, or its merchant_payout_id.
  std::string id;
  std::string status;
  /// Without this flag, `import` and `recover` only show what they would do.
  bool is_confirmed = false;
};

struct KeyOptions {
  std::string name;
  std::optional<std::string> scope;
  bool is_signing = false;
  std::vector<std::string> networks;
  std::optional<std::int64_t> rate_limit;
};

int migrate(const ClientOptions& client);

/// The next two commands are in backup.cpp.
int backup(const ClientOptions& client, const os::Path& folder);
int restore(const ClientOptions& client, const os::Path& folder, std::uint32_t skip);

int status(const ClientOptions& client);
int control_chain(const ClientOptions& client, const ControlOptions& options);
int import_file(const ClientOptions& client, const ImportOptions& options);
int rescan(const ClientOptions& client, const RescanOptions& options);

int reconcile(const ClientOptions& client, const ReconcileOptions& options);
int sweep(const ClientOptions& client, const SweepOptions& options);
int sweep_to_psbt(const ClientOptions& client, const SweepOptions& options);

/// The next three commands are in payouts.cpp. `action` is "approve", "cancel" or "release".
int list_payouts(const ClientOptions& client, const PayoutOptions& options);
int act_on_payout(const ClientOptions& client, const std::string& action,
                  const PayoutOptions& options);
int import_payouts(const ClientOptions& client, const PayoutOptions& options);

int recover_payouts(const ClientOptions& client, const PayoutOptions& options);

/// The next three commands are in keys.cpp.
int create_key(const ClientOptions& client, const KeyOptions& options);
int list_keys(const ClientOptions& client);
int revoke_key(const ClientOptions& client, const std::string& name);

/// With `once`, the sandbox exits after it has credited its first sample deposit.
int run_sandbox(std::uint16_t port, bool once);

}  // namespace depositd::cli
