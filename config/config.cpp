#include "config/config.hpp"

#include <algorithm>
#include <format>

#include "codec/text.hpp"
#include "config/chain.hpp"
#include "config/named.hpp"
#include "config/rates.hpp"
#include "config/wallets.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_config_bytes = std::size_t{64} * 1024;
constexpr std::size_t max_logo_bytes = std::size_t{256} * 1024;
constexpr std::size_t max_shop_name_bytes = 100;

Listen parse_listen(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string address(text.substr(0, colon));
  if (address.starts_with('[') && address.ends_with(']')) {
    address = address.substr(1, address.size() - 2);
  }
  if (address == "localhost") address = "127.0.0.1";
  const auto port = parse_integer<std::uint16_t>(text.substr(colon + 1));
  if (colon == std::string_view::npos || !port || !net::parse_ip(address)) {
    throw InputError(R"("{}" is not an IP address and port such as "127.0.0.1:8420")",
                     excerpt(text));
  }
  return {address, *port};
}

/// Reads a table's `listen`, `tls_cert` and `tls_key`.
Listen read_listen(const Setting& table, const os::Path& folder) {
  Listen listen = table["listen"] ? table["listen"].parse(parse_listen) : Listen();
  if (table["tls_cert"] || table["tls_key"]) {
    const std::string certificate = folder / table["tls_cert"].text();
    listen.tls = {certificate, folder / table["tls_key"].text()};
  }
  return listen;
}

std::shared_ptr<const net::TargetGuard> read_guard(const Setting& list, const std::string& key) {
  std::vector<net::IpNetwork> networks;
  for (const Setting& network : list.items()) {
    networks.push_back(network.parse(net::IpNetwork::parse));
  }
  return std::make_shared<net::TargetGuard>(std::move(networks), key);
}

ReconciliationConfig read_reconciliation(const Setting& table) {
  table.allow_only({"every", "rotation"});
  ReconciliationConfig settings;
  if (const Setting every = table["every"]) {
    settings.every =
        every.text() == "never" ? std::nullopt : std::optional(every.duration(1min, 31 * 24h));
  }
  if (table["rotation"]) settings.rotation = table["rotation"].integer(0, 10'000'000);
  return settings;
}

