#include "async/gather.hpp"
#include "chains/solana/node.hpp"
#include "chains/solana/readers.hpp"

namespace depositd::solana {
namespace {

class SolanaBalanceReader final : public BalanceReader {
public:
  SolanaBalanceReader(const Network& network, Rpc& rpc) : node_(network, rpc) {}

  Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) override {
    const auto read_one = [&](const Holding& holding) { return balance(holding); };
    co_return co_await gather(holdings, read_one);
  }

private:
  Task<Balance> balance(Holding holding) {
    if (holding.contract.empty())
      co_return decode_lamports(co_await node_.call(
          "getBalance", quoted_base58(holding.address.bytes()) + R"(,{"commitment":"finalized"})"));
    const TokenAccounts accounts = co_await node_.token_accounts(holding, BlockHeight());
    co_return accounts.balance;
  }

  Node node_;
};

}  // namespace

std::unique_ptr<BalanceReader> make_balance_reader(const Network& network, Rpc& rpc) {
  return std::make_unique<SolanaBalanceReader>(network, rpc);
}

}  // namespace depositd::solana
