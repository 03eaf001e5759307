#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chains/family.hpp"
#include "config/lookahead.hpp"
#include "keys/xpub.hpp"
#include "net/http.hpp"
#include "net/server.hpp"
#include "net/target_guard.hpp"
#include "net/url.hpp"
#include "os/files.hpp"

// The checked settings. docs/configuration.md explains each.
namespace depositd {

/// The way to a provider. Any part of it may hold a key.
struct ProviderLink {
  net::Url url;
  std::optional<net::Url> ws_url;
  /// Where java-tron serves `/walletsolidity`, if that is not at `url`.
  std::optional<net::Url> solidity_url;
  net::Headers headers;
  /// Bitcoin Core writes `user:password` there afresh at each start.
  std::optional<os::Path> cookie_file;
  /// Set for a link that came through the API.
  std::shared_ptr<const net::TargetGuard> guard;
};

struct ProviderConfig {
  static constexpr double min_qps = 0.1;
  static constexpr double max_qps = 1'000'000;
  static constexpr std::int64_t max_priority = 1000;
  static constexpr std::int64_t max_daily_limit = 1'000'000'000'000;

  ProviderId id;
  /// Safe to show, unlike the link.
  std::string name;
  ProviderLink link;
  double qps = 10;
  std::int64_t priority = 0;
  std::optional<std::int64_t> daily_limit;

  /// The most calls a second for head polling: a third of the rate limit, and of the daily one.
  double polling_qps() const {
    return (daily_limit ? std::min(qps, static_cast<double>(*daily_limit) / 86'400) : qps) / 3;
  }
};

struct ChainConfig {
  std::string name;
  Network network;
  CreditRules rules;
  /// The file's, the preferred one first. The API can add to them and change them.
  std::vector<ProviderConfig> providers;
  /// The rate limit of a provider that sets none.
  double default_qps = ProviderConfig().qps;
  std::size_t shards = 1;
  /// None for `auto`.
  std::optional<ScanBy> scan;
  Duration poll_every{};
  BlockCount safe_gap = 0;
  Duration audit_after = std::chrono::minutes(2);
  /// None for ever.
  std::optional<Duration> witness_wait = std::chrono::minutes(1);
  std::optional<BlockHeight> start_block;
  bool watches_mempool = false;
  std::optional<SweepRules> sweep;
  /// A transaction's page, with `{}` for its hash.
  std::optional<std::string> explorer;
  /// False if this process leaves the chain to others, and only serves its API.
  bool is_assigned = true;

  const Family& family() const { return *network.family; }

  /// A poll fetches what reading the head's block takes, unless most of that would go unused.
  ScanBy head_scan_by() const {
    const bool is_used = safe_gap == 0 && 2 * poll_every > network.block_time;
    return is_used ? scan.value_or(ScanBy::blocks) : ScanBy::addresses;
  }

  /// To spare daily quotas, finality is asked for less often than the head, and least often where
  /// it is far behind anyway.
  std::int64_t polls_per_finality(BlockCount lag) const {
    const std::int64_t polls_behind = lag * network.block_time / poll_every;
    return std::clamp<std::int64_t>(std::min(lag, polls_behind) / 3, 3, 6);
  }

  /// Takes any letter case. Throws InputError for an asset that is not configured.
  const Asset& asset(std::string_view symbol) const;
};

struct WalletConfig {
  const Family* family = nullptr;
  /// The account's child 0, whose children are the addresses.
  Xpub receiving;
  std::uint32_t first_index = 0;
  AddressMaker make_address;
  /// These are never given out.
  std::vector<Address> treasuries;

  std::shared_ptr<Lookahead> lookahead = std::make_shared<Lookahead>();

  Lookahead::Derive deriver() const {
    return [key = receiving, make = make_address](std::uint32_t index) {
      return make(key.child(index).uncompressed_key());
    };
  }

  Address address_at(std::uint32_t index) const { return deriver()(index); }
};

struct WebhookConfig {
  std::shared_ptr<const net::TargetGuard> guard;
  std::vector<Duration> retry_after;
  Duration timeout = std::chrono::seconds(15);
  /// The merchant reads `GET /v1/events`, so a credit needs no endpoint.
  bool is_polled = false;
};

struct Listen {
  std::string address = "127.0.0.1";
  std::uint16_t port = 8420;
  std::optional<net::TlsFiles> tls;
};

struct OrderConfig {
  /// How long an address or an amount rests after its order ends.
  Duration rest = std::chrono::hours(24);
  std::int64_t pool_low = 10;
};

struct ExceptionConfig {
  bool second_key = false;
  bool review_permanent = false;
};

struct ReconciliationConfig {
  /// None for never.
  std::optional<Duration> every = std::chrono::days(1);
  /// How many unused addresses each report checks.
  std::int64_t rotation = 1000;
};

/// Each is none for ever.
struct RetentionConfig {
  std::optional<Duration> events;
  std::optional<Duration> attempts = std::chrono::days(90);
};

struct CheckoutConfig {
  /// None to serve the page on the API's listener.
  std::optional<Listen> listen;
  /// With no slash at the end. None for the listener's own.
  std::optional<std::string> public_url;
};

struct Config {
  os::Path data_dir;
  Listen listen;
  /// Requests a second, for a key that has no limit of its own.
  std::int64_t rate_limit = 50'000;
  std::shared_ptr<const net::TargetGuard> provider_guard;
  /// None for the private server.
  std::optional<std::string> store_url;
  WebhookConfig webhooks;
  OrderConfig orders;
  ExceptionConfig exceptions;
  CheckoutConfig checkout;
  ReconciliationConfig reconciliation;
  RetentionConfig retention;
  std::optional<int> ledger_decimals;
  std::vector<WalletConfig> wallets;
  /// Its wallets count only after `adopt_keystore`.
  std::optional<os::Path> keystore;
  std::vector<ChainConfig> chains;
  /// False for `depositd sweeper`, which scans nothing, sends no webhook and opens none of the
  /// store's secrets.
  bool serves = true;

  /// Both throw an InputError that names the key and its line. Paths are relative to the file.
  static Config load(const os::Path& file);
  static Config parse(std::string_view text, const os::Path& file);

  /// Takes any letter case. Throws InputError for a chain that is not configured.
  const ChainConfig& chain(std::string_view name) const;

  const WalletConfig* find_wallet(const Family& family) const;
  /// By its network's key. Null for one that has left the config.
  const ChainConfig* find_network(std::string_view key) const;
};

}  // namespace depositd
