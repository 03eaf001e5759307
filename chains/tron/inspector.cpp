#include "chains/token.hpp"
#include "chains/tron/node.hpp"
#include "chains/tron/readers.hpp"

namespace depositd::tron {
namespace {

class TronInspector final : public TransactionInspector {
public:
  TronInspector(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  Task<Inspection> inspect(TxHash tx_hash) override {
    const Network wider = token::with_all_tokens(network_);
    const std::optional<Receipt> receipt =
        co_await fetch_receipt(rpc_, View::latest, wider, tx_hash);
    co_return receipt ? Inspection{receipt->height, receipt->failed,
                                   token::unconfigured_token_transfers(receipt->logs, network_)}
                      : Inspection();
  }

private:
  const Network& network_;
  Rpc& rpc_;
};

}  // namespace

std::unique_ptr<TransactionInspector> make_inspector(const Network& network, Rpc& rpc) {
  return std::make_unique<TronInspector>(network, rpc);
}

}  // namespace depositd::tron
