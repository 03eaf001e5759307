#include "async/gather.hpp"
#include "chains/evm/node.hpp"
#include "chains/evm/readers.hpp"

namespace depositd::evm {
namespace {

class EvmBalanceReader final : public BalanceReader {
public:
  EvmBalanceReader(const Network& network, Rpc& rpc) : node_(network, rpc) {}

  Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) override {
    try {
      co_return co_await balances_at("finalized", holdings);
    } catch (const ProviderError&) {
      // Nodes report a pruned state with many different errors, so any error leads to the fallback.
    }
    co_return co_await balances_at("latest", holdings);
  }

  Task<std::optional<Amount>> past_balance(Holding holding, BlockHeight height) override {
    try {
      co_return co_await node_.balance(holding, height);
    } catch (const ProviderError& error) {
      if (error.kind() != ProviderError::Kind::pruned) throw;
    }
    co_return std::nullopt;
  }

private:
  Task<std::vector<Balance>> balances_at(std::string tag, const std::vector<Holding>& holdings) {
    const Header header = co_await node_.header(std::move(tag));
    const BlockHeight height = header.id.height;
    const auto read_one = [&](const Holding& holding) { return node_.balance(holding, height); };
    const std::vector<Amount> amounts = co_await gather(holdings, read_one);
    co_return balances_of(amounts, height, height);
  }

  Node node_;
};

}  // namespace

std::unique_ptr<BalanceReader> make_balance_reader(const Network& network, Rpc& rpc) {
  return std::make_unique<EvmBalanceReader>(network, rpc);
}

}  // namespace depositd::evm
