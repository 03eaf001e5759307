#include <algorithm>
#include <format>
#include <print>
#include <thread>

#include "api/call.hpp"
#include "api/reconciliation/ledger.hpp"
#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "workflows/reconciliation/report.hpp"

namespace depositd::cli {
namespace {

using sandbox::text_at;

constexpr int differences_found = 3;

/// A date without a time means 00:00 UTC on that day.
std::optional<Time> read_bound(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  const std::optional<Time> midnight = parse_time(*text + "T00:00:00Z");
  return midnight ? *midnight : api::read_time(*text);
}

std::optional<std::string> text_if_set(const Json& value) {
  return value.is_null() ? std::nullopt : std::optional(std::string(value.as_string()));
}

api::Credit credit_of(const Json& deposit, const Config& config) {
  api::Credit credit{0,
                     text_at(deposit, "/id"),
                     text_at(deposit, "/credit_event_id"),
                     text_at(deposit, "/tx_hash"),
                     text_if_set(deposit.at("user_id")),
                     text_at(deposit, "/asset"),
                     text_at(deposit, "/amount")};
  if (config.ledger_decimals)
    credit.rounded_amount = with_point(text_at(deposit, "/ledger_amount"), *config.ledger_decimals);
  return credit;
}

/// One credit covers all the parts of an order. It has their sum, and the ids of the last part.
void add_part(api::Credit& credit, api::Credit part, const Json& deposit, const Config& config) {
  const int decimals = deposit.at("decimals").to_number<int>();
  const Amount sum = Amount::parse(credit.amount, decimals) + Amount::parse(part.amount, decimals);
  if (to_string(credit_event_id(parse_id<DepositPrefix>(part.deposit_id.value()).value())) ==
      part.event_id)
    credit = std::move(part);
  credit.amount = sum.to_string(decimals);
  if (const auto ledger = config.ledger_decimals)
    credit.rounded_amount = with_point(sum.in_units_of(*ledger, decimals), *ledger);
}

int compare(const ClientOptions& client, const Config& config, const ReconcileOptions& options) {
  const std::vector<api::Credit> theirs =
      api::read_ledger(os::read_file(*options.ledger, std::size_t{1} << 30U));
  std::string target = std::format("/v1/deposits?credited_at_from={}&credited_at_to={}&",
                                   format_time(read_bound(options.from).value_or(Time())),
                                   format_time(read_bound(options.to).value_or(wall_clock())));
  if (options.chain) target += "chain=" + config.chain(*options.chain).name + '&';
  std::vector<api::Credit> ours;
  std::map<std::string, std::size_t> order_credits;
  connect_to(config, client.url).for_each(target, [&](const Json& deposit) {
    const api::Credit credit = credit_of(deposit, config);
    if (deposit.at("payment_order_id").is_null()) return ours.push_back(credit);
    const auto [entry, is_first] = order_credits.emplace(credit.event_id.value(), ours.size());
    is_first ? ours.push_back(credit) : add_part(ours[entry->second], credit, deposit, config);
  });
  std::ranges::reverse(ours);

  const JsonArray lines = api::compare_ledger(ours, theirs);
  if (client.as_json) {
    std::println("{}", boost::json::serialize(Fields()
                                                  .add("credits", std::ssize(ours))
                                                  .add("rows", std::ssize(theirs))
                                                  .put("differences", lines)
                                                  .take()));
  } else {
    for (const Json& line : lines) {
      std::println("{:<10} {:<11} {:<36}  {}", text_at(line, "/kind"),
                   line.at("row").is_null() ? "" : std::format("row {}", line.at("row").as_int64()),
                   excerpt(text_if_set(line.at("deposit_id")).value_or("")),
                   excerpt(text_at(line, "/detail"), 600));
    }
    std::println("{} credits, {} rows, {} differences.", ours.size(), theirs.size(), lines.size());
  }
  return lines.empty() ? 0 : differences_found;
}

void print_report(const Json& report) {
  const auto count = [&](const char* pointer) { return report.at_pointer(pointer).as_int64(); };
  std::println("{}: {}, from {} to {} ({})", text_at(report, "/chain"), text_at(report, "/status"),
               text_at(report, "/from"), text_at(report, "/to"), text_at(report, "/id"));
  std::println("  {} of {} balances checked; {} credits, {} events, {} delivered",
               count("/balances/checked"), count("/balances/due"), count("/credits/deposits"),
               count("/credits/events"), count("/credits/delivered"));
  for (const Json& mismatch : report.at("mismatches").as_array()) {
    std::println("  MISMATCH {} {} at {} ({})", text_at(mismatch, "/difference"),
                 text_at(mismatch, "/asset"), text_at(mismatch, "/address"),
                 text_at(mismatch, "/exception_id"));
  }
  const auto print_row = [&](std::string_view label, std::string_view key) {
    std::print("  {:<11}", label);
    for (const Json& totals : report.at("totals").as_array()) {
      std::print(" {:>24}", std::string_view(totals.at(key).as_string()));
    }
    std::println("");
  };
  print_row("", "asset");
  for (const std::string_view name : total_names) {
    print_row(name, name);
  }
}

Json await_report(sandbox::ApiClient& api, Json report) {
  while (report.at("status") == "running") {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    report = api.get("/v1/reconciliations/" + text_at(report, "/id"));
    const Json& balances = report.at("balances");
    const std::int64_t done =
        balances.at("checked").as_int64() + balances.at("unchecked").as_int64();
    if (done < balances.at("due").as_int64() || report.at("status") != "running")
      show_progress(text_at(report, "/chain"), done, balances.at("due").as_int64());
  }
  return report;
}

}  // namespace

int reconcile(const ClientOptions& client, const ReconcileOptions& options) {
  const Config config = Config::load(client.config_file);
  if (options.ledger) return compare(client, config, options);

  sandbox::ApiClient api = connect_to(config, client.url);
  JsonArray reports;
  for (const ChainConfig& chain : config.chains) {
    if (options.chain && &config.chain(*options.chain) != &chain) continue;
    reports.push_back(api.post("/v1/reconciliations", Fields()
                                                          .add("chain", chain.name)
                                                          .add("from", read_bound(options.from))
                                                          .add("to", read_bound(options.to))
                                                          .take()));
  }
  int code = 0;
  for (Json& report : reports) {
    report = await_report(api, report);
    if (!client.as_json) print_report(report);
    if (report.at("status") != "balanced") code = differences_found;
  }
  if (client.as_json) std::println("{}", boost::json::serialize(reports));
  return code;
}

}  // namespace depositd::cli
