#include "workflows/scan/progress.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <unordered_map>

#include "core/deposits/lifecycle.hpp"
#include "core/deposits/read_conflict.hpp"
#include "core/operations/restore.hpp"
#include "store/addresses/addresses.hpp"
#include "store/deposits/deposits.hpp"
#include "store/orders/orders.hpp"
#include "store/reconciliation/accounts.hpp"
#include "store/scan/chains.hpp"
#include "store/scan/gaps.hpp"
#include "store/scan/read_sources.hpp"
#include "workflows/contract_events/watches.hpp"
#include "workflows/deposits/attributor.hpp"
#include "workflows/deposits/read_conflicts.hpp"
#include "workflows/orders/rates.hpp"
#include "workflows/reconciliation/outflows.hpp"
#include "workflows/reconciliation/spends.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {
namespace {

/// The deposits that a step touches, in the order in which they were first seen.
class TouchedDeposits {
public:
  explicit TouchedDeposits(std::vector<Deposit> stored) : stored_(stored) {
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

/// Locks every order and exception that the stored deposits and the new transfers could change.
void lock_affected(UnitOfWork& unit_of_work, Recipients& recipients,
                   const std::vector<Deposit>& stored, const std::vector<ReadConflict>& conflicts) {
  std::vector<OrderId> orders = recipients.recent_orders();
  std::vector<ExceptionId> exceptions(conflicts.size());
  std::ranges::transform(conflicts, exceptions.begin(), conflict_exception_id);
  for (const Deposit& deposit : stored) {
    if (deposit.attribution.order) orders.push_back(*deposit.attribution.order);
    // A deposit that is credited automatically can have an exception only from before a reorg.
    const bool has_moved = deposit.sequence > 2;
    if (has_moved || !deposit.attribution.is_automatic())
      exceptions.push_back(exception_id(deposit.id));
  }
  unit_of_work.lock_orders(orders);
  unit_of_work.lock_exceptions(exceptions);
  for (const auto& [id, order] : unit_of_work.orders()) {
    recipients.add(order);
  }
}

/// While a chain is paused, its deposits are processed as if no block were final.
store::ChainRecord with_credits_held(store::ChainRecord chain_record) {
  if (chain_record.is_paused) chain_record.position.finalized = {-1};
  return chain_record;
}

CreditRules rules_at(CreditRules rules, const store::ChainRecord& chain_record,
                     Valuation valuation) {
  rules.valuation = std::move(valuation);
  rules.needs_witness = chain_record.has_witness;
  rules.sequence_floor = sequence_floor(chain_record.restore);
  return rules;
}

/// Applies one scan step or reread to a chain's deposits, in a transaction that has locked the
/// chain's cursor.
class ScanStep {
public:
  ScanStep(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
           const store::ChainRecord& chain_record, const ChainFindings& findings, Time now)
      : transaction_(transaction),
        config_(config),
        chain_(chain),
        chain_record_(with_credits_held(chain_record)),
        findings_(findings),
        now_(now) {
    lock_affected(unit_of_work_, attributor_.recipients(), deposits_.all(), find_conflicts());
  }

  /// `ancestor` is set if a reorg has replaced the blocks above it.
  CommitResult apply(std::optional<BlockHeight> ancestor = {}) {
    // The witness decisions come first, because a refuted deposit may be seen again with its true
    // details.
    for (const auto& [id, decision] : findings_.decisions) {
      if (Deposit* const deposit = deposits_.find(id))
        lifecycle_.apply_decision(*deposit, decision);
    }
    const std::vector<ReadConflict> conflicts = find_conflicts();
    for (std::size_t i = 0; i < findings_.contents.transfers.size(); ++i) {
      const Transfer& transfer = findings_.contents.transfers[i];
      const auto bars = [&](const ReadConflict& one) {
        return one.is_final() && one.covers(transfer);
      };
      if (std::ranges::none_of(conflicts, bars)) see(ids_[i], transfer);
    }
    for (const ReadConflict& conflict : conflicts) {
      conflict.is_final() ? report_conflict(unit_of_work_, chain_, conflict) : dispute(conflict);
    }
    for (Deposit& deposit : deposits_.all()) {
      lifecycle_.advance(deposit);
    }

    for (Event& event :
         record_logs(transaction_, chain_, chain_record_,
                     {findings_.contents.logs, ancestor, findings_.looks_back}, now_)) {
      unit_of_work_.add(std::move(event));
    }

    CommitResult recorded{.resume_after = due_.up_to};
    store::save_deposits(transaction_, network_, deposits_.changed());
    for (const Deposit& deposit : deposits_.added()) {
      if (!attributor_.was_listed(deposit.transfer)) recorded.unlisted.push_back(deposit.id);
    }
    // With two or more providers, the due filter skips the deposits that wait for the witness, so
    // the store is asked.
    recorded.awaits_witness =
        rules_.needs_witness ? !store::load_unwitnessed(transaction_, network_, true, 1).empty()
                             : std::ranges::any_of(deposits_.all(), [&](const Deposit& one) {
                                 return lifecycle_.awaits_witness(one);
                               });
    recorded.made_events = unit_of_work_.save() > 0;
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
    for (const auto& [id, decision] : findings_.decisions) {
      ids.push_back(id);
    }
    return ids;
  }

  /// After a pause or a stall of finality, any number of deposits may be due at once, so each
  /// transaction takes a limited batch.
  store::DueFilter find_due() const {
    constexpr std::size_t usual_count = 500;
    store::DueFilter due{rules_, chain_record_.position, findings_.resume_after};
    due.up_to = store::find_due_batch_end(transaction_, network_, due, usual_count);
    return due;
  }

  /// Returns at most one conflict for each group of transfers.
  std::vector<ReadConflict> find_conflicts() {
    const Transfers& transfers = findings_.contents.transfers;
    std::vector<ReadConflict> conflicts;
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
  void dispute(const ReadConflict& conflict) {
    for (Deposit& deposit : deposits_.all()) {
      if (deposit.status != DepositStatus::finalized && conflict.covers(deposit.transfer))
        deposit.witness = WitnessState::disputed;
    }
  }

  void see(const DepositId& id, const Transfer& transfer) {
    Deposit* const known = deposits_.find(id);
    std::optional<Attribution> attribution = attributor_.attribute(id, transfer, known);
    if (!attribution) return;
    const std::optional<Settlement> settlement = attributor_.earlier_settlement(transfer);
    if (known != nullptr)
      return lifecycle_.see_again(*known, transfer, std::move(*attribution), settlement);
    deposits_.add(lifecycle_.detect(id, transfer, std::move(*attribution), settlement));
  }

  store::Transaction& transaction_;
  const Config& config_;
  const ChainConfig& chain_;
  store::ChainRecord chain_record_;
  const ChainFindings& findings_;
  Time now_;

  CreditRules rules_ = rules_at(chain_.rules, chain_record_, current_valuation(config_, now_));
  std::string network_ = chain_.network.key();
  std::vector<DepositId> ids_ = named_ids();
  Attributor attributor_{transaction_,        config_, chain_, chain_record_, findings_.contents,
                         findings_.looks_back};
  store::DueFilter due_ = find_due();
  TouchedDeposits deposits_{store::load_deposits(transaction_, network_, ids_, due_)};
  UnitOfWork unit_of_work_{transaction_, config_, now_};
  ChainView view_{chain_.name, chain_.family(), chain_record_.position.head,
                  config_.ledger_decimals};
  DepositLifecycle lifecycle_{rules_, chain_record_.position, now_, [this](const Deposit& deposit) {
                                unit_of_work_.apply_deposit_change({deposit, view_}, network_);
                              }};
};

void open_gaps(store::Transaction& transaction, const std::string& network,
               const BlockContents& contents, Time now) {
  for (const BlockRange& gap : ranges_of(contents.untraced)) {
    store::open_gap(transaction, network, gap, now);
  }
}

/// Closes the gaps in the blocks that a complete read has traced.
void fill_gaps(store::Transaction& transaction, const std::string& network, BlockRange blocks,
               const std::vector<BlockHeight>& untraced, CommitResult& recorded) {
  while (const std::optional<BlockRange> gap = store::find_gap(transaction, network, blocks)) {
    recorded.gaps.push_back(*gap);
    for (const BlockRange& traced : ranges_without(*gap, untraced)) {
      recorded.filled += store::close_gaps(transaction, network, traced);
    }
    blocks.first = gap->last + 1;
  }
}

}  // namespace

CommitResult record_progress(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, std::int64_t epoch,
                             const ScanProgress& progress, Time now) {
  const std::string network = chain.network.key();
  const store::ChainRecord chain_record = store::move_cursor(transaction, network, epoch, progress);
  if (progress.reorg) {
    store::orphan_deposits(transaction, network, *progress.reorg);
    store::rewind_imports(transaction, network, *progress.reorg);
    store::rewind_watches(transaction, network, *progress.reorg);
    store::close_gaps(transaction, network,
                      {progress.reorg->ancestor + 1, progress.reorg->old_tip});
  }
  store::save_read_sources(transaction, network, progress.sources);
  open_gaps(transaction, network, progress.contents, now);
  const ChainFindings findings{progress.contents};
  CommitResult recorded =
      ScanStep(transaction, config, chain, chain_record, findings, now)
          .apply(progress.reorg ? std::optional(progress.reorg->ancestor) : std::nullopt);
  recorded.has_new_gap = !progress.contents.untraced.empty();
  recorded.may_have_overdue = progress.final_time && store::may_have_overdue(transaction, network);
  return recorded;
}

CommitResult record_findings(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const ChainFindings& findings, Time now) {
  const store::ChainRecord chain_record =
      store::lock_chain(transaction, chain.network.key()).value();
  if (findings.audited) {
    store::save_audit(transaction, chain.network.key(), *findings.audited);
    store::forget_read_sources(transaction, chain.network.key(), findings.audited->height);
  }
  book_outflows(transaction, chain, findings.outflows, now);
  if (findings.audited || findings.looks_back)
    book_spends(transaction, chain, findings.contents, now);
  ScanStep step(transaction, config, chain, chain_record, findings, now);
  CommitResult recorded = step.apply();
  recorded.new_deposits = step.added();
  if (!recorded.new_deposits.empty())
    store::recheck_accounts(transaction, chain.network.key(), recorded.new_deposits);
  // A read without traces can refute deposits, but cannot show what the block really holds.
  if (!findings.decisions.empty())
    open_gaps(transaction, chain.network.key(), findings.contents, now);
  if (findings.blocks)
    fill_gaps(transaction, chain.network.key(), *findings.blocks, findings.contents.untraced,
              recorded);
  return recorded;
}

}  // namespace depositd
