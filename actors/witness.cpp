#include <format>
#include <map>
#include <ranges>
#include <set>

#include "actors/provider_readers.hpp"
#include "actors/reading.hpp"
#include "actors/team_actor.hpp"
#include "core/pacing.hpp"
#include "store/deposits.hpp"
#include "workflows/progress.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

class Witness final : public TeamActor<WitnessActor> {
public:
  Witness(Self self, ChainContext chain) : TeamActor(self, std::move(chain), "witness") {
    const Network& network = *this->chain().network;
    for (std::size_t provider = 0; provider < readers_.size(); ++provider) {
      sources_.push_back({network.family->open_evidence_reader(network, readers_.rpc(provider))});
    }
  }

  Behavior make_behavior() {
    run(work());
    return {resumption(), [this](const Wake& /*news*/) { woken_.raise(); }};
  }

private:
  static constexpr std::size_t batch_size = 500;

  /// One provider, and how it has behaved lately.
  struct Source {
    /// Null for a family whose block reads show every transfer.
    std::unique_ptr<EvidenceReader> evidence;
    BlockHeight head;
    std::optional<Instant> quiet_since;
  };

  using Testimonies = std::map<DepositId, Testimony>;

  struct Seen {
    Contents contents;
    Testimonies testimonies;
  };

  /// What a provider has of each block that it can speak to.
  using Readings = std::map<BlockHeight, Seen>;

  Task<> work() {
    Backoff backoff(chain().config.poll_every, std::max<Duration>(chain().config.poll_every, 3s));
    while (true) {
      const std::vector<Deposit> deposits = co_await load();
      if (deposits.empty()) {
        report(Trouble::Part::dispute, "");
        backoff.reset();
        unproven_since_.clear();
        co_await woken_.wait();
        continue;
      }
      if (!co_await hear(deposits)) co_await sleep(backoff.next());
    }
  }

  /// Gives true if any was decided.
  Task<bool> hear(const std::vector<Deposit>& deposits) {
    std::vector<Task<Readings>> asked;
    asked.reserve(sources_.size());
    for (std::size_t provider = 0; provider < sources_.size(); ++provider) {
      asked.push_back(question(readers_.at(provider), sources_[provider], deposits));
    }
    std::vector<Readings> readings;
    readings.reserve(asked.size());
    for (const Task<Readings>& one : asked) {
      readings.push_back(co_await one);
    }

    Findings findings;
    std::set<BlockHeight> refuted;
    std::string dispute;
    bool is_decided = false;
    for (const Deposit& deposit : deposits) {
      const std::vector<Testimony> testimonies = testimonies_on(deposit, readings);
      const Ruling ruling = rule_on(testimonies, deposit.witness == WitnessState::disputed);
      if (ruling == Ruling::wait && deposit.witness != WitnessState::disputed) continue;
      if (ruling == Ruling::disputed || ruling == Ruling::wait) {
        dispute = std::format("the providers disagree on {} in block {}, so it is held",
                              to_string(deposit.id), deposit.transfer.block.height.value);
      } else {
        is_decided = true;
        unproven_since_.erase(deposit.id);
        report(Trouble::Part::waiver,
               ruling == Ruling::waived
                   ? "credits go ahead on one provider's word, as no other can check them"
                   : "");
      }
      findings.rulings[deposit.id] = ruling;
      if (ruling == Ruling::refuted) refuted.insert(deposit.transfer.block.height);
    }
    // The audit may have passed these blocks, so what they do hold is recorded here.
    for (const BlockHeight height : refuted) {
      findings.contents.add(readings.front().at(height).contents);
    }
    report(Trouble::Part::dispute, dispute);
    if (!findings.rulings.empty()) {
      const Recorded recorded = co_await record(std::move(findings));
      if (recorded.made_events) tell(chain().supervisor, Wake{});
    }
    co_return is_decided;
  }

  std::vector<Testimony> testimonies_on(const Deposit& deposit,
                                        const std::vector<Readings>& readings) {
    std::vector<Testimony> testimonies;
    for (const auto& [source, reading] : std::views::zip(sources_, readings)) {
      testimonies.push_back(testimony(source, reading, deposit));
    }
    return testimonies;
  }

  Testimony testimony(const Source& source, const Readings& readings, const Deposit& deposit) {
    const auto found = readings.find(deposit.transfer.block.height);
    if (found == readings.end())
      return has_waited(source.quiet_since) ? Testimony::silent : Testimony::not_yet;
    const Testimony given = found->second.testimonies.at(deposit.id);
    if (given != Testimony::cannot_tell) return given;
    // The provider may have failed for only a moment, so it is asked again for a while.
    const Instant since = unproven_since_.try_emplace(deposit.id, instant()).first->second;
    return has_waited(since) ? Testimony::cannot_tell : Testimony::not_yet;
  }

  bool has_waited(std::optional<Instant> since) const {
    const std::optional<Duration> patience = chain().config.witness_wait;
    return patience && since && instant() - *since >= *patience;
  }

