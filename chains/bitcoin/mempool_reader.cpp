#include "chains/bitcoin/node.hpp"
#include "chains/bitcoin/readers.hpp"
#include "chains/bitcoin/replies.hpp"

namespace depositd::bitcoin {
namespace {

class BitcoinMempoolReader final : public MempoolReader {
public:
  explicit BitcoinMempoolReader(Rpc& rpc) : rpc_(rpc) {}

  Task<std::vector<TxHash>> pending_transactions() override {
    co_return decode_mempool(co_await call(rpc_, "getrawmempool"));
  }

  Task<Transfers> pending_transfers(TxHash tx_hash) override {
    const std::optional<Transaction> transaction = decode_transaction(
        co_await call(rpc_, "getrawtransaction", in_quotes(tx_hash.bytes()) + ",1"));
    BlockContents contents;
    if (transaction && transaction->id == tx_hash) transaction->add_to(contents, Header());
    co_return std::move(contents.transfers);
  }

  Task<std::optional<Time>> pending_since(TxHash tx_hash) override {
    co_return decode_entry_time(co_await call(rpc_, "getmempoolentry", in_quotes(tx_hash.bytes())));
  }

private:
  Rpc& rpc_;
};

}  // namespace

std::unique_ptr<MempoolReader> make_mempool_reader(Rpc& rpc) {
  return std::make_unique<BitcoinMempoolReader>(rpc);
}

}  // namespace depositd::bitcoin
