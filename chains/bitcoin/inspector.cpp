#include "chains/bitcoin/node.hpp"
#include "chains/bitcoin/readers.hpp"
#include "chains/bitcoin/replies.hpp"

namespace depositd::bitcoin {
namespace {

class BitcoinInspector final : public TransactionInspector {
public:
  explicit BitcoinInspector(Rpc& rpc) : rpc_(rpc) {}

  Task<Inspection> inspect(TxHash tx_hash) override {
    const std::optional<BlockHash> block = decode_containing_block(
        co_await call(rpc_, "getrawtransaction", in_quotes(tx_hash.bytes()) + ",1"));
    if (!block) co_return Inspection();
    const Header header = co_await fetch_header(rpc_, *block);
    co_return Inspection{header.id.height};
  }

private:
  Rpc& rpc_;
};

}  // namespace

std::unique_ptr<TransactionInspector> make_inspector(Rpc& rpc) {
  return std::make_unique<BitcoinInspector>(rpc);
}

}  // namespace depositd::bitcoin
