#include "config/chain.hpp"

#include <algorithm>
#include <format>

#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "config/assets.hpp"
#include "config/payouts.hpp"
#include "config/sweep.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t max_block_number = std::int64_t{1} << 47U;

ProviderConfig read_provider(const Setting& setting, double default_qps, const os::Path& folder) {
  setting.allow_only({"url", "ws_url", "solidity_url", "qps", "daily_limit", "name", "priority",
                      "headers", "cookie_file"});
  ProviderConfig provider;
  provider.qps = default_qps;
  provider.link.url = setting["url"].parse(net::Url::parse);
  if (setting["ws_url"]) provider.link.ws_url = setting["ws_url"].parse(net::Url::parse_websocket);
  if (setting["solidity_url"])
    provider.link.solidity_url = setting["solidity_url"].parse(net::Url::parse);
  if (setting["cookie_file"]) provider.link.cookie_file = folder / setting["cookie_file"].text();
  if (setting["qps"])
    provider.qps = setting["qps"].number(ProviderConfig::min_qps, ProviderConfig::max_qps);
  if (setting["daily_limit"])
    provider.daily_limit = setting["daily_limit"].integer(1, ProviderConfig::max_daily_limit);
  if (setting["priority"])
    provider.priority = setting["priority"].integer(0, ProviderConfig::max_priority);
  if (setting["name"]) {
    provider.name = setting["name"].text();
    if (!is_plain_name(provider.name))
      setting["name"].fail("has up to 40 letters, digits and . - _");
  }
  for (const Setting& header : setting["headers"].members()) {
    provider.link.headers.push_back({header.name(), header.text()});
    if (!net::is_valid(provider.link.headers.back())) header.fail("is not a valid HTTP header");
  }

  return provider;
}

/// The id comes from the provider's link and not from its position in the list. So a change that
/// was made to one provider through the API never passes to another provider.
ProviderId provider_id(const ProviderLink& link, const Network& network) {
  std::string all = link.url.origin.url() + link.url.target() + '\n' + link.url.credentials;
  for (const net::Header& header : link.headers) {
    all += '\n' + header.value;
  }
  return ProviderId(derive_id({"provider", network.key(), sha256(all)}));
}

/// An unnamed provider gets its position as its name. The host name is not used, because some host
/// names contain the API key.
std::vector<ProviderConfig> read_providers(const Setting& list, const ChainConfig& chain,
                                           const os::Path& folder) {
  const Network& network = chain.network;
  std::vector<ProviderConfig> providers;
  for (const Setting& item : list.items()) {
    ProviderConfig provider = read_provider(item, chain.default_qps, folder);
    provider.id = provider_id(provider.link, network);
    if (provider.name.empty()) provider.name = std::to_string(providers.size() + 1);
    if (provider.link.ws_url && network.family->traits().head_subscription.empty())
      item["ws_url"].fail("is only for EVM chains");
    if (provider.link.solidity_url && !network.family->traits().has_solidity_api)
      item["solidity_url"].fail("is only for TRON");
    for (const ProviderConfig& other : providers) {
      if (other.id == provider.id) item.fail("is listed twice, and cannot be its own witness");
      if (other.name == provider.name) item.fail("has the same name as another provider");
    }
    providers.push_back(std::move(provider));
  }
  if (providers.empty()) list.fail(R"(must list at least one, such as [{ url = "https://…" }])");
  std::ranges::stable_sort(providers, {}, &ProviderConfig::priority);
  return providers;
}

const Family& read_family(const Setting& chain, const Setting& preset) {
  if (!preset && !chain["family"]) {
    chain.fail(std::format("is not a preset ({}), so it needs a family", preset_names()));
  }
  const Family* const family =
      preset["family"].or_else(chain["family"]).parse([](std::string_view name) {
        return &find_family(lower_case(name));
      });
  const Setting network = preset ? preset["network"] : chain["network"];
  return network ? *network.parse([&](std::string_view name) {
    return &family->for_network(lower_case(name));
  })
                 : *family;
}

Network read_network(const Setting& chain, const Setting& preset, const Family& family) {
  const std::string_view identity_key = family.traits().identity_key;
  for (const std::string_view key : {identity_key, {"family"}, {"native"}, {"network"}}) {
    if (preset && chain[key] && !preset[key]) chain[key].fail("is not for this preset");
    if (preset && chain[key] && !equal_ignoring_case(chain[key].digits(), preset[key].digits())) {
      chain[key].fail(std::format("is {} on {}; give another network another name",
                                  preset[key].digits(), preset.name()));
    }
  }
  const Setting identity = chain[identity_key].or_else(preset[identity_key]);
  const std::string digits = identity.digits();
  const Setting block_time = chain["block_time"].or_else(preset["block_time"]);
  const Setting native_logs = chain["native_logs"].or_else(preset["native_logs"]);
  Network network{
      .family = &family,
      .identity = identity.with_context([&] { return family.parse_identity(digits); }),
      .assets = read_assets(chain, preset, family),
      .block_time = block_time ? block_time.duration(10ms, 1h) : 2s,
      .native_logs = native_logs && native_logs.flag(),
  };
  for (const auto& [key, usual, min, max] : family.options()) {
    network.options[key] = chain[key] ? chain[key].integer(min, max) : usual;
  }
  return network;
}

CreditRules read_rules(const Setting& chain, const Setting& preset, const Network& network) {
  CreditRules rules{.assets = network.assets};
  if (const Setting depth = chain["confirmations"].or_else(preset["confirmations"])) {
    rules.confirmations = depth.integer(1, 1'000'000);
  }
  for (const Setting& sender : chain["own_senders"].items()) {
    rules.own_senders.push_back(read_address(sender, *network.family));
  }
  if (const Setting limit = chain["top_up_below"].or_else(preset["top_up_below"])) {
    rules.top_up_below = read_amount(limit, network.family->traits().native_decimals);
  }
  if (const Setting first = chain["credit_from_block"]) {
    rules.credit_from_block = {first.integer(0, max_block_number)};
  }
  return rules;
}

std::optional<ScanBy> read_scan(const Setting& scan, const Network& network) {
  const std::string name = scan ? lower_case(scan.text()) : "auto";
  if (name == "auto") return std::nullopt;
  if (name == "blocks") return ScanBy::blocks;
  if (name != "addresses") scan.fail(R"(must be "blocks", "addresses" or "auto")");
  const Asset* const coin = find_asset(network.assets, {});
  if (coin != nullptr && !network.family->traits().finds_native_by_address) {
    scan.fail(std::format(R"("addresses" cannot see {}; use "auto", or drop it from assets)",
                          coin->symbol));
  }
  return ScanBy::addresses;
}

std::vector<std::string_view> chain_keys(const Family& family) {
  std::vector<std::string_view> keys = {"providers",     "assets",
                                        "shards",        "scan",
                                        "confirmations", "tiers",
                                        "poll_every",    "safe_gap",
                                        "audit_after",   "witness_wait",
                                        "min_amount",    "own_senders",
                                        "start_block",   "credit_from_block",
                                        "family",        "network",
                                        "native",        "native_logs",
                                        "block_time",    "sweep",
                                        "explorer",      "top_up_below",
                                        "payouts"};
  const Traits traits = family.traits();
  keys.push_back(traits.identity_key);
  if (traits.has_tokens) keys.emplace_back("tokens");
  if (traits.has_mempool) keys.emplace_back("mempool");
  for (const FamilyOption& option : family.options()) {
    keys.push_back(option.key);
  }
  return keys;
}

}  // namespace

