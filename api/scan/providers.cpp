#include "workflows/scan/providers.hpp"

#include "api/routes.hpp"
#include "codec/hash.hpp"

namespace depositd::api {
namespace {

/// A provider with its chain.
struct ChainProvider {
  const ChainConfig* chain = nullptr;
  ProviderEntry entry;
};

std::vector<ChainProvider> load_all(Call& call, const ChainConfig* only = nullptr) {
  std::vector<ChainProvider> all;
  for (const ChainConfig& chain : call.config.chains) {
    if (only != nullptr && only != &chain) continue;
    for (ProviderEntry& entry : load_providers(call.store(), call.config, chain, call.secrets)) {
      all.push_back({&chain, std::move(entry)});
    }
  }
  return all;
}

ChainProvider find_provider(Call& call, const ProviderId& id) {
  for (ChainProvider& listed : load_all(call)) {
    if (listed.entry.config.id == id) return std::move(listed);
  }
  throw not_found("provider");
}

/// No part of the provider's URL or headers is shown, because even a host name can contain a key.
JsonObject provider_json(const ChainProvider& listed, Time now) {
  const auto& [config, record, settings] = listed.entry;
  std::string_view state = record.error_text.empty() ? "ok" : "failing";
  if (record.is_disabled) state = "disabled";
  std::string_view source = settings.empty() ? "config" : "config_and_api";
  if (record.is_added) source = "api";
  return Fields(16)
      .add("id", config.id)
      .add("chain", listed.chain->name)
      .add("name", config.name)
      .add("source", source)
      .add("state", state)
      .put("reason", record.is_disabled ? Json() : text_or_null(record.error_text))
      .put("disabled", record.is_disabled)
      .add("priority", config.priority)
      .put("qps", config.qps)
      .add("daily_limit", config.daily_limit)
      .add("calls_today", record.calls_day == day_of(now) ? record.calls : 0)
      .put("websocket", config.link.ws_url.has_value())
      .take();
}

void check_link(const Input& body, const Call& call, const ChainConfig& chain) {
  const auto check_url = [&](const Input& input, auto parse) {
    const net::Origin origin = input.parse(parse).origin;
    if (!call.config.provider_guard->may_allow(origin.host, origin.tls))
      input.fail(call.config.provider_guard->refusal());
  };
  check_url(body["url"], net::Url::parse);
  if (body["ws_url"]) {
    if (chain.family().traits().head_subscription.empty())
      body["ws_url"].fail("is only for EVM chains");
    check_url(body["ws_url"], net::Url::parse_websocket);
  }
  if (body["solidity_url"]) {
    if (!chain.family().traits().has_solidity_api) body["solidity_url"].fail("is only for TRON");
    check_url(body["solidity_url"], net::Url::parse);
  }
  if (!body["headers"]) return;
  for (const auto& header : body["headers"].object()) {
    const Input value = body["headers"][header.key()];
    if (!net::is_valid({header.key(), value.text(4096)})) value.fail("is not a valid HTTP header");
  }
}

/// Applies the fields that the body has. Null removes a setting that was made through the API.
void edit_provider(ProviderEntry& entry, const Input& body, const Call& call,
                   const ChainConfig& chain) {
  if (body["url"].is_given() || body["ws_url"].is_given() || body["solidity_url"].is_given() ||
      body["headers"].is_given()) {
    if (!body["url"])
      body["url"].fail(
          "is required, since url, ws_url, solidity_url and headers are replaced together");
    check_link(body, call, chain);
    entry.settings.erase("ws_url");
    entry.settings.erase("solidity_url");
    entry.settings.erase("headers");
  }
  const bool needs_name = body["name"] || (entry.record.is_added && body["name"].is_given());
  if (needs_name && !is_plain_name(body["name"].text()))
    body["name"].fail("has up to 40 letters, digits and . - _");
  if (body["qps"]) body["qps"].number(ProviderConfig::min_qps, ProviderConfig::max_qps);
  if (body["priority"]) body["priority"].integer(0, ProviderConfig::max_priority);
  if (body["daily_limit"]) body["daily_limit"].integer(1, ProviderConfig::max_daily_limit);
  if (body["disabled"]) entry.record.is_disabled = body["disabled"].flag();

  for (const char* const key :
       {"url", "ws_url", "solidity_url", "headers", "name", "qps", "priority", "daily_limit"}) {
    if (body[key]) {
      entry.settings[key] = body[key].value();
    } else if (body[key].is_given()) {
      entry.settings.erase(key);
    }
  }
  if (body["headers"]) entry.settings["headers"] = body["headers"].object();
}

net::Response save_edit(Call& call, ChainProvider listed, const Input& body, int status) {
  edit_provider(listed.entry, body, call, *listed.chain);
  change_provider(call.store(), call.config, *listed.chain, call.secrets, listed.entry);
  call.poll_store_after_commit();
  const JsonObject shown = provider_json(find_provider(call, listed.entry.record.id), call.now);
  call.log_detail = boost::json::serialize(shown);
  return json_reply(shown, status);
}

net::Response add_provider(Call& call) {
  const Input body = call.body({"chain", "name", "url", "ws_url", "solidity_url", "headers", "qps",
                                "priority", "daily_limit", "disabled"});
  ChainProvider listed{&read_chain(body["chain"], call.config)};
  body["name"].value();
  body["url"].value();
  listed.entry.record = {ProviderId(random_bytes(ProviderId::capacity)),
                         listed.chain->network.key(), /*is_added=*/true};
  return save_edit(call, std::move(listed), body, 201);
}

net::Response patch_provider(Call& call) {
  const Input body = call.body({"name", "url", "ws_url", "solidity_url", "headers", "qps",
                                "priority", "daily_limit", "disabled"});
  return save_edit(call, find_provider(call, call.id<ProviderPrefix>("provider")), body, 200);
}

net::Response delete_provider(Call& call) {
  const auto [chain, entry] = find_provider(call, call.id<ProviderPrefix>("provider"));
  if (!entry.record.is_added)
    throw Refusal(Refusal::Kind::conflict, "action_not_possible",
                  "it is in the config; disable it, or remove it there");
  change_provider(call.store(), call.config, *chain, call.secrets, entry, /*is_deleted=*/true);
  call.poll_store_after_commit();
  return json_reply(Fields().put("success", true).take());
}

net::Response get_provider(Call& call) {
  return json_reply(
      provider_json(find_provider(call, call.id<ProviderPrefix>("provider")), call.now));
}

net::Response list_providers(Call& call) {
  store::Page<ChainProvider> page{load_all(call, call.chain_parameter())};
  page.total = std::ssize(page.items);
  return list_reply(page,
                    [&](const ChainProvider& listed) { return provider_json(listed, call.now); });
}

}  // namespace

Routes provider_routes() {
  return {
      {"POST", "/v1/providers", add_provider},
      {"GET", "/v1/providers", list_providers, {"chain"}},
      {"GET", "/v1/providers/{}", get_provider},
      {"PATCH", "/v1/providers/{}", patch_provider},
      {"DELETE", "/v1/providers/{}", delete_provider},
  };
}

}  // namespace depositd::api
