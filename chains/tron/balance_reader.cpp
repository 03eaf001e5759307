#include <algorithm>

#include "async/gather.hpp"
#include "chains/tron/node.hpp"
#include "chains/tron/readers.hpp"

namespace depositd::tron {
namespace {

class TronBalanceReader final : public BalanceReader {
public:
  explicit TronBalanceReader(Rpc& rpc) : rpc_(rpc) {}

  /// A node returns balances only at its newest solid block, and does not say which block that is.
  /// So the solid height is read before and after the balances.
  Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) override {
    const Header before = co_await fetch_newest(rpc_, View::solid);
    const auto read_one = [&](const Holding& holding) {
      return fetch_balance(rpc_, View::solid, holding);
    };
    const std::vector<Amount> amounts = co_await gather(holdings, read_one);
    const Header after = co_await fetch_newest(rpc_, View::solid);
    const auto [low, high] = std::minmax(before.id.height, after.id.height);
    co_return balances_of(amounts, low, high);
  }

private:
  Rpc& rpc_;
};

}  // namespace

std::unique_ptr<BalanceReader> make_balance_reader(Rpc& rpc) {
  return std::make_unique<TronBalanceReader>(rpc);
}

}  // namespace depositd::tron
