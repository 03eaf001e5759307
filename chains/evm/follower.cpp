#include "chains/evm/follower.hpp"

#include <format>

#include "chains/evm/fees.hpp"
#include "chains/evm/logs.hpp"
#include "chains/token.hpp"

namespace depositd::evm {
namespace {

/// When a nonce is used but our transaction has no receipt, finality must advance by these margins
/// before the transaction counts as dropped, because the nodes behind one URL lag each other. Both
/// the block margin and the time margin must pass, because blocks can be very quick.
constexpr BlockCount receipt_margin = 32;
constexpr Duration receipt_wait = std::chrono::minutes(5);

}  // namespace

Task<ObservedTx> Follower::follow(const FeeMarket& fee_market, const SignedTx& step) {
  std::optional<ObservedTx> mined = co_await find_mined(fee_market, step);
  if (mined) co_return std::move(*mined);
  ObservedTx observed;
  observed.tx_outcome = co_await unmined_outcome(fee_market, step);
  co_return observed;
}

Task<ObservedTx> Follower::prove(const FeeMarket& fee_market, const SignedTx& step) {
  std::optional<ObservedTx> mined = co_await find_mined(fee_market, step);
  if (mined) co_return std::move(*mined);
  ObservedTx observed;
  observed.tx_outcome.state = StepState::pending;
  const bool is_used = co_await is_nonce_used(fee_market, step);
  if (!is_used) co_return observed;
  const std::optional<TxHash> rival = co_await rivals_.find(step, fee_market.finalized.id.height);
  if (rival == step.tx_hash) throw unavailable("a final transaction has no receipt");
  if (rival)
    observed.tx_outcome = {
        StepState::dropped, {}, {}, std::format("0x{} has used its nonce", to_hex(rival->bytes()))};
  co_return observed;
}

Task<std::optional<ObservedTx>> Follower::find_mined(const FeeMarket& fee_market,
                                                     const SignedTx& step) {
  const std::string hash = quoted_hex(step.tx_hash.bytes());
  const Reply reply = co_await node_.call("eth_getTransactionReceipt", hash);
  const std::optional<PaidFee> charge = decode_charge(reply);
  if (!charge) co_return std::nullopt;
  ObservedTx observed;
  observed.tx_outcome = {StepState::mined, charge->block.height};
  if (charge->block.height > fee_market.finalized.id.height) co_return observed;

  const BlockHash block_hash = co_await final_hash(fee_market.finalized.id, charge->block.height);
  const Receipt receipt = decode_receipt(reply, node_.network());
  if (receipt.tx_hash != step.tx_hash || receipt.block_hash != block_hash) {
    final_hashes_.clear();
    throw unavailable("the receipt of {} is of another block", hash);
  }
  observed.tx_outcome.state = receipt.succeeded ? StepState::succeeded : StepState::failed;
  observed.tx_outcome.fee = charge->fee;
  observed.tx_outcome.failure = receipt.succeeded ? "" : "it reverted, or ran out of gas";
  observed.transfers = token::all_transfers(receipt, node_.network());
  co_return observed;
}

Task<bool> Follower::is_nonce_used(const FeeMarket& fee_market, const SignedTx& step) {
  const std::int64_t used =
      co_await node_.transaction_count(step.from, quoted_height(fee_market.head.id.height));
  co_return used > step.parameters.nonce;
}

Task<TxOutcome> Follower::unmined_outcome(const FeeMarket& fee_market, const SignedTx& step) {
  TxOutcome tx_outcome{StepState::pending};
  const bool is_used = co_await is_nonce_used(fee_market, step);
  if (!is_used) co_return tx_outcome;
  tx_outcome.block = step.tx_outcome.state == StepState::pending
                         ? step.tx_outcome.block.value_or(fee_market.head.id.height)
                         : fee_market.head.id.height;
  if (fee_market.finalized.id.height < *tx_outcome.block + receipt_margin) co_return tx_outcome;
  const Header first_seen = co_await node_.header(*tx_outcome.block);
  if (fee_market.finalized.time >= first_seen.time + receipt_wait)
    tx_outcome = {StepState::dropped, {}, {}, "another transaction has used its nonce"};
  co_return tx_outcome;
}

Task<BlockHash> Follower::final_hash(BlockId finalized, BlockHeight height) {
  if (std::exchange(finalized_, finalized) != finalized) final_hashes_.clear();
  if (final_hashes_.contains(height)) co_return final_hashes_.at(height);
  const Header header = co_await node_.header(height);
  co_return final_hashes_[height] = header.id.hash;
}

}  // namespace depositd::evm
