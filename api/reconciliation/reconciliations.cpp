#include "api/routes.hpp"
#include "api/table.hpp"
#include "workflows/reconciliation/reconciliation.hpp"
#include "workflows/reconciliation/report.hpp"

namespace depositd::api {
namespace {

JsonObject report_json(const store::Report& report) {
  JsonObject json = Fields(16)
                        .add("id", report.id)
                        .add("chain", report.chain)
                        .add("status", "running")
                        .add("from", report.period.from)
                        .add("to", report.period.to)
                        .add("by", report.actor)
                        .add("created_at", report.created_at)
                        .add("ended_at", report.ended_at)
                        .put("balances", Fields()
                                             .add("due", report.due)
                                             .add("checked", report.checked)
                                             .add("unchecked", report.unchecked)
                                             .take())
                        .take();
  const Json result = parse_stored(report.result.value_or("{}"));
  for (const auto& field : result.as_object()) {
    json[field.key()] = field.value();
  }
  return json;
}

/// Writes one row for each asset.
net::Response report_csv(const store::Report& report) {
  if (!report.result)
    throw Refusal(Refusal::Kind::conflict, "not_ended", "the report is still being made");
  std::vector<std::string> header = {"chain", "from", "to", "asset"};
  header.insert(header.end(), total_names.begin(), total_names.end());
  const std::size_t plain_columns = header.size();
  const Json result = parse_stored(*report.result);
  const Json* const fiat = result.at_pointer("/totals/0").as_object().if_contains("fiat");
  const bool is_valued = fiat != nullptr && !fiat->is_null();
  if (is_valued)
    header.insert(header.end(), {"fiat_currency", "fiat_credited", "unvalued_credits"});
  std::string text = csv_line(header);

  for (const Json& totals : result.at("totals").as_array()) {
    std::vector<std::string> cells = {report.chain, format_time(report.period.from),
                                      format_time(report.period.to)};
    while (cells.size() < plain_columns) {
      cells.emplace_back(totals.at(header[cells.size()]).as_string());
    }
    if (is_valued) {
      cells.emplace_back(totals.at_pointer("/fiat/currency").as_string());
      cells.emplace_back(totals.at_pointer("/fiat/credited").as_string());
      cells.push_back(std::to_string(totals.at_pointer("/fiat/unvalued").as_int64()));
    }
    text += csv_line(cells);
  }
  return {200, {{"Content-Type", "text/csv; charset=utf-8"}}, text};
}

net::Response post_reconciliation(Call& call) {
  const Input body = call.body({"chain", "from", "to"});
  const ChainConfig& chain = read_chain(body["chain"], call.config);
  store::Period period;
  period.to = body["to"] ? body["to"].parse(read_time) : call.now;
  period.from =
      body["from"] ? body["from"].parse(read_time) : Time(day_of(period.to - Duration(1)));
  if (period.to > call.now) body["to"].fail("is in the future");
  if (period.from >= period.to) body["from"].fail("must be before `to`");

  const store::Report report =
      request_report(call.store(), chain, period, call.caller.name, call.now);
  call.poll_store_after_commit();
  return json_reply(report_json(report), 202);
}

net::Response list_reconciliations(Call& call) {
  return list_reply(store::list_reports(call.store(), call.network_parameter(), call.paging()),
                    report_json);
}

net::Response get_reconciliation(Call& call) {
  const std::string format = call.parameter("format").value_or("json");
  if (format != "json" && format != "csv") throw InputError("format: must be json or csv");
  const store::Report report =
      found(store::find_report(call.store(), call.id<ReportPrefix>("report")), "report");
  return format == "csv" ? report_csv(report) : json_reply(report_json(report));
}

}  // namespace

Routes reconciliation_routes() {
  return {
      {"POST", "/v1/reconciliations", post_reconciliation},
      {"GET", "/v1/reconciliations", list_reconciliations, list_parameters({"chain"})},
      {"GET", "/v1/reconciliations/{}", get_reconciliation, {"format"}},
  };
}

}  // namespace depositd::api
