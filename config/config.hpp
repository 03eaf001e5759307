#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chains/family.hpp"
#include "config/index_cache.hpp"
#include "config/lookahead.hpp"
#include "core/orders/pricing.hpp"
#include "core/outgoing/payout.hpp"
#include "keys/descriptor.hpp"
#include "keys/xpub.hpp"
#include "net/http.hpp"
#include "net/server.hpp"
#include "net/target_guard.hpp"
#include "net/url.hpp"
#include "os/files.hpp"
#include "rates/board.hpp"

// The validated settings. docs/reference/configuration.md explains each setting.
namespace depositd {

/// The URLs and credentials with which to reach a provider. Any part may hold a secret key.
struct ProviderLink {
  net::Url url;
  std::optional<net::Url> ws_url;
  /// Where java-tron serves `/walletsolidity`, if that is not at `url`.
  std::optional<net::Url> solidity_url;
  net::Headers headers;
  /// The file in which Bitcoin Core writes a new `user:password` at each start.
  std::optional<os::Path> cookie_file;
  /// Limits which addresses the link may reach. Set only for a link that came through the API.
  std::shared_ptr<const net::TargetGuard> guard;
};

struct ProviderConfig {
  static constexpr double min_qps = 0.1;
  static constexpr double max_qps = 1'000'000;
  static constexpr std::int64_t max_priority = 1000;
  static constexpr std::int64_t max_daily_limit = 1'000'000'000'000;

  ProviderId id;
  /// The name is safe to show, unlike the link.
  std::string name;
  ProviderLink link;
  double qps = 10;
  std::int64_t priority = 0;
  std::optional<std::int64_t> daily_limit;

