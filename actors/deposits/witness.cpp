#include <format>
#include <map>
#include <ranges>
#include <set>

#include "actors/chain_worker.hpp"
#include "actors/scan/block_read.hpp"
#include "actors/scan/provider_readers.hpp"
#include "core/pacing.hpp"
#include "store/deposits/deposits.hpp"
#include "workflows/scan/progress.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// Asks every provider about each deposit in a final block, and records the decision on the
/// deposit.
class Witness final : public ChainWorker<WitnessActor> {
public:
  Witness(Self self, ChainContext chain) : ChainWorker(self, std::move(chain), "witness") {
    const Network& network = *this->chain().network;
    for (std::size_t provider = 0; provider < readers_.size(); ++provider) {
      states_.push_back({network.family->open_evidence_reader(network, readers_.rpc(provider))});
    }
  }

  Behavior make_behavior() {
    run(work());
    return {resumption(), [this](const Wake& /*update*/) { woken_.raise(); }};
  }

private:
  static constexpr std::size_t batch_size = 500;

  /// The state of one provider, including how the provider has behaved recently.
  struct ProviderState {
    /// Null for a chain family whose block reads show every transfer.
    std::unique_ptr<EvidenceReader> evidence;
    BlockHeight head;
    std::optional<Instant> quiet_since;
    /// The blocks that the provider has failed to read, with the time of each block's first
    /// failure.
    std::map<BlockHeight, Instant> unread_since;
  };

  using WitnessAnswers = std::map<DepositId, WitnessAnswer>;

  struct CheckedBlock {
    BlockContents contents;
    WitnessAnswers answers;
  };

  /// One provider's results, for each block that the provider was able to check.
  using CheckedBlocks = std::map<BlockHeight, CheckedBlock>;

  Task<> work() {
    Backoff backoff(chain().config.poll_every, std::max<Duration>(chain().config.poll_every, 3s));
    while (true) {
      const std::vector<Deposit> deposits = co_await load();
      if (deposits.empty()) {
        report(ChainError::Part::dispute, "");
        backoff.reset();
        unproven_since_.clear();
        co_await woken_.wait();
        continue;
      }
      if (!co_await check_deposits(deposits)) co_await sleep(backoff.next());
    }
  }

  /// Returns true if any of the deposits was decided.
  Task<bool> check_deposits(const std::vector<Deposit>& deposits) {
    std::vector<Task<CheckedBlocks>> asked;
    asked.reserve(states_.size());
    for (std::size_t provider = 0; provider < states_.size(); ++provider) {
      asked.push_back(ask_provider(readers_.at(provider), states_[provider], deposits));
    }
    std::vector<CheckedBlocks> checked_blocks;
    checked_blocks.reserve(asked.size());
    for (const Task<CheckedBlocks>& one : asked) {
      checked_blocks.push_back(co_await one);
    }

    ChainFindings findings;
    std::set<BlockHeight> refuted;
    std::string dispute;
    bool is_decided = false;
    bool is_waived = false;
    for (const Deposit& deposit : deposits) {
      const std::vector<WitnessAnswer> answers = answers_on(deposit, checked_blocks);
      const WitnessDecision decision = decide_credit(answers, deposit.witness);
      if (decision == WitnessDecision::wait && deposit.witness != WitnessState::disputed) continue;
      if (decision == WitnessDecision::disputed || decision == WitnessDecision::wait) {
        dispute = std::format("the providers disagree on {} in block {}, so it is held",
                              to_string(deposit.id), deposit.transfer.block.height.value);
      } else {
        is_decided = true;
        unproven_since_.erase(deposit.id);
        is_waived = is_waived || decision == WitnessDecision::waived;
      }
      findings.decisions[deposit.id] = decision;
      if (decision == WitnessDecision::refuted) refuted.insert(deposit.transfer.block.height);
    }
    // The audit may already have passed these blocks, so their real contents are recorded here.
    for (const BlockHeight height : refuted) {
      findings.contents.add(checked_blocks.front().at(height).contents);
    }
    report(ChainError::Part::dispute, dispute);
    if (is_decided)
      report(ChainError::Part::waiver,
             is_waived ? "deposits are credited from one provider alone, as no other can check them"
                       : "");
    if (!findings.decisions.empty()) {
      const CommitResult recorded = co_await record(std::move(findings));
      if (recorded.made_events) tell(chain().supervisor, Wake{});
    }
    co_return is_decided;
  }

  std::vector<WitnessAnswer> answers_on(const Deposit& deposit,
                                        const std::vector<CheckedBlocks>& checked_blocks) {
    std::vector<WitnessAnswer> answers;
    for (const auto& [state, checked_block] : std::views::zip(states_, checked_blocks)) {
      answers.push_back(answer_of(state, checked_block, deposit));
    }
    return answers;
  }

  WitnessAnswer answer_of(const ProviderState& state, const CheckedBlocks& checked_blocks,
                          const Deposit& deposit) {
    const BlockHeight height = deposit.transfer.block.height;
    const auto found = checked_blocks.find(height);
    if (found == checked_blocks.end()) {
      const auto unread = state.unread_since.find(height);
      const bool is_silent = has_waited(state.quiet_since) ||
                             (unread != state.unread_since.end() && has_waited(unread->second));
      return is_silent ? WitnessAnswer::silent : WitnessAnswer::not_yet;
    }
    const WitnessAnswer given = found->second.answers.at(deposit.id);
    if (given != WitnessAnswer::cannot_tell) return given;
    // The provider may have failed for only a moment, so it is asked again for a while.
    const Instant since = unproven_since_.try_emplace(deposit.id, instant()).first->second;
    return has_waited(since) ? WitnessAnswer::cannot_tell : WitnessAnswer::not_yet;
  }

