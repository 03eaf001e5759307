#include "workflows/progress.hpp"

#include <unordered_map>

#include "core/lifecycle.hpp"
#include "store/addresses.hpp"
#include "store/chains.hpp"
#include "store/deposits.hpp"
#include "store/orders.hpp"
#include "workflows/journal.hpp"
#include "workflows/recipients.hpp"

namespace depositd {
namespace {

/// The deposits that a step touches, in the order in which they were first seen.
class Touched {
public:
  explicit Touched(std::vector<Deposit> stored) : stored_(stored) {
    for (Deposit& deposit : stored) {
      add(std::move(deposit));
    }
  }

  Deposit* find(const DepositId& id) {
    const auto found = places_.find(id);
    return found == places_.end() ? nullptr : &deposits_[found->second];
  }

  void add(Deposit deposit) {
    places_.emplace(deposit.id, deposits_.size());
    deposits_.push_back(std::move(deposit));
  }

  std::vector<Deposit>& all() { return deposits_; }

  std::vector<Deposit> changed() const {
    std::vector<Deposit> changed;
    for (std::size_t i = 0; i < deposits_.size(); ++i) {
      const bool is_same = i < stored_.size() && deposits_[i].sequence == stored_[i].sequence;
      if (!is_same) changed.push_back(deposits_[i]);
    }
    return changed;
  }

private:
  std::vector<Deposit> stored_;
  std::vector<Deposit> deposits_;
  std::unordered_map<DepositId, std::size_t> places_;
};

/// Locks all that the stored deposits and the new transfers could change.
void lock_concerned(Journal& journal, Recipients& recipients, const std::vector<Deposit>& stored) {
  std::vector<OrderId> orders = recipients.recent_orders();
  std::vector<ExceptionId> exceptions;
  for (const Deposit& deposit : stored) {
    if (deposit.claim.order) orders.push_back(*deposit.claim.order);
    // A user's or an order's deposit can have had an exception only before a reorg.
    const bool has_moved = deposit.sequence > 2;
    if (has_moved || !deposit.claim.is_automatic()) exceptions.push_back(exception_id(deposit.id));
  }
  journal.lock_orders(orders);
  journal.lock_exceptions(exceptions);
  for (const auto& [id, order] : journal.orders()) {
    recipients.add(order);
  }
}

}  // namespace

Recorded record_progress(store::Transaction& transaction, const Config& config,
                         const ChainConfig& chain, std::int64_t epoch, const Progress& progress,
                         Time now) {
  const std::string network = chain.network.key();
  const BlockHeight first_block = store::move_cursor(transaction, network, epoch, progress);
  if (progress.reorg) {
    store::orphan_deposits(transaction, network, *progress.reorg);
    store::rewind_imports(transaction, network, *progress.reorg);
  }

  std::vector<DepositId> ids;
  ids.reserve(progress.transfers.size());
  for (const Transfer& transfer : progress.transfers) {
    ids.push_back(deposit_id(network, transfer));
  }
  Recipients recipients(transaction, chain, progress.transfers);
  Touched deposits(store::load_deposits(transaction, network, ids, progress.position,
                                        chain.rules.confirmations));

  Journal journal(transaction, config, now);
  lock_concerned(journal, recipients, deposits.all());

  const ChainView view{chain.name, chain.family(), progress.position.head, config.ledger_decimals};
  const Lifecycle lifecycle(chain.rules, progress.position, now, [&](const Deposit& deposit) {
    journal.report({deposit, view}, network);
  });
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Transfer& transfer = progress.transfers[i];
    const Recipient* const recipient = recipients.find(transfer.to);
    Deposit* const known = deposits.find(ids[i]);
    const bool is_new =
        known == nullptr && transfer.block.height >= first_block && recipients.counts(transfer);
    if (recipient == nullptr || (known == nullptr && !is_new)) continue;

    Sighting sighting{network, ids[i], transfer,
                      find_asset(chain.rules.assets, transfer.contract)->decimals};
    if (known != nullptr) sighting.recorded_at = known->recorded_at;
    Claim claim = match(sighting, *recipient, config.exceptions.review_permanent);
    if (is_new) {
      deposits.add(lifecycle.detect(ids[i], transfer, std::move(claim)));
    } else {
      lifecycle.see_again(*known, transfer, std::move(claim));
    }
  }
  for (Deposit& deposit : deposits.all()) {
    lifecycle.advance(deposit);
  }

  store::save_deposits(transaction, network, deposits.changed());
  const bool may_have_overdue =
      progress.final_time && store::may_have_overdue(transaction, network);
  return {journal.save() > 0, may_have_overdue};
}

}  // namespace depositd
