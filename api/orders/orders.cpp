#include "workflows/orders/orders.hpp"

#include <algorithm>
#include <format>

#include "api/orders/checkout_status.hpp"
#include "api/routes.hpp"
#include "core/rates/currency.hpp"
#include "events/json_text.hpp"
#include "events/order.hpp"
#include "store/orders/orders.hpp"

namespace depositd::api {
namespace {

constexpr int max_order_decimals = 18;

std::string checkout_url(const Call& call, const Order& order) {
  return std::format("{}/c/{}?client_secret={}", call.checkout_base.get(), to_string(order.id),
                     order.checkout_secret);
}

JsonObject order_with_url(const Call& call, const Order& order) {
  JsonObject json = order_json(order);
  json.emplace("checkout_url", checkout_url(call, order));
  return json;
}

JsonObject order_detail(const Call& call, const Order& order) {
  JsonObject json = order_with_url(call, order);
  json.emplace("timeline", timeline_json(order));
  return json;
}

std::vector<AcceptedAsset> read_accepted(const Input& list, const Config& config) {
  std::vector<AcceptedAsset> accepted;
  for (const Input& item : list.items(32)) {
    const ChainConfig& chain = read_chain(item.allow_only({"chain", "asset"})["chain"], config);
    const Asset* asset = item["asset"].parse([&](auto& symbol) { return &chain.asset(symbol); });
    if (!std::ranges::contains(accepted, asset, &AcceptedAsset::asset))
      accepted.push_back({&chain, asset});
  }
  if (accepted.empty()) list.fail("needs at least one {chain, asset}");
  return accepted;
}

PaymentTerms read_terms(const Input& body) {
  PaymentTerms terms;
  if (const Input tolerance = body["tolerance"]) {
    tolerance.allow_only({"under", "over"});
    if (tolerance["under"]) terms.under = tolerance["under"].parse(Margin::parse_under);
    if (tolerance["over"]) terms.over = tolerance["over"].parse(Margin::parse);
  }
  if (body["partial_payments"]) terms.takes_parts = body["partial_payments"].flag();
  return terms;
}

OrderRequest read_order_request(const Input& body, const Config& config) {
  const auto currency =
      body["currency"] ? std::optional(body["currency"].parse(parse_currency)) : std::nullopt;
  const int decimals = currency ? minor_decimals(*currency) : max_order_decimals;
  const Amount amount =
      body["amount"].parse([&](auto& text) { return Amount::parse(text, decimals); });
  if (amount.is_zero()) body["amount"].fail("must be above zero");
  // The merchant does not choose a converted amount, so a tail does no harm there.
  std::string mode = currency ? "auto" : "exact";
  if (body["amount_mode"]) mode = body["amount_mode"].text();
  if (mode != "exact" && mode != "auto") body["amount_mode"].fail(R"(must be "exact" or "auto")");
  return {.order = Order{.merchant_order_id = body["merchant_order_id"].identifier(),
                         .currency = currency,
                         .requested_amount = amount.to_string(decimals),
                         .user_id = body["user_id"].optional_identifier(),
                         .metadata = body["metadata"].optional_metadata(),
                         .expires_at = body["expires_at"].parse(read_time)},
          .accepted = read_accepted(body["accepted_assets"], config),
          .may_add_tail = mode == "auto",
          .terms = read_terms(body)};
}

template <OrderRequest (*Read)(Call&), JsonObject (*Show)(const Call&, const Order&)>
std::vector<net::Response> post_orders(const Calls& calls) {
  std::vector<OrderRequest> requests;
  for (Call* const call : calls) {
    requests.push_back(Read(*call));
  }
  Call& first = *calls[0];
  first.notify_after_commit();
  std::vector<net::Response> replies;
  for (const Order& order : create_orders(first.store(), first.config, requests, first.now)) {
    replies.push_back(json_reply(Show(first, order), 201));
  }
  return replies;
}

OrderRequest read_plain_order(Call& call) {
  return read_order_request(
      call.body({"merchant_order_id", "amount", "accepted_assets", "expires_at", "amount_mode",
                 "user_id", "metadata", "currency", "tolerance", "partial_payments"}),
      call.config);
}

/// The checkout page links to this value, so it must be an HTTP or HTTPS URL.
std::optional<std::string> read_link(const Input& input) {
  if (input) input.parse(net::Url::parse);
  return input.optional_text(2048);
}

std::string_view session_status(const Order& order) {
  if (!order.has_ended()) return "open";
  return order.status() == OrderStatus::finalized ? "completed" : to_string(order.status());
}

OrderRequest read_checkout_order(Call& call) {
  const Input body =
      call.body({"merchant_order_id", "amount", "accepted_assets", "expires_at", "amount_mode",
                 "user_id", "metadata", "currency", "tolerance", "partial_payments", "title",
                 "description", "success_url", "cancel_url", "walletconnect_project_id"});
  OrderRequest request = read_order_request(body, call.config);
  request.order.checkout = {body["title"].optional_text(), body["description"].optional_text(1000),
                            read_link(body["success_url"]), read_link(body["cancel_url"])};
  return request;
}

JsonObject checkout_json(const Call& call, const Order& order) {
  Fields session(16);
  session.add("id", order.id)
      .add("client_secret", order.checkout_secret)
      .add("url", checkout_url(call, order))
      .add("status", session_status(order))
      .put("walletconnect_project_id", nullptr)
      .add("expires_at", order.expires_at)
      .add("created_at", order.created_at())
      .put("payment_order", order_with_url(call, order));
  return add_checkout_text(session, order.checkout).take();
}

net::Response list_orders(Call& call) {
  const store::OrderFilter filter{call.parameter("status", parse_enum<OrderStatus>),
                                  call.parameter("merchant_order_id"), call.parameter("user_id")};
  return list_reply(store::list_orders(call.store(), filter, call.paging()),
                    [&](const Order& order) { return order_with_url(call, order); });
}

net::Response get_order(Call& call) {
  return json_reply(order_detail(
      call, found(store::find_order(call.store(), call.id<OrderPrefix>("order")), "order")));
}

net::Response post_cancel(Call& call) {
  call.body({});
  call.notify_after_commit();
  return json_reply(order_detail(
      call, cancel_order(call.store(), call.config, call.id<OrderPrefix>("order"), call.now)));
}

}  // namespace

Routes order_routes() {
  return {
      {.method = "POST",
       .path = "/v1/payment-orders",
       .is_routine = true,
       .handle_group = post_orders<read_plain_order, order_detail>},
      {"GET", "/v1/payment-orders", list_orders,
       list_parameters({"status", "merchant_order_id", "user_id"})},
      {"GET", "/v1/payment-orders/{}", get_order},
      {.method = "POST",
       .path = "/v1/payment-orders/{}/cancel",
       .handle = post_cancel,
       .is_routine = true},
      {.method = "POST",
       .path = "/v1/checkout-sessions",
       .is_routine = true,
       .handle_group = post_orders<read_checkout_order, checkout_json>},
  };
}

}  // namespace depositd::api
