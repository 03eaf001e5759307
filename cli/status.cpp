#include <print>

#include <boost/json/serialize.hpp>

#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "events/json.hpp"

namespace depositd::cli {

int status(const ClientOptions& client) {
  using sandbox::text_at;
  sandbox::ApiClient api = connect_to(Config::load(client.config_file), client.url);
  const Json chains = api.get("/v1/chains").at("items");
  const Json alerts = api.get("/v1/alerts?status=open&limit=1000").at("items");
  if (client.as_json) {
    std::println(
        "{}", boost::json::serialize(Fields().put("chains", chains).put("alerts", alerts).take()));
    return 0;
  }
  constexpr std::string_view row = "{:<18}{:<10}{:>12}{:>12}{:>12}  {}\n";
  std::print(row, "CHAIN", "STATE", "HEAD", "SCANNED", "FINALIZED", "REASON");
  for (const Json& chain : chains.as_array()) {
    std::print(row, text_at(chain, "/chain"), text_at(chain, "/state"), chain.at("head").as_int64(),
               chain.at("scanned").as_int64(), chain.at("finalized").as_int64(),
               chain.at("reason").is_null() ? "" : text_at(chain, "/reason"));
  }
  for (const Json& alert : alerts.as_array()) {
    std::println("\nALERT {} since {}: {}", text_at(alert, "/kind"), text_at(alert, "/raised_at"),
                 text_at(alert, "/message"));
  }
  return 0;
}

}  // namespace depositd::cli
