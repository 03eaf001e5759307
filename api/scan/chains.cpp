#include "store/scan/chains.hpp"

#include <format>

#include "actors/scan/block_read.hpp"
#include "api/routes.hpp"
#include "workflows/scan/controls.hpp"

namespace depositd::api {
namespace {

JsonObject chain_json(const ChainStatus& status, const ChainConfig& chain) {
  std::vector<std::string> assets;
  for (const Asset& asset : chain.network.assets) {
    if (!asset.is_removed) assets.push_back(asset.symbol);
  }
  JsonArray providers;
  for (const ProviderStatus& provider : status.providers) {
    providers.emplace_back(Fields()
                               .add("name", provider.name)
                               .add("state", provider.error_text.empty() ? "ok" : "failing")
                               .put("reason", text_or_null(provider.error_text))
                               .take());
  }
  return Fields()
      .add("chain", status.chain)
      .add("state", status.state)
      .put("reason", text_or_null(status.reason))
      .add("head", status.position.head)
      .add("scanned", status.position.scanned)
      .add("finalized", status.position.finalized)
      .add("scan_gap", status.scan_gap)
      .put("providers", std::move(providers))
      .add("family", chain.family().name())
      .add("assets", assets)
      .add("block_time_ms", chain.network.block_time.count())
      .add("explorer", chain.explorer)
      .put("sweeps", chain.sweep.has_value())
      .take();
}

net::Response list_chains(Call& call) {
  store::Page<ChainStatus> page{.total = std::ssize(call.config.chains)};
  for (const ChainConfig& chain : call.config.chains) {
    page.items.push_back(call.pipeline.status(chain));
  }
  return list_reply(page, [&](const ChainStatus& status) {
    return chain_json(status, call.config.chain(status.chain));
  });
}

net::Response conclude_control(Call& call, const Input& body, const std::string& result) {
  call.log_detail = std::format("{}: {}", result, body["note"].paragraphs());
  call.poll_store_after_commit();
  call.notify_after_commit();
  return json_reply(Fields().add("chain", call.chain_in_path().name).add("result", result).take());
}

net::Response pause_chain(Call& call) {
  set_paused(call.store(), call.config, call.chain_in_path(), true, call.now);
  return conclude_control(call, call.body({"note"}), "paused");
}

net::Response resume_chain(Call& call) {
  const ChainConfig& chain = call.chain_in_path();
  const Input body = call.body({"note", "from_block"});
  const ChainStatus status = call.pipeline.status(chain);
  std::string result = "resumed";
  if (status.state == ChainState::halted) {
    const BlockHeight finalized = status.position.finalized;
    const BlockHeight first =
        body["from_block"] ? BlockHeight{body["from_block"].integer(1, finalized.value)}
                           : std::max(finalized - max_node_lag(chain.network), BlockHeight{1});
    move_scan(call.store(), chain, first, call.now);
    result += std::format(", and reading again from block {}", first.value);
  } else if (body["from_block"]) {
    body["from_block"].fail("is only for a halted chain");
  }
  set_paused(call.store(), call.config, chain, false, call.now);
  return conclude_control(call, body, result);
}

net::Response skip_blocks(Call& call) {
  const ChainConfig& chain = call.chain_in_path();
  const Input body = call.body({"note", "to_block"});
  const BlockHeight head = call.pipeline.fresh_head(chain);
  const auto chain_record = store::lock_chain(call.store(), chain.network.key());
  const BlockHeight first = (chain_record ? chain_record->position.scanned : BlockHeight()) + 1;
  const BlockHeight last{body["to_block"].integer(first.value, head.value)};
  move_scan(call.store(), chain, last + 1, call.now);
  return conclude_control(call, body,
                          std::format("skipped blocks {} to {}", first.value, last.value));
}

}  // namespace

Routes chain_routes() {
  return {
      {.method = "GET", .path = "/v1/chains", .handle = list_chains, .uses_store = false},
      {"POST", "/v1/chains/{}/pause", pause_chain},
      {"POST", "/v1/chains/{}/resume", resume_chain},
      {"POST", "/v1/chains/{}/skip", skip_blocks},
  };
}

}  // namespace depositd::api
