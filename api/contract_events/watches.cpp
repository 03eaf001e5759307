#include "workflows/contract_events/watches.hpp"

#include "api/routes.hpp"

namespace depositd::api {
namespace {

JsonObject watch_json(const store::WatchRecord& watch) {
  return Fields()
      .add("id", watch.id)
      .add("chain", watch.chain)
      .add("contract", find_family(watch.family).format_address(watch.contract))
      .add("event", watch.signature)
      .add("topic", "0x" + to_hex(bytes_of(abi::EventSignature::parse(watch.signature).topic)))
      .put("filters", parse_stored(watch.filters))
      .add("from_block", watch.from_block)
      .add("created_at", watch.created_at)
      .take();
}

net::Response post_watch(Call& call) {
  const Input body = call.body({"chain", "contract", "event", "filters"});
  const ChainConfig& chain = read_chain(body["chain"], call.config);
  store::WatchRecord watch;
  watch.contract =
      body["contract"].parse([&](auto& text) { return chain.family().parse_address(trim(text)); });
  watch.signature = body["event"].paragraphs();
  body["event"].with_context([&] { return abi::EventSignature::parse(watch.signature); });
  watch.filters = boost::json::serialize(body["filters"] ? body["filters"].object() : JsonObject());
  body["filters"].with_context([&] { return parse_json(watch.filters); });
  watch.created_at = call.now;

  const BlockHeight head = call.pipeline.fresh_head(chain);
  call.poll_store_after_commit();
  return json_reply(watch_json(add_watch(call.store(), chain, std::move(watch), head)), 201);
}

store::WatchRecord named_watch(Call& call) {
  return found(store::find_watch(call.store(), call.id<WatchPrefix>("watch")), "watch");
}

net::Response list_watches(Call& call) {
  return list_reply(store::list_watches(call.store(), call.network_parameter(), call.paging()),
                    watch_json);
}

net::Response get_watch(Call& call) {
  return json_reply(watch_json(named_watch(call)));
}

net::Response delete_watch(Call& call) {
  remove_watch(call.store(), named_watch(call), call.now);
  call.poll_store_after_commit();
  return json_reply(Fields().put("success", true).take());
}

}  // namespace

Routes watch_routes() {
  return {
      {"POST", "/v1/contract-watches", post_watch},
      {"GET", "/v1/contract-watches", list_watches, list_parameters({"chain"})},
      {"GET", "/v1/contract-watches/{}", get_watch},
      {"DELETE", "/v1/contract-watches/{}", delete_watch},
  };
}

}  // namespace depositd::api
