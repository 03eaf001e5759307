#include "store/access/audit_log.hpp"

#include "api/routes.hpp"

namespace depositd::api {
namespace {

net::Response list_audit_log(Call& call) {
  return list_reply(store::list_log_entries(call.store(), call.parameter("by"), call.paging()),
                    [](const store::LogEntry& entry) {
                      return Fields()
                          .add("id", entry.id)
                          .add("at", entry.at)
                          .add("by", entry.actor)
                          .add("request", entry.request)
                          .add("detail", entry.detail)
                          .take();
                    });
}

}  // namespace

Routes audit_log_routes() {
  return {{"GET", "/v1/audit-log", list_audit_log, list_parameters({"by"})}};
}

}  // namespace depositd::api
