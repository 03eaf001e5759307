#include "api/routes.hpp"

namespace depositd::api {
namespace {

Sandbox& sandbox_of(const Call& call) {
  if (call.sandbox == nullptr) throw not_found("route outside `depositd sandbox`");
  return *call.sandbox;
}

template <bool IsDoomed>
net::Response post_payment(Call& call) {
  return json_reply(
      sandbox_of(call).pay(call.body({"chain", "address", "asset", "amount"}), IsDoomed));
}

net::Response post_outage(Call& call) {
  return json_reply(sandbox_of(call).break_provider(call.body({"chain", "seconds"})));
}

}  // namespace

Routes sandbox_routes() {
  return {{"POST", "/v1/sandbox/pay", post_payment<false>},
          {"POST", "/v1/sandbox/reorg", post_payment<true>},
          {"POST", "/v1/sandbox/outage", post_outage}};
}

}  // namespace depositd::api
