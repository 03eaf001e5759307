#include "workflows/scan/rescans.hpp"

#include "api/routes.hpp"
#include "codec/hash.hpp"

namespace depositd::api {
namespace {

std::string_view rescan_status(const store::Rescan& rescan) {
  if (rescan.error) return "failed";
  return rescan.ended_at ? "done" : "running";
}

JsonObject rescan_json(const store::Rescan& rescan, const ChainConfig& chain) {
  return Fields(16)
      .add("id", rescan.id)
      .add("chain", chain.name)
      .add("status", rescan_status(rescan))
      .put("tx_hash",
           rescan.tx_hash ? to_json(chain.family().format_hash(rescan.tx_hash->bytes())) : Json())
      .add("from_block", rescan.from_block)
      .add("to_block", rescan.to_block)
      .add("next_block", rescan.next_block)
      .put("dry_run", rescan.is_dry_run)
      .add("found", rescan.found_count)
      .add("untraced_blocks", rescan.untraced_count)
      .put("deposits", parse_stored(rescan.found))
      .add("error", rescan.error)
      .add("by", rescan.actor)
      .add("created_at", rescan.created_at)
      .add("ended_at", rescan.ended_at)
      .take();
}

store::Rescan named_rescan(Call& call, const ChainConfig& chain) {
  auto rescan = store::lock_rescan(call.store(), call.id<RescanPrefix>("rescan"));
  if (!rescan || rescan->network != chain.network.key()) throw not_found("rescan");
  return std::move(*rescan);
}

net::Response post_rescan(Call& call) {
  const ChainConfig& chain = call.chain_in_path();
  const Input body = call.body({"from_block", "to_block", "tx_hash", "dry_run"});
  store::Rescan rescan{.id = RescanId(random_bytes(RescanId::capacity)),
                       .network = chain.network.key(),
                       .actor = call.caller.name,
                       .created_at = call.now};
  rescan.is_dry_run = body["dry_run"] && body["dry_run"].flag();
  if (body["tx_hash"]) {
    if (body["from_block"] || body["to_block"])
      body.fail("takes a tx_hash or a range, and not both");
    rescan.tx_hash =
        body["tx_hash"].parse([&](auto& text) { return chain.family().parse_tx_hash(trim(text)); });
  } else {
    const BlockHeight head = call.pipeline.fresh_head(chain);
    rescan.from_block = rescan.next_block = BlockHeight{body["from_block"].integer(1, head.value)};
    rescan.to_block = {body["to_block"].integer(rescan.from_block->value, head.value)};
  }
  request_rescan(call.store(), rescan);
  call.poll_store_after_commit();
  return json_reply(rescan_json(rescan, chain), 202);
}

net::Response list_rescans(Call& call) {
  const ChainConfig& chain = call.chain_in_path();
  return list_reply(store::list_rescans(call.store(), chain.network.key(), call.paging()),
                    [&](const auto& rescan) { return rescan_json(rescan, chain); });
}

net::Response get_rescan(Call& call) {
  const ChainConfig& chain = call.chain_in_path();
  return json_reply(rescan_json(named_rescan(call, chain), chain));
}

net::Response delete_rescan(Call& call) {
  const ChainConfig& chain = call.chain_in_path();
  store::Rescan rescan = named_rescan(call, chain);
  stop_rescan(call.store(), rescan, call.caller.name, call.now);
  return json_reply(rescan_json(rescan, chain));
}

}  // namespace

Routes rescan_routes() {
  return {
      {"POST", "/v1/chains/{}/rescans", post_rescan},
      {"GET", "/v1/chains/{}/rescans", list_rescans, list_parameters()},
      {"GET", "/v1/chains/{}/rescans/{}", get_rescan},
      {"DELETE", "/v1/chains/{}/rescans/{}", delete_rescan},
  };
}

}  // namespace depositd::api