Setting presets() {
  static constexpr std::array files = {
#include "presets.inc"
  };
  static const toml::table table = Setting::parse_file(files[0], "presets.toml");
  return Setting(table);
}

Setting find_preset(std::string_view name) {
  return presets()[lower_case(name)];
}

std::string preset_names() {
  std::string names;
  for (const Setting& preset : presets().members()) {
    names += (names.empty() ? "" : ", ") + preset.name();
  }
  return names;
}

ChainConfig read_chain(const Setting& chain, const os::Path& folder) {
  if (!is_plain_name(chain.name())) chain.fail("a name has up to 40 letters, digits and . - _");
  const Setting preset = find_preset(chain.name());
  const Family& family = read_family(chain, preset);
  chain.allow_only(chain_keys(family));

  ChainConfig config{.name = lower_case(chain.name()),
                     .network = read_network(chain, preset, family)};
  config.rules = read_rules(chain, preset, config.network);
  if (preset["qps"])
    config.default_qps = preset["qps"].number(ProviderConfig::min_qps, ProviderConfig::max_qps);
  config.providers = read_providers(chain["providers"], config, folder);
  config.scan = read_scan(chain["scan"], config.network);
  const Setting poll_every = chain["poll_every"].or_else(preset["poll_every"]);
  config.poll_every = poll_every ? poll_every.duration(10ms, 1h)
                                 : std::clamp<Duration>(config.network.block_time, 500ms, 3s);

  if (chain["audit_after"]) config.audit_after = chain["audit_after"].duration(0s, 24h);
  if (const Setting wait = chain["witness_wait"]) {
    config.witness_wait =
        wait.text() == "forever" ? std::nullopt : std::optional(wait.duration(0s, 24h));
  }
  config.watches_mempool =
      family.traits().has_mempool && (!chain["mempool"] || chain["mempool"].flag());
  if (chain["shards"]) config.shards = chain["shards"].integer(1, 256);
  if (chain["safe_gap"]) config.safe_gap = chain["safe_gap"].integer(0, 100'000);
  if (chain["start_block"]) {
    config.start_block = {chain["start_block"].integer(0, max_block_number)};
  }
  if (const Setting explorer = chain["explorer"].or_else(preset["explorer"])) {
    config.explorer = explorer.text();
    const bool is_web =
        config.explorer->starts_with("https://") || config.explorer->starts_with("http://");
    if (!is_web || !contains_any(*config.explorer, {"{}"}))
      explorer.fail(R"(must be such as "https://etherscan.io/tx/{}")");
  }
  if (chain["sweep"]) {
    config.sweep = read_sweep(chain, preset, config);
    if (!config.sweep->gas_wallet.empty())
      config.rules.own_senders.push_back(config.sweep->gas_wallet);
  }
  if (chain["payouts"]) {
    config.payouts = read_payouts(chain, preset, config);
    // On most chains, only a read of whole blocks is sure to show what leaves the hot wallet.
    if (!family.traits().finds_native_by_address) config.scan = ScanBy::blocks;
  }
  return config;
}

}  // namespace depositd