RetentionConfig read_retention(const Setting& table) {
  table.allow_only({"events", "attempts"});
  const auto read = [](const Setting& age, std::optional<Duration> usual) {
    if (!age) return usual;
    return age.text() == "forever" ? std::nullopt : std::optional(age.duration(24h, 36'500 * 24h));
  };
  const RetentionConfig usual;
  return {read(table["events"], usual.events), read(table["attempts"], usual.attempts)};
}

/// Reads the rest of `[server]`, once the chains are known.
void read_assigned_chains(const Setting& table, Config& config) {
  if (table["rate_limit"]) config.rate_limit = table["rate_limit"].integer(1, 1'000'000);
  config.provider_guard = read_guard(table["provider_networks"], "server.provider_networks");
  for (ChainConfig& chain : config.chains) {
    chain.is_assigned = !table["chains"];
  }
  for (const Setting& name : table["chains"].items()) {
    name.parse([&](auto& text) {
          return &find_named(config.chains, &ChainConfig::name, text, "a configured chain");
        })
        ->is_assigned = true;
  }
}

WebhookConfig read_webhooks(const Setting& table) {
  table.allow_only({"allow_networks", "retry_after", "timeout", "polled"});
  WebhookConfig webhooks;
  webhooks.guard = read_guard(table["allow_networks"], "webhooks.allow_networks");
  if (!table["retry_after"]) {
    webhooks.retry_after = {5s, 30s, 1min, 5min, 15min, 30min, 2h, 5h, 10h, 24h, 24h};
  }
  for (const Setting& wait : table["retry_after"].items()) {
    webhooks.retry_after.push_back(wait.duration(10ms, 30 * 24h));
  }
  if (table["timeout"]) webhooks.timeout = table["timeout"].duration(10ms, 5min);
  webhooks.is_polled = table["polled"] && table["polled"].flag();
  return webhooks;
}

OrderConfig read_order_settings(const Setting& table) {
  table.allow_only({"rest", "pool_low", "tolerance", "partial_payments"});
  OrderConfig orders{.terms = read_default_terms(table)};
  if (table["rest"]) orders.rest = table["rest"].duration(0s, 365 * 24h);
  if (table["pool_low"]) orders.pool_low = table["pool_low"].integer(0, 100'000);
  return orders;
}

ExceptionConfig read_exception_settings(const Setting& table) {
  table.allow_only({"second_key", "review_permanent"});
  return {table["second_key"] && table["second_key"].flag(),
          table["review_permanent"] && table["review_permanent"].flag()};
}

/// SVG is not accepted, because an SVG file is also a document that can hold scripts and links.
CheckoutConfig::Logo read_logo(const os::Path& file) {
  const std::string bytes = os::read_file(file, max_logo_bytes);
  if (bytes.starts_with("\x89PNG\r\n\x1a\n")) return {"image/png", bytes};
  if (bytes.starts_with("\xff\xd8\xff")) return {"image/jpeg", bytes};
  if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) return {"image/webp", bytes};
  throw InputError("{} is not a PNG, JPEG or WebP image", file.string());
}

CheckoutConfig read_checkout(const Setting& table, const os::Path& folder) {
  table.allow_only({"listen", "tls_cert", "tls_key", "public_url", "shop_name", "logo"});
  CheckoutConfig checkout;
  if (const Setting name = table["shop_name"]) {
    checkout.shop_name = name.text();
    if (checkout.shop_name->empty() || checkout.shop_name->size() > max_shop_name_bytes)
      name.fail(std::format("must have 1 to {} bytes", max_shop_name_bytes));
  }
  if (const Setting logo = table["logo"])
    checkout.logo = logo.parse([&](const std::string& path) { return read_logo(folder / path); });
  if (table["listen"]) {
    checkout.listen = read_listen(table, folder);
  } else if (table["tls_cert"] || table["tls_key"]) {
    table["listen"].fail("is required with TLS");
  }
  if (const Setting setting = table["public_url"]) {
    const net::Url url = setting.parse(net::Url::parse);
    if (!url.query.empty() || !url.credentials.empty())
      setting.fail("takes no query and no password");
    const std::string text = setting.text();
    checkout.public_url = text.substr(0, text.find_last_not_of('/') + 1);
  }
  return checkout;
}

std::vector<ChainConfig> read_chains(const Setting& table, const os::Path& folder) {
  std::vector<ChainConfig> chains;
  for (const Setting& setting : table.members()) {
    ChainConfig chain = read_chain(setting, folder);
    for (const ChainConfig& other : chains) {
      if (other.name == chain.name || other.network.key() == chain.network.key()) {
        setting.fail(std::format("is the same chain as chains.{}", other.name));
      }
    }
    chains.push_back(std::move(chain));
  }
  if (chains.empty()) table.fail("needs at least one chain, such as [chains.tron]");
  return chains;
}

}  // namespace

Config Config::load(const os::Path& file) {
  return parse(os::read_file(file, max_config_bytes), file);
}

Config Config::parse(std::string_view text, const os::Path& file) {
  const toml::table document = Setting::parse_file(text, file.string());
  const Setting root(document);
  root.allow_only({"data_dir", "ledger_decimals", "server", "store", "webhooks", "orders", "rates",
                   "exceptions", "checkout", "reconciliation", "retention", "wallets", "keystore",
                   "chains"});
  root["server"].allow_only(
      {"listen", "tls_cert", "tls_key", "rate_limit", "provider_networks", "chains"});
  root["store"].allow_only({"url"});

  Config config;
  const std::string data_dir = root["data_dir"] ? root["data_dir"].text() : "data";
  if (data_dir.empty()) root["data_dir"].fail("is empty");
  const os::Path folder = std::filesystem::absolute(file).parent_path();
  config.data_dir = (folder / data_dir).lexically_normal();
  config.listen = read_listen(root["server"], folder);
  if (const Setting url = root["store"]["url"]) {
    config.store_url = url.text();
    if (config.store_url->empty()) url.fail("is empty; leave it out for the private server");
  }
  config.webhooks = read_webhooks(root["webhooks"]);
  config.orders = read_order_settings(root["orders"]);
  config.rates = read_rates(root["rates"]);
  config.exceptions = read_exception_settings(root["exceptions"]);
  config.checkout = read_checkout(root["checkout"], folder);
  config.reconciliation = read_reconciliation(root["reconciliation"]);
  config.retention = read_retention(root["retention"]);
  if (const Setting decimals = root["ledger_decimals"])
    config.ledger_decimals = decimals.integer(0, 18);

  config.chains = read_chains(root["chains"], folder);
  read_assigned_chains(root["server"], config);
  read_wallets(root["wallets"], config);
  root["keystore"].allow_only({"path"});
  if (root["keystore"]) config.keystore = folder / root["keystore"]["path"].text();
  for (ChainConfig& chain : config.chains) {
    // If the gas wallet's address were unknown, each top-up would be credited as a deposit.
    if (chain.sweep && chain.family().traits().has_gas_wallet() &&
        chain.sweep->gas_wallet.empty() && !config.keystore)
      root["chains"].fail(std::format(
          "{}.sweep needs [keystore], or for a sweeper elsewhere its gas_wallet", chain.name));
  }
  return config;
}

const Asset& ChainConfig::asset(std::string_view symbol) const {
  const Asset& found = find_named(network.assets, &Asset::symbol, symbol, "an asset of " + name);
  if (found.is_removed) throw InputError("{} is no longer an asset of {}", found.symbol, name);
  return found;
}

const ChainConfig& Config::chain(std::string_view name) const {
  return find_named(chains, &ChainConfig::name, name, "a configured chain");
}

const WalletConfig* Config::find_wallet(const Family& family) const {
  const auto found = std::ranges::find(wallets, &family, &WalletConfig::family);
  return found == wallets.end() ? nullptr : &*found;
}

std::vector<std::string> Config::asset_symbols() const {
  std::vector<std::string> symbols;
  for (const ChainConfig& chain : chains) {
    for (const Asset& asset : chain.network.assets) {
      if (!asset.is_removed && !std::ranges::contains(symbols, asset.symbol))
        symbols.push_back(asset.symbol);
    }
  }
  return symbols;
}

const ChainConfig* Config::find_network(std::string_view key) const {
  const auto found =
      std::ranges::find(chains, key, [](const ChainConfig& one) { return one.network.key(); });
  return found == chains.end() ? nullptr : &*found;
}

}  // namespace depositd
