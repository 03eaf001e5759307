#include "events/payout.hpp"

#include "codec/bytes.hpp"
#include "events/json_text.hpp"
#include "events/transaction.hpp"

namespace depositd {
namespace {

JsonArray payout_timeline(const Payout& payout) {
  JsonArray timeline;
  const auto add = [&](PayoutStatus status, Time at) {
    timeline.emplace_back(Fields(2).add("status", status).add("at", at).take());
  };
  add(payout.needs_approval ? PayoutStatus::pending_approval : PayoutStatus::queued,
      payout.created_at);
  if (payout.approved_at) add(PayoutStatus::queued, *payout.approved_at);
  if (!payout.attempts.empty()) add(PayoutStatus::sending, payout.attempts.front().signed_at);
  if (payout.ended_at) add(payout.status, *payout.ended_at);
  return timeline;
}

/// `payout.failed` and `payout.canceled` share an id. So a ledger that ignores repeated ids
/// releases the money only once, even if a restore makes the payout end a second time.
EventId payout_event_id(const Payout& payout, EventType type) {
  if (type == EventType::payout_sent)
    return EventId(derive_id({to_string(type), payout.id.bytes(), big_endian(payout.sequence, 8)}));
  const EventType kind = type == EventType::payout_canceled ? EventType::payout_failed : type;
  return EventId(derive_id({to_string(kind), payout.id.bytes()}));
}

}  // namespace

JsonObject payout_json(const Payout& payout) {
  const Family& family = find_family(payout.family);
  JsonArray transactions;
  for (const SignedTx& attempt : payout.attempts) {
    transactions.emplace_back(transaction_json(attempt, family, payout.decimals));
  }
  const std::vector<const SignedTx*> current = counted(payout.attempts);
  return Fields(24)
      .add_shown(payout)
      .put("reason", text_or_null(payout.reason))
      .add("chain", payout.chain)
      .add("to_address", family.format_address(payout.to))
      .add("amount", payout.amount.to_string(payout.decimals))
      .add("amount_raw", payout.amount.to_string())
      .put("metadata",
           payout.metadata ? read_json(*payout.metadata, {.is_metadata = true}) : Json())
      .put("tx_hash",
           current.empty() ? Json() : to_json(family.format_hash(current.back()->tx_hash.bytes())))
      .add("fee", total_fees(payout.attempts).to_string(family.traits().native_decimals))
      .put("refund_of", payout.refunded_exception ? to_json(payout.refunded_exception)
                                                  : to_json(payout.refunded_order))
      .put("transactions", std::move(transactions))
      .put("timeline", payout_timeline(payout))
      .take();
}

Event payout_event(const Payout& payout, EventType type, Time now) {
  Event event = make_event(payout_event_id(payout, type), type, now, payout_json(payout));
  event.order = payout.refunded_order;
  return event;
}

}  // namespace depositd
