#include "workflows/deposits/timeline.hpp"

#include <set>

#include "events/exception.hpp"
#include "store/deposits/deposits.hpp"
#include "store/exceptions/exceptions.hpp"
#include "store/webhooks/events.hpp"

namespace depositd {
namespace {

/// Returns the first and the last few sequence numbers up to `last`. Both ends are needed, because
/// a restore makes a sequence jump.
std::set<std::int64_t> sequences_to(std::int64_t last) {
  constexpr std::int64_t range = 24;
  std::set<std::int64_t> sequences;
  for (std::int64_t step = 0; step < std::min(last, range); ++step) {
    sequences.insert({1 + step, last - step});
  }
  return sequences;
}

}  // namespace

std::vector<EventId> timeline_event_ids(store::Transaction& transaction, const DepositId& id) {
  std::optional<store::DepositRecord> record = store::find_deposit(transaction, id);
  if (!record) return {};
  Deposit& deposit = record->deposit;
  std::vector<EventId> ids = {credit_event_id(deposit)};
  if (deposit.paid_order())
    ids.append_range(store::find_order_events(transaction, deposit.attribution.order.value()));

  for (const std::int64_t sequence : sequences_to(deposit.sequence)) {
    deposit.sequence = sequence;
    for (const DepositStatus status :
         {DepositStatus::detected, DepositStatus::confirmed, DepositStatus::reverted}) {
      deposit.status = status;
      ids.push_back(event_id(deposit));
    }
  }
  for (const Exception& exception :
       store::list_exceptions(transaction, {.deposit = id}, {}).items) {
    for (const std::int64_t sequence : sequences_to(exception.sequence)) {
      ids.insert(ids.end(), {exception_event_id(exception.id, true, sequence),
                             exception_event_id(exception.id, false, sequence)});
    }
  }
  return ids;
}

}  // namespace depositd
