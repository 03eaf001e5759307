#include "workflows/progress.hpp"

#include <unordered_map>

#include "core/lifecycle.hpp"
#include "events/deposit.hpp"
#include "store/addresses.hpp"
#include "store/chains.hpp"
#include "store/deposits.hpp"
#include "store/events.hpp"

namespace depositd {
namespace {

using Owners = std::unordered_map<Address, store::AddressRecord>;

Owners find_owners(store::Transaction& transaction, const ChainConfig& chain,
                   const Transfers& transfers) {
  Owners owners;
  if (transfers.empty()) return owners;
  std::vector<Address> recipients;
  recipients.reserve(transfers.size());
  for (const Transfer& transfer : transfers) {
    recipients.push_back(transfer.to);
  }
  const std::string network = chain.network.key();
  for (auto& record : store::find_addresses(transaction, chain.family().name(), recipients)) {
    if (record.serves(network)) owners.emplace(record.address, std::move(record));
  }
  return owners;
}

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

}  // namespace

std::size_t record_progress(store::Transaction& transaction, const ChainConfig& chain,
                            std::int64_t epoch, const Progress& progress, Time now) {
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
  const Owners owners = find_owners(transaction, chain, progress.transfers);
  Touched deposits(store::load_deposits(transaction, network, ids, progress.position,
                                        chain.rules.confirmations));

  std::vector<Event> events;
  const ChainView view{chain.name, chain.family(), progress.position.head};
  const Lifecycle lifecycle(chain.rules, progress.position, now, [&](const Deposit& deposit) {
    events.push_back(deposit_event(deposit, view, now));
  });
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Transfer& transfer = progress.transfers[i];
    const auto owner = owners.find(transfer.to);
    if (Deposit* known = deposits.find(ids[i])) {
      lifecycle.see_again(*known, transfer);
    } else if (owner != owners.end() &&
               transfer.block.height >= std::max(first_block, owner->second.counts_from)) {
      deposits.add(lifecycle.detect(ids[i], transfer, owner->second.user_id));
    }
  }
  for (Deposit& deposit : deposits.all()) {
    lifecycle.advance(deposit);
  }

  store::save_deposits(transaction, network, deposits.changed());
  store::append_events(transaction, events, now);
  return events.size();
}

}  // namespace depositd
