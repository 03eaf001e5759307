#include "chains/evm/node.hpp"
#include "chains/evm/readers.hpp"
#include "chains/token.hpp"

namespace depositd::evm {
namespace {

class EvmInspector final : public TransactionInspector {
public:
  EvmInspector(const Network& network, Rpc& rpc) : network_(network), node_(network, rpc) {}

  Task<Inspection> inspect(TxHash tx_hash) override {
    const Reply reply =
        co_await node_.call("eth_getTransactionReceipt", quoted_hex(tx_hash.bytes()));
    Inspection inspection;
    inspection.block = decode_receipt_height(reply);
    if (!inspection.block) co_return inspection;
    const Receipt receipt = decode_receipt(reply, token::with_all_tokens(network_));
    inspection.has_failed = !receipt.succeeded;
    inspection.transfers = token::unconfigured_token_transfers(receipt.logs, network_);
    co_return inspection;
  }

private:
  const Network& network_;
  Node node_;
};

}  // namespace

std::unique_ptr<TransactionInspector> make_inspector(const Network& network, Rpc& rpc) {
  return std::make_unique<EvmInspector>(network, rpc);
}

}  // namespace depositd::evm
