#include "actors/chain_worker.hpp"
#include "store/addresses/addresses.hpp"

namespace depositd {
namespace {

/// Loads the watched addresses from the store into the pollers.
///
/// A block is matched only after a refresh that began after the block was fetched. An address is
/// committed to the store before anyone can pay it, so the pollers then know every address that the
/// block can pay.
class AddressLoader final : public ChainWorker<AddressLoaderActor> {
public:
  AddressLoader(Self self, ChainContext chain)
      : ChainWorker(self, std::move(chain), "address_loader") {}

  Behavior make_behavior() {
    run(work());
    return {resumption(), [this](const Refresh& /*request*/) { return answer(enqueue()); }};
  }

private:
  Task<Done> enqueue() {
    Task<Done> refreshed = waiting_.emplace_back().task();
    asked_.raise();
    return refreshed;
  }

  Task<> work() {
    while (true) {
      const std::vector<Promise<Done>> served = std::exchange(waiting_, {});
      for (bool has_more = true; has_more;) {
        const store::AddressBatch batch = co_await load();
        co_await distribute(batch.addresses);
        last_number_ = batch.last_number;
        has_more = batch.has_more;
      }
      for (const Promise<Done>& request : served) {
        request.deliver({});
      }
      co_await asked_.wait();
    }
  }

  Task<store::AddressBatch> load() {
    return transact(
        [&network = chain().config.network, after = last_number_](store::Transaction& transaction) {
          return store::load_watched(transaction, network.family->name(), network.key(), after);
        });
  }

  Task<> distribute(const std::vector<Address>& addresses) {
    std::vector<Watch> shards(chain().pollers.size());
    for (const Address& address : addresses) {
      shards[shard_of(fingerprint(address), shards.size())].addresses.push_back(address);
    }
    std::vector<Task<Done>> answers;
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (!shards[i].addresses.empty())
        answers.push_back(ask(chain().pollers[i], std::move(shards[i])));
    }
    for (const Task<Done>& shard : answers) {
      co_await shard;
    }
  }

  std::int64_t last_number_ = 0;
  std::vector<Promise<Done>> waiting_;
  Signal asked_;
};

}  // namespace

AddressLoaderActor spawn_address_loader(const ChainContext& chain) {
  return spawn<AddressLoader>(chain.system, chain);
}

}  // namespace depositd
