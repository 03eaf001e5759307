#include "api/routes.hpp"

namespace depositd::api {
namespace {

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : to_json(text);
}

JsonObject chain_json(const ChainStatus& status) {
  JsonArray providers;
  for (const ProviderStatus& provider : status.providers) {
    providers.emplace_back(Fields()
                               .add("name", provider.name)
                               .add("state", provider.trouble.empty() ? "ok" : "failing")
                               .put("reason", text_or_null(provider.trouble))
                               .take());
  }
  return Fields()
      .add("chain", status.chain)
      .add("state", status.state)
      .put("reason", text_or_null(status.reason))
      .add("head", status.position.head)
      .add("scanned", status.position.scanned)
      .add("finalized", status.position.finalized)
      .put("providers", std::move(providers))
      .take();
}

net::Response list_chains(Call& call) {
  store::Page<ChainStatus> page{.total = std::ssize(call.config.chains)};
  for (const ChainConfig& chain : call.config.chains) {
    page.items.push_back(call.pipeline.status(chain));
  }
  return list_reply(page, chain_json);
}

}  // namespace

Routes chain_routes() {
  return {{.method = "GET", .path = "/v1/chains", .handle = list_chains, .uses_store = false}};
}

}  // namespace depositd::api