  bool has_waited(std::optional<Instant> since) const {
    const std::optional<Duration> grace_period = chain().config.witness_wait;
    return grace_period && since && instant() - *since >= *grace_period;
  }

  Task<CheckedBlocks> ask_provider(BlockReader& reader, ProviderState& state,
                                   const std::vector<Deposit>& deposits) {
    std::map<BlockHeight, std::vector<Deposit>> by_block;
    for (const Deposit& deposit : deposits) {
      by_block[deposit.transfer.block.height].push_back(deposit);
    }
    std::erase_if(state.unread_since,
                  [&](const auto& entry) { return !by_block.contains(entry.first); });
    CheckedBlocks checked_blocks;
    bool is_alive = false;
    try {
      const Header finalized = co_await reader.finalized();
      for (const auto& [height, in_block] : by_block) {
        if (height > finalized.id.height) break;
        try {
          CheckedBlock checked =
              co_await read_block(reader, state.evidence.get(), height, in_block);
          checked_blocks[height] = std::move(checked);
          state.unread_since.erase(height);
        } catch (const ProviderError&) {
          // A block that keeps failing, for example because it is pruned, must not make the
          // provider count as silent about the later blocks.
          if (state.unread_since.try_emplace(height, instant()).second) throw;
        }
      }
      is_alive = by_block.rbegin()->first <= finalized.id.height;
      if (!is_alive) {
        const Header head = co_await reader.head();
        is_alive = head.id.height > state.head;
        state.head = std::max(state.head, head.id.height);
      }
    } catch (const ProviderError&) {
      // The provider has not answered for the remaining blocks. Its own actor reports the error.
    }
    state.quiet_since =
        is_alive ? std::nullopt : std::optional(state.quiet_since.value_or(instant()));
    co_return checked_blocks;
  }

  /// Returns the transfers that pay the address of any of these deposits. The returned transfers
  /// are numbered.
  static Task<Transfers> to_recipients(BlockReader& reader, Transfers transfers,
                                       const std::vector<Deposit>& deposits) {
    std::set<Address> recipients;
    for (const Deposit& deposit : deposits) {
      recipients.insert(deposit.transfer.to);
    }
    std::erase_if(transfers, [&](const Transfer& one) { return !recipients.contains(one.to); });
    return finish_matches(reader, std::move(transfers));
  }

  static Task<CheckedBlock> read_block(BlockReader& reader, EvidenceReader* evidence,
                                       BlockHeight height, const std::vector<Deposit>& deposits) {
    const BlockBatch batch = co_await single_block(reader, height);
    BlockContents contents = co_await reader.read_blocks(batch);
    CheckedBlock checked;
    checked.contents.transfers = co_await to_recipients(reader, contents.transfers, deposits);

    // A provider's receipt may show a transfer that is missing from the provider's list of logs.
    std::set<TxHash> unshown;
    for (const Deposit& deposit : deposits) {
      if (evidence != nullptr && !shows(checked.contents.transfers, deposit.transfer))
        unshown.insert(deposit.transfer.tx_hash);
    }
    for (const TxHash& tx_hash : unshown) {
      try {
        co_await evidence->correct_by_receipt(batch.first(), tx_hash, contents.transfers);
      } catch (const ProviderError&) {
        // Without a receipt, the provider's logs count as its answer. If the provider counted as
        // silent instead, the check could be waived and the deposit credited.
      }
    }
    if (!unshown.empty())
      checked.contents.transfers = co_await to_recipients(reader, contents.transfers, deposits);
    checked.contents.spends = std::move(contents.spends);
    checked.contents.untraced = contents.untraced;
    checked.answers = co_await check_transfers(evidence, batch.first(), checked.contents.transfers,
                                               /*is_traced=*/contents.untraced.empty(), deposits);
    co_return checked;
  }

  static Task<WitnessAnswers> check_transfers(EvidenceReader* evidence, const Header& header,
                                              const Transfers& visible, bool is_traced,
                                              const std::vector<Deposit>& deposits) {
    WitnessAnswers answers;
    std::vector<const Deposit*> maybe_hidden;
    std::map<Address, SignedAmount> hidden_sums;
    for (const Deposit& deposit : deposits) {
      const Transfer& transfer = deposit.transfer;
      const bool is_shown = shows(visible, transfer);
      answers[deposit.id] = is_shown ? WitnessAnswer::confirms : WitnessAnswer::contradicts;
      const bool needs_trace = transfer.contract.empty() && transfer.block == header.id;
      if (is_shown || !needs_trace || is_traced) continue;
      maybe_hidden.push_back(&deposit);
      hidden_sums[transfer.to] += SignedAmount(transfer.amount);
    }
    for (const Deposit* deposit : maybe_hidden) {
      const Transfer& payment = deposit->transfer;
      CoinEvidence facts;
      if (evidence != nullptr) facts = co_await evidence->coin_evidence(header, payment);
      answers[deposit->id] =
          answer_without_traces(payment, visible, hidden_sums[payment.to], facts);
    }
    co_return answers;
  }

  Task<std::vector<Deposit>> load() {
    return transact([network = chain().config.network.key(),
                     all = states_.size() > 1](store::Transaction& transaction) {
      return store::load_unwitnessed(transaction, network, all, batch_size);
    });
  }

  ProviderReaders<Witness> readers_{*this, chain()};
  std::vector<ProviderState> states_;
  /// For each deposit that still waits, the time when a provider first answered `cannot_tell`.
  std::map<DepositId, Instant> unproven_since_;
  Signal woken_;
};

}  // namespace

WitnessActor spawn_witness(const ChainContext& chain) {
  return spawn<Witness>(chain.system, chain);
}

}  // namespace depositd