  Task<Readings> question(Reader& reader, Source& source, const std::vector<Deposit>& deposits) {
    std::map<BlockHeight, std::vector<Deposit>> by_block;
    for (const Deposit& deposit : deposits) {
      by_block[deposit.transfer.block.height].push_back(deposit);
    }
    Readings readings;
    bool is_alive = false;
    try {
      const Header finalized = co_await reader.finalized();
      for (const auto& [height, in_block] : by_block) {
        if (height > finalized.id.height) break;
        Seen seen = co_await read_block(reader, source.evidence.get(), height, in_block);
        readings[height] = std::move(seen);
      }
      is_alive = readings.size() == by_block.size();
      if (!is_alive) {
        const Header head = co_await reader.head();
        is_alive = head.id.height > source.head;
        source.head = std::max(source.head, head.id.height);
      }
    } catch (const ProviderError&) {
      // It has said nothing of the remaining blocks. The provider's own actor reports why.
    }
    source.quiet_since =
        is_alive ? std::nullopt : std::optional(source.quiet_since.value_or(instant()));
    co_return readings;
  }

  /// Those of a block's transfers that pay an address of these deposits, numbered.
  static Task<Transfers> to_recipients(Reader& reader, Transfers transfers,
                                       const std::vector<Deposit>& deposits) {
    std::set<Address> recipients;
    for (const Deposit& deposit : deposits) {
      recipients.insert(deposit.transfer.to);
    }
    std::erase_if(transfers, [&](const Transfer& one) { return !recipients.contains(one.to); });
    return finish_matches(reader, std::move(transfers));
  }

  static Task<Seen> read_block(Reader& reader, EvidenceReader* evidence, BlockHeight height,
                               const std::vector<Deposit>& deposits) {
    const Stretch stretch = co_await single_block(reader, height);
    Contents contents = co_await reader.read_blocks(stretch);
    Seen seen;
    seen.contents.transfers = co_await to_recipients(reader, contents.transfers, deposits);

    // A provider's receipt may show a transfer that its list of logs lacks.
    std::set<TxHash> unshown;
    for (const Deposit& deposit : deposits) {
      if (evidence != nullptr && !shows(seen.contents.transfers, deposit.transfer))
        unshown.insert(deposit.transfer.tx_hash);
    }
    for (const TxHash& tx_hash : unshown) {
      try {
        co_await evidence->correct_by_receipt(stretch.first(), tx_hash, contents.transfers);
      } catch (const ProviderError&) {
        // Without a receipt its logs stand. If it counted as silent, the credit could be waived.
      }
    }
    if (!unshown.empty())
      seen.contents.transfers = co_await to_recipients(reader, contents.transfers, deposits);
    seen.contents.spends = std::move(contents.spends);
    seen.contents.untraced = contents.untraced;
    seen.testimonies = co_await testify(evidence, stretch.first(), seen.contents.transfers,
                                        /*is_traced=*/contents.untraced.empty(), deposits);
    co_return seen;
  }

  static Task<Testimonies> testify(EvidenceReader* evidence, const Header& header,
                                   const Transfers& visible, bool is_traced,
                                   const std::vector<Deposit>& deposits) {
    Testimonies testimonies;
    std::vector<const Deposit*> maybe_hidden;
    std::map<Address, Sum> hidden_sums;
    for (const Deposit& deposit : deposits) {
      const Transfer& transfer = deposit.transfer;
      const bool is_shown = shows(visible, transfer);
      testimonies[deposit.id] = is_shown ? Testimony::confirms : Testimony::contradicts;
      const bool needs_trace = transfer.contract.empty() && transfer.block == header.id;
      if (is_shown || !needs_trace || is_traced) continue;
      maybe_hidden.push_back(&deposit);
      hidden_sums[transfer.to] += Sum(transfer.amount);
    }
    for (const Deposit* deposit : maybe_hidden) {
      const Transfer& payment = deposit->transfer;
      CoinEvidence facts;
      if (evidence != nullptr) facts = co_await evidence->coin_evidence(header, payment);
      testimonies[deposit->id] =
          testify_without_traces(payment, visible, hidden_sums[payment.to], facts);
    }
    co_return testimonies;
  }

  Task<std::vector<Deposit>> load() {
    return transact([network = chain().config.network.key(),
                     all = sources_.size() > 1](store::Transaction& transaction) {
      return store::load_unwitnessed(transaction, network, all, batch_size);
    });
  }

  ProviderReaders<Witness> readers_{*this, chain()};
  std::vector<Source> sources_;
  /// When a provider could first say nothing of each deposit that still waits.
  std::map<DepositId, Instant> unproven_since_;
  Signal woken_;
};

}  // namespace

WitnessActor spawn_witness(const ChainContext& chain) {
  return spawn<Witness>(chain.system, chain);
}

}  // namespace depositd
