#include "store/webhooks/events.hpp"

#include <format>

#include "api/routes.hpp"
#include "codec/text.hpp"

namespace depositd::api {
namespace {

/// The stored bodies are returned unchanged, so they match the webhooks byte for byte.
net::Response list_events(Call& call) {
  const auto types = call.parameter("type", [](auto& name) { return expand_event_filter({name}); });
  const store::Page<std::string> page =
      store::list_events(call.store(), {types, call.deposit_events_parameter()}, call.paging());
  net::Response response = json_reply({});
  response.body = std::format(R"({{"items":[{}],"has_more":{},"total":{}}})", join(page.items, ","),
                              page.has_more, page.total);
  return response;
}

}  // namespace

Routes event_routes() {
  return {{"GET", "/v1/events", list_events, list_parameters({"type", "deposit_id"})}};
}

}  // namespace depositd::api
