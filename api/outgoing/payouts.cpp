#include "workflows/outgoing/payouts.hpp"

#include "api/outgoing/payout_sheet.hpp"
#include "api/routes.hpp"
#include "core/outgoing/payout_state_machine.hpp"
#include "events/payout.hpp"
#include "store/outgoing/payouts.hpp"
#include "workflows/outgoing/refunds.hpp"

namespace depositd::api {
namespace {

const std::initializer_list<std::string_view> payout_fields = {
    "merchant_payout_id", "chain", "asset", "to_address", "amount", "user_id", "metadata"};

std::string read_merchant_payout_id(const Input& field) {
  std::string id = field.identifier();
  field.with_context([&] { check_merchant_payout_id(id); });
  if (id.starts_with("refund-dep_"))
    field.fail("must not start with refund-dep_, which is for the refunds of exceptions");
  return id;
}

Payout read_payout_request(const Input& body, const Call& call) {
  body.allow_only(payout_fields);
  const ChainConfig& chain = read_chain(body["chain"], call.config);
  const Asset& asset = *body["asset"].parse([&](auto& symbol) { return &chain.asset(symbol); });
  Payout payout = new_payout(chain, asset, read_merchant_payout_id(body["merchant_payout_id"]),
                             call.caller.name);

  payout.to = body["to_address"].parse(
      [&](auto& text) { return chain.family().parse_address(trim(text)); });
  payout.amount =
      body["amount"].parse([&](auto& text) { return Amount::parse(text, asset.decimals); });
  payout.user_id = body["user_id"].optional_identifier();
  payout.metadata = body["metadata"].optional_metadata();
  return payout;
}

std::vector<net::Response> post_payouts(const Calls& calls) {
  std::vector<Payout> requests;
  for (Call* const call : calls) {
    requests.push_back(read_payout_request(call->body(payout_fields), *call));
  }
  Call& first = *calls[0];
  first.notify_after_commit();
  std::vector<net::Response> replies;
  for (const Payout& payout :
       create_payouts(first.store(), first.config, std::move(requests), first.now).payouts) {
    replies.push_back(json_reply(payout_json(payout), 201));
  }
  return replies;
}

JsonArray batch_totals(const CreatedPayouts& created) {
  std::map<std::pair<std::string, std::string>, std::vector<const Payout*>> groups;
  for (const std::size_t place : created.new_places) {
    const Payout& payout = created.payouts[place];
    groups[{payout.chain, payout.asset}].push_back(&payout);
  }
  JsonArray totals;
  for (const auto& [key, payouts] : groups) {
    Amount amount;
    for (const Payout* payout : payouts) {
      amount = amount + payout->amount;
    }
    totals.emplace_back(
        Fields()
            .add("chain", key.first)
            .add("asset", key.second)
            .add("count", std::ssize(payouts))
            .add("amount", amount.to_string(payouts[0]->decimals))
            .add("pending_approval",
                 std::ranges::count(payouts, PayoutStatus::pending_approval, &Payout::status))
            .take());
  }
  return totals;
}

net::Response post_payout_batch(Call& call) {
  const Input body = call.body({"payouts", "dry_run"});
  const bool is_dry_run = body["dry_run"] && body["dry_run"].flag();
  std::vector<Payout> requests;
  for (const Input& item : body["payouts"].items(max_batch_payouts)) {
    requests.push_back(read_payout_request(item, call));
  }
  const CreatedPayouts created =
      create_payouts(call.store(), call.config, std::move(requests), call.now, is_dry_run);
  call.notify_after_commit();
  call.log_detail =
      std::format("{}{} new payouts", is_dry_run ? "dry run of " : "", created.new_places.size());
  return json_reply(
      Fields()
          .add("created", std::ssize(created.new_places))
          .add("unchanged", std::ssize(created.payouts) - std::ssize(created.new_places))
          .put("totals", batch_totals(created))
          .take());
}

net::Response post_order_refund(Call& call) {
  const Input body = call.body({"merchant_payout_id", "to_address", "amount"});
  const OrderRefund refund{
      call.id<OrderPrefix>("order"), read_merchant_payout_id(body["merchant_payout_id"]),
      body["to_address"].text(), body["amount"].optional_text(), call.caller.name};
  if (body["amount"].is_given() && !body["amount"])
    body["amount"].fail("is null; leave it out to refund all that is left");
  call.notify_after_commit();
  return json_reply(payout_json(refund_order(call.store(), call.config, refund, call.now)), 201);
}

net::Response list_payouts(Call& call) {
  const auto read_merchant_id = [](const std::string& text) {
    return payout_id(text.substr(0, 255));
  };
  const store::PayoutFilter filter{
      .network = call.network_parameter(),
      .status = call.parameter("status", parse_enum<PayoutStatus>),
      .hold = call.parameter("hold", parse_enum<PayoutHold>),
      .id = call.parameter("merchant_payout_id", read_merchant_id),
      .user_id = call.parameter("user_id"),
      .address = call.address_parameter(),
      .tx_hash = call.tx_hash_parameter(),
      .deposit = call.parameter("deposit_id", read_id<DepositPrefix>),
  };
  return list_reply(store::list_payouts(call.store(), filter, call.paging()), payout_json);
}

net::Response get_payout(Call& call) {
  const std::vector<Payout> payouts =
      store::find_payouts(call.store(), {call.id<PayoutPrefix>("payout")});
  if (payouts.empty()) throw not_found("payout");
  return json_reply(payout_json(payouts[0]));
}

net::Response reply_after(Call& call, const std::function<void(Payout&)>& change) {
  call.notify_after_commit();
  return json_reply(payout_json(
      change_payout(call.store(), call.config, call.id<PayoutPrefix>("payout"), change, call.now)));
}

net::Response post_payout_approval(Call& call) {
  call.body({});
  return reply_after(call, [&](Payout& payout) { approve(payout, call.caller.name, call.now); });
}

net::Response post_payout_release(Call& call) {
  call.body({});
  return reply_after(call, release);
}

net::Response post_payout_resolution(Call& call) {
  const Input body = call.body({"status", "note"});
  const std::string status = body["status"].text();
  if (status != "finalized" && status != "failed")
    body["status"].fail(R"(must be "finalized" or "failed")");
  const std::string note = body["note"].paragraphs();
  call.log_detail = status;
  return reply_after(
      call, [&](Payout& payout) { end_review(payout, status == "finalized", note, call.now); });
}

net::Response post_payout_cancel(Call& call) {
  call.body({});
  call.notify_after_commit();
  return json_reply(payout_json(
      cancel_payout(call.store(), call.config, call.id<PayoutPrefix>("payout"), call.now)));
}

}  // namespace

Routes payout_routes() {
  return {
      {.method = "POST", .path = "/v1/payouts", .handle_group = post_payouts, .pays = true},
      {.method = "POST",
       .path = "/v1/payouts/batch",
       .handle = post_payout_batch,
       .max_body_bytes = std::size_t{8} << 20U,
       .pays = true},
      {"GET", "/v1/payouts", list_payouts,
       list_parameters({"chain", "status", "hold", "merchant_payout_id", "user_id", "address",
                        "tx_hash", "deposit_id"})},
      {"GET", "/v1/payouts/{}", get_payout},
      {"POST", "/v1/payouts/{}/approve", post_payout_approval},
      {"POST", "/v1/payouts/{}/release", post_payout_release},
      {"POST", "/v1/payouts/{}/resolve", post_payout_resolution},
      {.method = "POST",
       .path = "/v1/payouts/{}/cancel",
       .handle = post_payout_cancel,
       .pays = true},
      {.method = "POST",
       .path = "/v1/payment-orders/{}/refunds",
       .handle = post_order_refund,
       .pays = true},
  };
}

}  // namespace depositd::api
