#include <format>

#include "chains/bitcoin/readers.hpp"
#include "chains/bitcoin/replies.hpp"
#include "codec/text.hpp"

namespace depositd::bitcoin {
namespace {

class BitcoinBalanceReader final : public BalanceReader {
public:
  explicit BitcoinBalanceReader(Rpc& rpc) : rpc_(rpc) {}

  Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) override {
    std::vector<std::string> descriptors;
    descriptors.reserve(holdings.size());
    for (const Holding& holding : holdings) {
      descriptors.push_back("\"raw(" + to_hex(holding.address.bytes()) + ")\"");
    }
    Query query =
        jsonrpc::query("scantxoutset", std::format(R"("start",[{}])", join(descriptors, ",")));
    query.timeout = std::chrono::minutes(15);
    co_return decode_unspent(co_await rpc_.call(query), holdings);
  }

  /// The node reads its whole set of unspent outputs for each call.
  std::size_t batch_size() const override { return 5000; }

private:
  Rpc& rpc_;
};

}  // namespace

std::unique_ptr<BalanceReader> make_balance_reader(Rpc& rpc) {
  return std::make_unique<BitcoinBalanceReader>(rpc);
}

}  // namespace depositd::bitcoin
