#include "workflows/progress.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <unordered_map>

#include "core/conflicts.hpp"
#include "core/lifecycle.hpp"
#include "core/restore.hpp"
#include "store/accounts.hpp"
#include "store/addresses.hpp"
#include "store/chains.hpp"
#include "store/deposits.hpp"
#include "store/gaps.hpp"
#include "store/orders.hpp"
#include "store/read_sources.hpp"
#include "workflows/claims.hpp"
#include "workflows/conflicts.hpp"
#include "workflows/journal.hpp"
#include "workflows/outflows.hpp"
#include "workflows/watches.hpp"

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

  std::span<const Deposit> added() const { return std::span(deposits_).subspan(stored_.size()); }

  std::vector<Deposit> changed() const {
    std::vector<Deposit> changed;
    for (std::size_t i = 0; i < deposits_.size(); ++i) {
      const bool is_same = i < stored_.size() && deposits_[i].sequence == stored_[i].sequence &&
                           deposits_[i].witness == stored_[i].witness;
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
void lock_concerned(Journal& journal, Recipients& recipients, const std::vector<Deposit>& stored,
                    const std::vector<Conflict>& conflicts) {
  std::vector<OrderId> orders = recipients.recent_orders();
  std::vector<ExceptionId> exceptions(conflicts.size());
  std::ranges::transform(conflicts, exceptions.begin(), conflict_exception_id);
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

/// To the deposits of a paused chain, no block is final.
store::Standing with_credits_held(store::Standing standing) {
  if (standing.is_paused) standing.position.finalized = {-1};
  return standing;
}

CreditRules rules_at(CreditRules rules, const store::Standing& standing) {
  rules.needs_witness = standing.has_witness;
  rules.sequence_floor = sequence_floor(standing.restore);
  return rules;
}

/// One transaction's work on a chain whose cursor it holds.
class Step {
public:
  Step(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
       const store::Standing& standing, const Findings& findings, Time now)
      : transaction_(transaction),
        config_(config),
        chain_(chain),
        standing_(with_credits_held(standing)),
        findings_(findings),
        now_(now) {
    lock_concerned(journal_, claims_.recipients(), deposits_.all(), find_conflicts());
  }

  /// `ancestor` is set if the blocks above it are lost.
  Recorded take(std::optional<BlockHeight> ancestor = {}) {
    // Rulings come first, since a refuted deposit may be seen again as it really is.
    for (const auto& [id, ruling] : findings_.rulings) {
      if (Deposit* const deposit = deposits_.find(id)) lifecycle_.hear(*deposit, ruling);
    }
    const std::vector<Conflict> conflicts = find_conflicts();
    for (std::size_t i = 0; i < findings_.contents.transfers.size(); ++i) {
      const Transfer& transfer = findings_.contents.transfers[i];
      const auto bars = [&](const Conflict& one) { return one.is_final() && one.covers(transfer); };
      if (std::ranges::none_of(conflicts, bars)) see(ids_[i], transfer);
    }
    for (const Conflict& conflict : conflicts) {
      conflict.is_final() ? report_conflict(journal_, chain_, conflict) : dispute(conflict);
    }
    for (Deposit& deposit : deposits_.all()) {
      lifecycle_.advance(deposit);
    }

    for (Event& event :
         record_logs(transaction_, chain_, standing_,
                     {findings_.contents.logs, ancestor, findings_.looks_back}, now_)) {
      journal_.add(std::move(event));
    }

    Recorded recorded{.due_after = due_.up_to};
    store::save_deposits(transaction_, network_, deposits_.changed());
    for (const Deposit& deposit : deposits_.added()) {
      if (!claims_.was_listed(deposit.transfer)) recorded.unlisted.push_back(deposit.id);
    }
    // With two providers, those that wait for the witness have not been loaded.
    recorded.awaits_witness =
        rules_.needs_witness ? !store::load_unwitnessed(transaction_, network_, true, 1).empty()
                             : std::ranges::any_of(deposits_.all(), [&](const Deposit& one) {
                                 return lifecycle_.awaits_witness(one);
                               });
    recorded.made_events = journal_.save() > 0;
    return recorded;
  }

  std::vector<Deposit> added() const { return {std::from_range, deposits_.added()}; }

private:
  std::vector<DepositId> named_ids() const {
    std::vector<DepositId> ids;
    ids.reserve(findings_.contents.transfers.size());
    for (const Transfer& transfer : findings_.contents.transfers) {
      ids.push_back(deposit_id(network_, transfer));
    }
    for (const auto& [id, ruling] : findings_.rulings) {
      ids.push_back(id);
    }
    return ids;
  }

  /// After a pause, or when finality has stalled, any number may be due at once.
  store::Due find_due() const {
    constexpr std::size_t usual_count = 500;
    store::Due due{rules_, standing_.position, findings_.due_after};
    due.up_to = store::find_due_block(transaction_, network_, due, usual_count);
    return due;
  }

  /// One for each group of transfers.
  std::vector<Conflict> find_conflicts() {
    const Transfers& transfers = findings_.contents.transfers;
    std::vector<Conflict> conflicts;
    for (std::size_t i = 0; i < transfers.size(); ++i) {
      const Deposit* const known = deposits_.find(ids_[i]);
      if (known == nullptr || !contradicts(transfers[i], *known)) continue;
      if (conflicts.empty() || !conflicts.back().covers(transfers[i])) {
        conflicts.push_back(conflict_over(*known, transfers));
      } else if (!conflicts.back().is_final()) {
        conflicts.back().deposit = *known;
      }
    }
    return conflicts;
  }

  /// A dispute is never waived, so the group waits for a provider that can check it.
  void dispute(const Conflict& conflict) {
    for (Deposit& deposit : deposits_.all()) {
      if (deposit.status != DepositStatus::finalized && conflict.covers(deposit.transfer))
        deposit.witness = WitnessState::disputed;
    }
  }

  void see(const DepositId& id, const Transfer& transfer) {
    Deposit* const known = deposits_.find(id);
    std::optional<Claim> claim = claims_.claim_for(id, transfer, known);
    if (!claim) return;
    if (known != nullptr) return lifecycle_.see_again(*known, transfer, std::move(*claim));
    deposits_.add(
        lifecycle_.detect(id, transfer, std::move(*claim), claims_.earlier_settlement(transfer)));
  }

  store::Transaction& transaction_;
  const Config& config_;
  const ChainConfig& chain_;
  store::Standing standing_;
  const Findings& findings_;
  Time now_;

  CreditRules rules_ = rules_at(chain_.rules, standing_);
  std::string network_ = chain_.network.key();
  std::vector<DepositId> ids_ = named_ids();
  Claims claims_{transaction_,        config_, chain_, standing_, findings_.contents,
                 findings_.looks_back};
  store::Due due_ = find_due();
  Touched deposits_{store::load_deposits(transaction_, network_, ids_, due_)};
  Journal journal_{transaction_, config_, now_};
  ChainView view_{chain_.name, chain_.family(), standing_.position.head, config_.ledger_decimals};
  Lifecycle lifecycle_{rules_, standing_.position, now_, [this](const Deposit& deposit) {
                         journal_.report({deposit, view_}, network_);
                       }};
};

void open_gaps(store::Transaction& transaction, const std::string& network,
               const Contents& contents, Time now) {
  for (const BlockRange& gap : ranges_of(contents.untraced)) {
    store::open_gap(transaction, network, gap, now);
  }
}

/// Closes the gaps in the blocks that a whole reading has traced.
void fill_gaps(store::Transaction& transaction, const std::string& network, BlockRange blocks,
               const std::vector<BlockHeight>& untraced, Recorded& recorded) {
  while (const std::optional<BlockRange> gap = store::find_gap(transaction, network, blocks)) {
    recorded.gaps.push_back(*gap);
    for (const BlockRange& traced : ranges_without(*gap, untraced)) {
      recorded.filled += store::close_gaps(transaction, network, traced);
    }
    blocks.first = gap->last + 1;
  }
}

}  // namespace

Recorded record_progress(store::Transaction& transaction, const Config& config,
                         const ChainConfig& chain, std::int64_t epoch, const Progress& progress,
                         Time now) {
  const std::string network = chain.network.key();
  const store::Standing standing = store::move_cursor(transaction, network, epoch, progress);
  if (progress.reorg) {
    store::orphan_deposits(transaction, network, *progress.reorg);
    store::rewind_imports(transaction, network, *progress.reorg);
    store::rewind_watches(transaction, network, *progress.reorg);
    store::close_gaps(transaction, network,
                      {progress.reorg->ancestor + 1, progress.reorg->old_tip});
  }
  store::save_read_sources(transaction, network, progress.sources);
  open_gaps(transaction, network, progress.contents, now);
  const Findings findings{progress.contents};
  Recorded recorded =
      Step(transaction, config, chain, standing, findings, now)
          .take(progress.reorg ? std::optional(progress.reorg->ancestor) : std::nullopt);
  recorded.has_new_gap = !progress.contents.untraced.empty();
  recorded.may_have_overdue = progress.final_time && store::may_have_overdue(transaction, network);
  return recorded;
}

Recorded record_findings(store::Transaction& transaction, const Config& config,
                         const ChainConfig& chain, const Findings& findings, Time now) {
  const store::Standing standing = store::hold_cursor(transaction, chain.network.key()).value();
  if (findings.audited) {
    store::save_audit(transaction, chain.network.key(), *findings.audited);
    store::forget_read_sources(transaction, chain.network.key(), findings.audited->height);
  }
  book_outflows(transaction, chain, findings.outflows, now);
  if (findings.audited || findings.looks_back)
    book_outflows(transaction, chain, spent_deposits(transaction, chain, findings.contents), now);
  Step step(transaction, config, chain, standing, findings, now);
  Recorded recorded = step.take();
  recorded.new_deposits = step.added();
  if (!recorded.new_deposits.empty())
    store::recheck_accounts(transaction, chain.network.key(), recorded.new_deposits);
  // A reading without traces can refute deposits, but cannot show what the block really holds.
  if (!findings.rulings.empty())
    open_gaps(transaction, chain.network.key(), findings.contents, now);
  if (findings.blocks)
    fill_gaps(transaction, chain.network.key(), *findings.blocks, findings.contents.untraced,
              recorded);
  return recorded;
}

}  // namespace depositd
