#include <format>
#include <list>
#include <map>
#include <set>

#include "actors/reading.hpp"
#include "actors/route.hpp"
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
    for (const ProviderHandle& provider : this->chain().providers) {
      sources_.emplace_back(*this, this->chain(), provider);
    }
  }

  Behavior make_behavior() {
    run(work());
    return {resumption(), [this](const Wake& /*news*/) { woken_.raise(); }};
  }

private:
  static constexpr std::size_t batch_size = 500;

  /// One provider, with no failover to another.
  struct Source {
    Source(Witness& owner, ChainContext whole, const ProviderHandle& provider)
        : chain(only(std::move(whole), provider)), route(owner, chain) {}

    static ChainContext only(ChainContext chain, const ProviderHandle& provider) {
      chain.providers = {provider};
      return chain;
    }

    ChainContext chain;
    Route<Witness> route;
    BlockHeight head;
    std::optional<Instant> quiet_since;
  };

  struct Seen {
    BlockId block;
    Contents contents;
    bool is_blind = false;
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
        co_await woken_.wait();
        continue;
      }
      if (!co_await hear(deposits)) co_await sleep(backoff.next());
    }
  }

  /// Gives true if any was decided.
  Task<bool> hear(const std::vector<Deposit>& deposits) {
    std::vector<Task<Readings>> asked;
    for (Source& source : sources_) {
      asked.push_back(question(source, deposits));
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
                                        const std::vector<Readings>& readings) const {
    std::vector<Testimony> testimonies;
    for (const Source& source : sources_) {
      testimonies.push_back(testimony(source, readings[testimonies.size()], deposit.transfer));
    }
    return testimonies;
  }

  Testimony testimony(const Source& source, const Readings& readings,
                      const Transfer& transfer) const {
    const std::optional<Duration> patience = chain().config.witness_wait;
    const auto found = readings.find(transfer.block.height);
    if (found == readings.end()) {
      const bool is_silent =
          patience && source.quiet_since && instant() - *source.quiet_since >= *patience;
      return is_silent ? Testimony::silent : Testimony::not_yet;
    }
    const Seen& seen = found->second;
    if (shows(seen.contents.transfers, transfer)) return Testimony::confirms;
    if (seen.block != transfer.block || !seen.is_blind || !transfer.contract.empty())
      return Testimony::contradicts;
    return patience ? Testimony::cannot_tell : Testimony::not_yet;
  }

  Task<Readings> question(Source& source, const std::vector<Deposit>& deposits) {
    std::map<BlockHeight, std::set<Address>> recipients;
    for (const Deposit& deposit : deposits) {
      recipients[deposit.transfer.block.height].insert(deposit.transfer.to);
    }
    Reader& reader = source.route.reader();
    Readings readings;
    bool is_alive = false;
    try {
      const Header finalized = co_await reader.finalized();
      for (const auto& [height, addresses] : recipients) {
        if (height > finalized.id.height) break;
        Seen seen = co_await read_block(reader, height, addresses);
        readings[height] = std::move(seen);
      }
      is_alive = readings.size() == recipients.size();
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

  static Task<Seen> read_block(Reader& reader, BlockHeight height,
                               const std::set<Address>& recipients) {
    Stretch stretch;
    stretch.is_second = true;
    stretch.headers.push_back(co_await reader.header(height, ScanBy::blocks));
    Contents contents = co_await reader.read_blocks(stretch);
    std::erase_if(contents.transfers,
                  [&](const Transfer& one) { return !recipients.contains(one.to); });
    Seen seen;
    seen.block = stretch.first().id;
    seen.is_blind = !reader.blind_spot().empty();
    seen.contents.transfers = co_await finish_matches(reader, std::move(contents.transfers));
    seen.contents.spends = std::move(contents.spends);
    co_return seen;
  }

  Task<std::vector<Deposit>> load() {
    return transact([network = chain().config.network.key(),
                     all = sources_.size() > 1](store::Transaction& transaction) {
      return store::load_unwitnessed(transaction, network, all, batch_size);
    });
  }

  std::list<Source> sources_;
  Signal woken_;
};

}  // namespace

WitnessActor spawn_witness(const ChainContext& chain) {
  return spawn<Witness>(chain.system, chain);
}

}  // namespace depositd
