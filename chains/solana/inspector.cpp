#include "chains/solana/node.hpp"
#include "chains/solana/readers.hpp"

namespace depositd::solana {
namespace {

class SolanaInspector final : public TransactionInspector {
public:
  SolanaInspector(const Network& network, Rpc& rpc) : node_(network, rpc) {}

  Task<Inspection> inspect(TxHash tx_hash) override {
    const std::optional<MinedTransaction> placed = co_await node_.transaction(tx_hash);
    co_return placed ? Inspection{placed->slot, placed->has_failed} : Inspection();
  }

private:
  Node node_;
};

}  // namespace

std::unique_ptr<TransactionInspector> make_inspector(const Network& network, Rpc& rpc) {
  return std::make_unique<SolanaInspector>(network, rpc);
}

}  // namespace depositd::solana
