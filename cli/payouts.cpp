#include <print>

#include "api/outgoing/payout_sheet.hpp"
#include "chains/payout_checks.hpp"
#include "cli/commands.hpp"
#include "cli/connect.hpp"
#include "events/json_text.hpp"

namespace depositd::cli {
namespace {

using sandbox::text_at;

void print_payout(const Json& payout) {
  std::println(
      "{}  {:<16}  {} {} on {} to {}{}", excerpt(text_at(payout, "/merchant_payout_id"), 255),
      text_at(payout, "/status"), text_at(payout, "/amount"), text_at(payout, "/asset"),
      text_at(payout, "/chain"), text_at(payout, "/to_address"),
      payout.at("reason").is_null() ? "" : " (" + excerpt(text_at(payout, "/reason"), 255) + ")");
}

/// Checks each row against the config, so that an error can name the row.
JsonArray payout_requests(const std::vector<api::PayoutRow>& rows, const Config& config) {
  if (rows.size() > api::max_batch_payouts)
    throw InputError("the list has over {} payouts; split it", api::max_batch_payouts);
  JsonArray requests;
  for (const auto& [number, payout, tx_hash] : rows) {
    const ChainConfig& chain = config.chain(payout.chain);
    if (tx_hash)
      throw InputError("row {}: has a transaction hash, so it seems to be paid already", number);
    if (payout.refunded_order)
      throw InputError("row {}: is the refund of an order, which needs the order's own route",
                       number);
    if (!chain.payouts)
      throw InputError("row {}: the config has no [chains.{}.payouts]", number, chain.name);
    if (const auto fault = find_fault(payout, chain.network, *chain.payouts, {}))
      throw InputError("row {}: {}", number, *fault);
    requests.emplace_back(Fields()
                              .add("merchant_payout_id", payout.merchant_payout_id)
                              .add("chain", chain.name)
                              .add("asset", payout.asset)
                              .add("to_address", chain.family().format_address(payout.to))
                              .add("amount", payout.amount.to_string(payout.decimals))
                              .add("user_id", payout.user_id)
                              .take());
  }
  return requests;
}

}  // namespace

int list_payouts(const ClientOptions& client, const PayoutOptions& options) {
  sandbox::ApiClient api = connect_to(Config::load(client.config_file), client.url);
  const std::string filter =
      options.status.empty()
          ? ""
          : std::format("?status={}", to_string(parse_enum<PayoutStatus>(options.status)));
  const Json page = api.get("/v1/payouts" + filter);
  if (client.as_json) {
    std::println("{}", write_json(page));
    return 0;
  }
  const Json wallets = api.get("/v1/hot-wallets");
  for (const Json& wallet : wallets.at("items").as_array()) {
    std::vector<std::string> balances;
    for (const Json& balance : wallet.at("balances").as_array()) {
      balances.push_back(text_at(balance, "/amount") + ' ' + text_at(balance, "/asset"));
    }
    std::println("The hot wallet on {} is {}, and holds {}.", text_at(wallet, "/chain"),
                 text_at(wallet, "/address"),
                 balances.empty() ? "an amount that is not known yet" : join(balances, ", "));
  }
  std::ranges::for_each(page.at("items").as_array(), print_payout);
  std::println("Shown: {} of {} payouts.", page.at("items").as_array().size(),
               page.at("total").as_int64());
  return 0;
}

int act_on_payout(const ClientOptions& client, const std::string& action,
                  const PayoutOptions& options) {
  sandbox::ApiClient api = connect_to(Config::load(client.config_file), client.url);
  api::check_merchant_payout_id(options.id);
  const PayoutId id = parse_id<PayoutPrefix>(options.id).value_or(payout_id(options.id));
  const Json payout = api.post(std::format("/v1/payouts/{}/{}", to_string(id), action));
  client.as_json ? std::println("{}", write_json(payout)) : print_payout(payout);
  return 0;
}

int import_payouts(const ClientOptions& client, const PayoutOptions& options) {
  const Config config = Config::load(client.config_file);
  const auto [rows, unread_columns] =
      api::read_payout_sheet(os::read_file(options.file, api::max_payout_sheet_bytes),
                             {options.chain, options.asset}, config);
  const JsonArray requests = payout_requests(rows, config);
  sandbox::ApiClient api = connect_to(config, client.url);
  const auto send = [&](bool is_dry_run) {
    return api.post("/v1/payouts/batch",
                    Fields().put("payouts", requests).put("dry_run", is_dry_run).take());
  };
  if (client.as_json) {
    std::println("{}", write_json(send(!options.is_confirmed)));
    return 0;
  }
  for (const std::string& heading : unread_columns) {
    std::println(R"(The column "{}" is not read.)", excerpt(heading));
  }
  Json reply = send(/*is_dry_run=*/true);
  for (const Json& total : reply.at("totals").as_array()) {
    std::println("{} {} on {}, in {} payouts, of which {} need approval", text_at(total, "/amount"),
                 text_at(total, "/asset"), text_at(total, "/chain"), total.at("count").as_int64(),
                 total.at("pending_approval").as_int64());
  }
  if (options.is_confirmed) reply = send(/*is_dry_run=*/false);
  std::println("{} {} payouts; {} were there already.",
               options.is_confirmed ? "Created" : "Would create", reply.at("created").as_int64(),
               reply.at("unchanged").as_int64());
  if (!options.is_confirmed) std::println("Nothing was sent. To send these payouts, add --yes.");
  return 0;
}

}  // namespace depositd::cli
