#include <print>

#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "events/json.hpp"

namespace depositd::cli {
namespace {

using sandbox::text_at;

JsonArray all_keys(sandbox::ApiClient& api) {
  JsonArray keys;
  api.for_each("/v1/api-keys?", [&](const Json& key) { keys.push_back(key); });
  return keys;
}

}  // namespace

int create_key(const ClientOptions& client, const KeyOptions& options) {
  const Json key = connect_to(Config::load(client.config_file), client.url)
                       .post("/v1/api-keys", Fields()
                                                 .add("name", options.name)
                                                 .add("scope", options.scope)
                                                 .put("signing", options.is_signing)
                                                 .add("networks", options.networks)
                                                 .add("rate_limit", options.rate_limit)
                                                 .take());
  std::println("{}", client.as_json ? boost::json::serialize(key) : text_at(key, "/key"));
  return 0;
}

int list_keys(const ClientOptions& client) {
  sandbox::ApiClient api = connect_to(Config::load(client.config_file), client.url);
  const JsonArray keys = all_keys(api);
  if (client.as_json) {
    std::println("{}", boost::json::serialize(keys));
    return 0;
  }
  constexpr std::string_view row = "{:<24} {:<10} {:<8} {:<25} {}\n";
  std::print(row, "NAME", "SCOPE", "KIND", "CREATED", "REVOKED");
  for (const Json& key : keys) {
    std::print(row, text_at(key, "/name"), text_at(key, "/scope"),
               key.at("signing").as_bool() ? "signing" : "bearer", text_at(key, "/created_at"),
               key.at("revoked_at").is_null() ? "" : text_at(key, "/revoked_at"));
  }
  return 0;
}

int revoke_key(const ClientOptions& client, const std::string& name) {
  sandbox::ApiClient api = connect_to(Config::load(client.config_file), client.url);
  for (const Json& key : all_keys(api)) {
    if (text_at(key, "/name") != name && text_at(key, "/id") != name) continue;
    const Json revoked = api.call("DELETE", "/v1/api-keys/" + text_at(key, "/id"), nullptr);
    std::println("{}", client.as_json ? boost::json::serialize(revoked) : "Revoked " + name + ".");
    return 0;
  }
  throw InputError(R"(no key is named "{}")", excerpt(name));
}

}  // namespace depositd::cli
