#include "sandbox/bitcoin_pool.hpp"

#include <algorithm>

#include "sandbox/rpc_node.hpp"
#include "sandbox/wire.hpp"

namespace depositd::sandbox {
namespace {

using Outputs = std::vector<bitcoin::Transaction::Output>;

/// Pours the inputs into the outputs in order. What is left of an input is its part of the fee.
std::vector<Payment> pour(const Outputs& inputs, Outputs outputs, const Payment& common) {
  std::vector<Payment> payments;
  auto output = outputs.begin();
  for (auto [amount, owner] : inputs) {
    while (!amount.is_zero()) {
      Payment& payment = payments.emplace_back(common);
      payment.from = payment.to = owner;
      if (output == outputs.end()) {
        payment.fee = std::exchange(amount, {});
        break;
      }
      payment.to = output->script;
      payment.amount = std::min(amount, output->amount);
      amount = amount.saturating_sub(payment.amount);
      output->amount = output->amount.saturating_sub(payment.amount);
      if (output->amount.is_zero()) ++output;
    }
  }
  if (output != outputs.end()) throw RpcFailure(-26, "bad-txns-in-belowout");
  return payments;
}

template <class Payments>
std::int64_t fee_of(const Payments& payments) {
  std::int64_t fee = 0;
  for (const Payment& payment : payments) {
    fee += static_cast<std::int64_t>(payment.fee.saturated());
  }
  return fee;
}

}  // namespace

TxHash BitcoinPool::broadcast(const std::string& bytes) const {
  const bitcoin::Transaction transaction = bitcoin::read_raw_transaction(bytes);
  if (chain_.block_of(transaction.id)) throw RpcFailure(-27, "Transaction already in block chain");
  if (std::ranges::contains(chain_.mempool(), transaction.id, &Payment::tx_hash))
    return transaction.id;

  Payment common{.tx_hash = transaction.id, .is_signed = true, .bytes = bytes};
  Outputs inputs;
  for (const bitcoin::Transaction::Input& input : transaction.inputs) {
    const auto spent = find_output(input.source, input.output);
    if (!spent ||
        is_spent_in_block(common.inputs.emplace_back(out_point(input.source, input.output))))
      throw RpcFailure(-25, "bad-txns-inputs-missingorspent");
    inputs.push_back(*spent);
  }
  std::vector<Payment> payments = pour(inputs, transaction.outputs, common);
  // This is the virtual size of a transaction whose inputs and outputs are all P2WPKH.
  const std::int64_t size = 10 + 68 * std::ssize(inputs) + 31 * std::ssize(transaction.outputs);
  const std::int64_t rate = fee_of(payments) / size;
  if (rate < 1) throw RpcFailure(-26, "min relay fee not met");
  for (Payment& payment : payments) {
    payment.price = rate;
  }
  make_room_for(payments, size);
  chain_.submit(payments);
  return transaction.id;
}

std::optional<bitcoin::Transaction::Output> BitcoinPool::find_output(const TxHash& source,
                                                                     std::uint32_t position) const {
  const auto block = chain_.block_of(source);
  if (!block) return std::nullopt;
  const Outputs outputs =
      bitcoin::read_raw_transaction(block->payments[index_of(*block, source)].bytes).outputs;
  return position < outputs.size() ? std::optional(outputs[position]) : std::nullopt;
}

bool BitcoinPool::is_spent(const OutPoint& place) const {
  return is_spent_in_block(place) || std::ranges::any_of(chain_.mempool(), [&](const Payment& one) {
           return std::ranges::contains(one.inputs, place);
         });
}

bool BitcoinPool::is_spent_in_block(const OutPoint& place) const {
  return std::ranges::any_of(chain_.blocks_with_payments(), [&](const auto& block) {
    return std::ranges::any_of(block->payments, [&](const Payment& one) {
      return std::ranges::contains(one.inputs, place);
    });
  });
}

void BitcoinPool::make_room_for(const std::vector<Payment>& payments, std::int64_t size) const {
  const std::vector<Payment> pending = chain_.mempool();
  std::vector<TxHash> evicted;
  std::int64_t least_fee = size;
  for (const auto other : by_transaction(pending)) {
    if (std::ranges::find_first_of(other[0].inputs, payments[0].inputs) == other[0].inputs.end())
      continue;
    least_fee += fee_of(other);
    if (payments[0].price <= other[0].price || fee_of(payments) < least_fee)
      throw RpcFailure(-26, "insufficient fee, rejecting replacement");
    evicted.push_back(other[0].tx_hash);
  }
  for (const TxHash& tx_hash : evicted) {
    chain_.drop(tx_hash);
  }
}

}  // namespace depositd::sandbox
