#include "store/operations/alerts.hpp"

#include "api/routes.hpp"
#include "events/alert.hpp"

namespace depositd::api {
namespace {

net::Response list_alerts(Call& call) {
  const auto is_open = call.parameter("status", [](std::string_view status) {
    if (status != "open" && status != "cleared") throw InputError(R"(must be "open" or "cleared")");
    return status == "open";
  });
  return list_reply(store::list_alerts(call.store(), is_open, call.paging()), alert_json);
}

}  // namespace

Routes alert_routes() {
  return {{"GET", "/v1/alerts", list_alerts, list_parameters({"status"})}};
}

}  // namespace depositd::api