  /// Returns the most calls per second for polling the head: a third of the rate limit or of the
  /// daily quota, whichever is lower.
  double polling_qps() const {
    return (daily_limit ? std::min(qps, static_cast<double>(*daily_limit) / 86'400) : qps) / 3;
  }
};

struct ChainConfig {
  std::string name;
  Network network;
  CreditRules rules;
  /// The providers from the config file, with the preferred provider first. The API can add
  /// providers and change them.
  std::vector<ProviderConfig> providers;
  /// The rate limit for a provider that does not set its own.
  double default_qps = ProviderConfig().qps;
  std::size_t shards = 1;
  /// None means `auto`.
  std::optional<ScanBy> scan;
  Duration poll_every{};
  BlockCount safe_gap = 0;
  Duration audit_after = std::chrono::minutes(2);
  /// None means waiting forever.
  std::optional<Duration> witness_wait = std::chrono::minutes(1);
  std::optional<BlockHeight> start_block;
  bool watches_mempool = false;
  std::optional<SweepRules> sweep;
  std::optional<PayoutRules> payouts;
  /// The URL of a transaction's page in a block explorer, with `{}` in place of the hash.
  std::optional<std::string> explorer;
  /// False if other processes scan the chain, and this process only serves the API for it.
  bool is_assigned = true;

  const Family& family() const { return *network.family; }

  /// Chooses how much detail a poll of the head fetches. A poll fetches the detail for reading the
  /// head's block, unless most of that detail would go unused.
  ScanBy head_scan_by() const {
    const bool is_used = safe_gap == 0 && 2 * poll_every > network.block_time;
    return is_used ? scan.value_or(ScanBy::blocks) : ScanBy::addresses;
  }

  /// Returns how many polls of the head are made for each poll of finality. To save daily quota,
  /// finality is polled less often than the head, and least often where it lags far behind anyway.
  std::int64_t polls_per_finality(BlockCount lag) const {
    const std::int64_t polls_behind = lag * network.block_time / poll_every;
    return std::clamp<std::int64_t>(std::min(lag, polls_behind) / 3, 3, 6);
  }

  /// Ignores letter case. Throws InputError for an asset that is not configured.
  const Asset& asset(std::string_view symbol) const;
};

inline std::string wallet_setting(const Family& family) {
  return std::format("wallets.{}.{}", family.kind(),
                     family.traits().account_path ? "xpub" : "first_address");
}

struct WalletConfig {
  const Family* family = nullptr;
  /// Identifies the wallet in the store.
  std::string fingerprint;
  /// The address at index 0.
  Address first_address;
  /// The function is empty for a wallet whose addresses only the sweeper can derive.
  AddressPrefetcher::Derive address_at;
  /// A family that has no xpub has no descriptor.
  std::optional<Descriptor> descriptor;
  std::uint32_t first_index = 0;
  /// The sweeps' destinations, which are never given out as deposit addresses.
  std::vector<Address> treasuries;
  std::shared_ptr<AddressPrefetcher> lookahead = std::make_shared<AddressPrefetcher>();
  std::shared_ptr<IndexCache> indexes = std::make_shared<IndexCache>();

  /// Returns the name of the setting that identifies the wallet.
  std::string setting() const { return wallet_setting(*family); }
};

struct WebhookConfig {
  std::shared_ptr<const net::TargetGuard> guard;
  std::vector<Duration> retry_after;
  Duration timeout = std::chrono::seconds(15);
  /// True if the merchant polls `GET /v1/events`, so a credit needs no webhook endpoint.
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
  /// The terms of an order that does not state its own.
  PaymentTerms terms;
};

struct RateConfig {
  std::vector<rates::Source> sources;
  /// The fraction that is added to a converted amount.
  Decimal markup;
  Duration max_age = std::chrono::minutes(5);
  /// The currency in which deposits are valued. The text is empty if they are not valued.
  std::string currency;
  /// The board also holds the fixed rates.
  std::shared_ptr<rates::Board> board = std::make_shared<rates::Board>();

  /// Returns the currency in which rates are shown and watched.
  std::string main_currency() const { return currency.empty() ? "USD" : currency; }
};

struct ExceptionConfig {
  bool second_key = false;
  bool review_permanent = false;
};

struct ReconciliationConfig {
  /// The time between reports. None means never.
  std::optional<Duration> every = std::chrono::days(1);
  /// How many unused addresses each report checks.
  std::int64_t rotation = 1000;
};

/// How long old records are kept. None means forever.
struct RetentionConfig {
  std::optional<Duration> events;
  std::optional<Duration> attempts = std::chrono::days(90);
};

struct CheckoutConfig {
  struct Logo {
    std::string media_type;
    std::string bytes;
  };

  /// If none, the checkout page is served on the API's listener.
  std::optional<Listen> listen;
  /// The URL has no slash at the end. If none, the listener's own URL is used.
  std::optional<std::string> public_url;
  std::optional<std::string> shop_name;
  std::optional<Logo> logo;
};

struct Config {
  os::Path data_dir;
  Listen listen;
  /// The requests per second for an API key that has no limit of its own.
  std::int64_t rate_limit = 50'000;
  std::shared_ptr<const net::TargetGuard> provider_guard;
  /// If none, depositd runs its own private PostgreSQL server.
  std::optional<std::string> store_url;
  WebhookConfig webhooks;
  OrderConfig orders;
  RateConfig rates;
  ExceptionConfig exceptions;
  CheckoutConfig checkout;
  ReconciliationConfig reconciliation;
  RetentionConfig retention;
  std::optional<int> ledger_decimals;
  std::vector<WalletConfig> wallets;
  /// The keystore's wallets are added to `wallets` only by `adopt_keystore`.
  std::optional<os::Path> keystore;
  std::vector<ChainConfig> chains;
  /// False for `depositd sweeper`, which scans nothing, sends no webhook and opens none of the
  /// store's secrets.
  bool serves = true;

  /// `load` and `parse` throw an InputError that names the key and its line. Paths in the config
  /// are relative to the config file.
  static Config load(const os::Path& file);
  static Config parse(std::string_view text, const os::Path& file);

  /// Ignores letter case. Throws InputError for a chain that is not configured.
  const ChainConfig& chain(std::string_view name) const;

  const WalletConfig* find_wallet(const Family& family) const;
  /// Returns the symbols of all the assets, each symbol once.
  std::vector<std::string> asset_symbols() const;
  /// Finds a chain by its Network::key. Returns null for a chain that is no longer in the config.
  const ChainConfig* find_network(std::string_view key) const;
};

}  // namespace depositd
