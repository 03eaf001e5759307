#include "workflows/exceptions/exceptions.hpp"

#include "api/addresses/addresses.hpp"
#include "api/addresses/user_id.hpp"
#include "api/routes.hpp"
#include "events/exception.hpp"
#include "events/order.hpp"
#include "store/exceptions/exceptions.hpp"
#include "store/orders/orders.hpp"
#include "workflows/exceptions/resolutions.hpp"

namespace depositd::api {
namespace {

/// Describes who owns the address, and which orders had been given the address before the deposit
/// was seen.
Json holder_json(Call& call, const store::DepositRecord& record) {
  const Address& address = record.deposit.transfer.to;
  const auto records = store::find_addresses(call.store(), record.family, {address});
  if (records.empty()) return nullptr;
  const store::AddressRecord& holder = records.front();
  return Fields()
      .add("id", holder.id)
      .add("mode", holder.mode)
      .add("user_id", holder.user_id)
      .add("label", holder.label)
      .add("retired_at", holder.retired_at)
      .put("allocations", allocations_json(call, holder, record.deposit.recorded_at))
      .take();
}

JsonObject with_evidence(Call& call, const Exception& exception) {
  std::optional<store::DepositRecord> record;
  JsonArray others;
  if (exception.deposit) {
    record = store::find_deposit(call.store(), *exception.deposit);
  } else {
    const store::DepositFilter same{.network = exception.network, .tx_hash = exception.tx_hash};
    for (const auto& other : store::list_deposits(call.store(), same, {}).items) {
      others.emplace_back(deposit_json(view_of(other, call.config)));
    }
  }
  const auto view = record ? std::optional(view_of(*record, call.config)) : std::nullopt;
  const auto order =
      exception.order ? store::find_order(call.store(), *exception.order) : std::nullopt;
  JsonObject json = exception_json(exception, view ? &*view : nullptr);
  json.emplace("evidence", Fields()
                               .put("payment_order", order ? order_json(*order) : Json())
                               .put("address", record ? holder_json(call, *record) : Json())
                               .put("other_deposits", std::move(others))
                               .take());
  return json;
}

Exception named_exception(Call& call) {
  return found(store::find_exception(call.store(), call.id<ExceptionPrefix>("exception")),
               "exception");
}

/// Returns whether a provider shows the refund as a payment in a block. A refund may not be mined
/// yet, or may be made on another chain, so only a transaction that is known to have failed is
/// refused.
bool verify_refund(Call& call, const Exception& exception, const TxHash& hash) {
  const ChainConfig* const chain = call.config.find_network(exception.network);
  if (chain == nullptr) return false;
  Inspection inspection;
  try {
    inspection = call.pipeline.inspect(*chain, hash);
  } catch (const Refusal&) {
    return false;
  }
  if (inspection.has_failed) throw InputError("tx_hash: this transaction has failed on the chain");
  return inspection.block && !inspection.transfers.empty();
}

bool read_is_open(std::string_view status) {
  if (status != "open" && status != "resolved") throw InputError(R"(must be "open" or "resolved")");
  return status == "open";
}

Action read_action(std::string_view name) {
  using enum Action;
  for (const Action action :
       {credit, accept, refund, refunded, notify, settled_externally, ignore}) {
    if (name == to_string(action)) return action;
  }
  throw InputError(
      "must be credit, accept, refund, refunded, notify, settled_externally or ignore");
}

net::Response list_exceptions(Call& call) {
  const store::ExceptionFilter filter{
      .is_open = call.parameter("status", read_is_open),
      .kind = call.parameter("kind", parse_enum<ExceptionKind>),
      .network = call.network_parameter(),
      .order = call.parameter("payment_order_id", read_id<OrderPrefix>),
      .deposit = call.parameter("deposit_id", read_id<DepositPrefix>),
  };
  return list_reply(store::list_exceptions(call.store(), filter, call.paging()),
                    [&](const Exception& exception) { return with_evidence(call, exception); });
}

net::Response get_exception(Call& call) {
  return json_reply(with_evidence(call, named_exception(call)));
}

net::Response post_report(Call& call) {
  const Input body = call.body({"chain", "tx_hash", "note"});
  const ChainConfig& chain = read_chain(body["chain"], call.config);
  const TxHash hash =
      body["tx_hash"].parse([&](auto& text) { return chain.family().parse_tx_hash(trim(text)); });
  const ExceptionStep step{.actor = call.caller.name, .note = body["note"].paragraphs()};
  call.notify_after_commit();
  return json_reply(with_evidence(call, report_transaction(call.store(), call.config, chain, hash,
                                                           step, call.now)),
                    201);
}

net::Response post_resolution(Call& call) {
  const Input body = call.body({"action", "note", "user_id", "tx_hash", "reference", "to_address"});
  const Exception before = named_exception(call);
  ExceptionStep step{.action = body["action"].parse(read_action),
                     .actor = call.caller.name,
                     .note = body["note"].paragraphs(),

                     .reference = body["reference"].optional_text()};
  if (body["user_id"]) step.user_id = read_user_id(body["user_id"]);
  if (step.action == Action::settled_externally) step.reference = body["reference"].identifier();
  if (step.action == Action::refund) {
    const Family& family = find_family(before.family);
    step.reference = family.format_address(
        body["to_address"].parse([&](auto& text) { return family.parse_address(trim(text)); }));
  } else if (body["to_address"]) {
    body["to_address"].fail("is only for the action refund");
  }
  if (step.action == Action::refunded) {
    const Family& family = find_family(before.family);
    const TxHash hash =
        body["tx_hash"].parse([&](auto& text) { return family.parse_tx_hash(trim(text)); });
    step.reference = family.format_hash(hash.bytes());
    step.is_verified = verify_refund(call, before, hash);
  }
  const Exception after = resolve_exception(call.store(), call.config, before.id, step, call.now);
  call.notify_after_commit();
  return json_reply(with_evidence(call, after), after.is_open() ? 202 : 200);
}

}  // namespace

Routes exception_routes() {
  return {
      {"GET", "/v1/exceptions", list_exceptions,
       list_parameters({"status", "kind", "chain", "payment_order_id", "deposit_id"})},
      {"POST", "/v1/exceptions", post_report},
      {"GET", "/v1/exceptions/{}", get_exception},
      {"POST", "/v1/exceptions/{}/resolve", post_resolution},
  };
}

}  // namespace depositd::api
