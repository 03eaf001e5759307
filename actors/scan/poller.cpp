#include <limits>

#include "actors/chain_worker.hpp"
#include "actors/scan/provider_readers.hpp"

namespace depositd {
namespace {

/// Returns how many addresses a poller keeps in a list for reads by address. With more addresses,
/// `auto` never finds it cheaper to ask about each address.
std::size_t max_listed(const ChainConfig& config) {
  if (!config.scan) return 30'000;
  return config.scan == ScanBy::addresses ? std::numeric_limits<std::size_t>::max() : 0;
}

/// Holds one shard of the watched addresses, and finds the transfers that involve those addresses.
class Poller final : public ChainWorker<PollerActor> {
public:
  Poller(Self self, ChainContext chain) : ChainWorker(self, std::move(chain), "poller") {}

  Behavior make_behavior() {
    return {
        resumption(),
        [this](const Watch& request) { return answer_now(watch(request)); },
        [this](const Match& request) { return answer_now(match(request)); },
        [this](const Poll& request) { return answer(poll(request)); },
        [this](const CountAddresses& /*request*/) { return answer_now(addresses_.size()); },
    };
  }

private:
  Done watch(const Watch& request) {
    for (const Address& address : request.addresses) {
      addresses_.add(address);
    }
    return {};
  }

  Transfers match(const Match& request) const {
    Transfers matches;
    for (const auto& [party, place] : request.candidates) {
      if (addresses_.may_hold(party)) matches.push_back((*request.transfers)[place]);
    }
    return matches;
  }

  Task<AddressTransfers> poll(Poll request) {
    if (!addresses_.is_listed()) throw unavailable("there are too many addresses to ask about");
    BlockReader& reader = readers_.at(request.provider);
    const Transfers transfers =
        co_await index_of(reader).read_addresses(request.batch, addresses_.listed());
    AddressTransfers ours;
    for (const Transfer& transfer : transfers) {
      if (addresses_.may_hold(fingerprint(transfer.to))) ours.received.push_back(transfer);
      if (addresses_.may_hold(fingerprint(transfer.from))) ours.sent.push_back(transfer);
    }
    co_return ours;
  }

  ProviderReaders<Poller> readers_{*this, chain()};
  WatchList addresses_{max_listed(chain().config)};
};

}  // namespace

PollerActor spawn_poller(const ChainContext& chain) {
  return spawn<Poller>(chain.system, chain);
}

}  // namespace depositd
