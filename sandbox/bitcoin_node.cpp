#include "sandbox/bitcoin_node.hpp"

#include <format>

#include "chains/bitcoin/fork.hpp"
#include "codec/text.hpp"
#include "sandbox/wire.hpp"

namespace depositd::sandbox {
namespace {

/// Formats an amount as Bitcoin Core does: a number with eight decimals.
std::string coins(const Amount& satoshis) {
  std::string digits = std::format("{:0>9}", satoshis.to_string());
  return digits.insert(digits.size() - 8, ".");
}

}  // namespace

std::string BitcoinNode::result(std::string_view method, const boost::json::array& params) const {
  if (method == "getblockchaininfo")
    return std::format(R"({{"bestblockhash":"{}","initialblockdownload":false}})",
                       hex(chain_.at(chain_.head())->id.hash));
  if (method == "getblockhash") return '"' + block_hash({params.at(0).as_int64()}) + '"';
  if (method == "getrawmempool") {
    const Block waiting{.payments = chain_.mempool()};
    return list_of(waiting, [&](std::size_t place) {
      return '"' + hex(waiting.payments[place].tx_hash) + '"';
    });
  }
  if (method == "scantxoutset") return unspent(params.at(1).as_array());

  const auto hash = [&] { return from_hex(params.at(0).as_string()).value(); };
  if (method == "getrawtransaction" && params.at(1) == 2) {
    const auto block = chain_.block_of(TxHash(hash()));
    if (!block) throw RpcFailure(-5, "No such transaction found in the provided block");
    return '{' + transaction(block->payments[index_of(*block, TxHash(hash()))], true) + '}';
  }
  if (method == "getrawtransaction" || method == "getmempoolentry")
    return about_transaction(method, TxHash(hash()));
  if (method != "getblockheader" && method != "getblock") throw no_such_method();
  const auto found = chain_.find(BlockHash(hash()));
  if (!found) throw RpcFailure(-5, "Block not found");
  if (method == "getblockheader") return '{' + header(*found) + '}';
  if (params.at(1) != 2) throw RpcFailure(-8, "this verbosity is not supported");
  return block(*found);
}

/// The blocks that identify the network have their real hashes, however short the chain is.
std::string BitcoinNode::block_hash(BlockHeight height) const {
  if (height.value == 0) return genesis_;
  if (height == bitcoin::fork_height && genesis_ == bitcoin::mainnet_genesis)
    return std::string(bitcoin::fork_block_hash);
  const auto found = chain_.at(height);
  if (!found) throw RpcFailure(-8, "Block height out of range");
  return hex(found->id.hash);
}

std::string BitcoinNode::header(const Block& block) const {
  const auto middle = chain_.at(std::max(block.id.height - 5, BlockHeight()));
  return std::format(
      R"("hash":"{}","height":{},"time":{},"mediantime":{},"previousblockhash":"{}")",
      hex(block.id.hash), block.id.height.value, unix_seconds(block.time),
      unix_seconds(middle->time), hex(block.parent));
}

std::string BitcoinNode::block(const Block& block) const {
  std::string list = std::format(
      R"({{"txid":"{}","vin":[{{"coinbase":"00"}}],"vout":[{{"value":3.12500000,"n":0,"scriptPubKey":{{"hex":"51"}}}}]}})",
      hex(block.id.hash));
  for (const Payment& payment : block.payments) {
    if (!payment.fails) list += ",{" + transaction(payment) + '}';
  }
  return std::format(R"({{{},"tx":[{}]}})", header(block), list);
}

/// The transaction spends the sender's oldest outputs that earlier payments have not spent. It has
/// no change output.
std::string BitcoinNode::transaction(const Payment& payment, bool shows_prevouts) const {
  std::vector<const Payment*> outputs;
  SignedAmount earlier;
  bool is_before = true;
  const auto blocks = chain_.blocks_with_payments();
  for (const auto& block : blocks) {
    for (const Payment& other : block->payments) {
      is_before = is_before && other.tx_hash != payment.tx_hash;
      if (!is_before || other.fails) continue;
      if (other.to == payment.from) outputs.push_back(&other);
      if (other.from == payment.from) earlier += SignedAmount(other.amount);
    }
  }

  std::string inputs = std::format(
      R"({{"txid":"{:064}","vout":0{}}})", 1,
      shows_prevouts
          ? std::format(R"(,"prevout":{{"scriptPubKey":{{"hex":"{}"}}}})", hex(payment.from))
          : "");
  SignedAmount passed;
  for (const Payment* output : outputs) {
    const bool is_taken = !(passed - earlier).is_negative() &&
                          (passed - earlier - SignedAmount(payment.amount)).is_negative();
    if (is_taken) inputs += std::format(R"(,{{"txid":"{}","vout":0}})", hex(output->tx_hash));
    passed += SignedAmount(output->amount);
  }
  return std::format(
      R"("txid":"{}","vin":[{}],"vout":[{{"value":{},"n":0,"scriptPubKey":{{"hex":"{}"}}}}])",
      hex(payment.tx_hash), inputs, coins(payment.amount), hex(payment.to));
}

std::string BitcoinNode::about_transaction(std::string_view method, const TxHash& tx_hash) const {
  for (const Payment& payment : chain_.mempool()) {
    if (payment.tx_hash != tx_hash) continue;
    if (method == "getrawtransaction") return '{' + transaction(payment) + '}';
    return std::format(R"({{"time":{}}})", unix_seconds(payment.sent_at));
  }
  const auto block = chain_.block_of(tx_hash);
  if (!block || method == "getmempoolentry")
    throw RpcFailure(-5, "No such mempool or blockchain transaction");
  return std::format(R"({{{},"blockhash":"{}"}})",
                     transaction(block->payments[index_of(*block, tx_hash)]), hex(block->id.hash));
}

std::string BitcoinNode::unspent(const boost::json::array& descriptors) const {
  const BlockHeight head = chain_.head();
  std::vector<std::string> outputs;
  for (const boost::json::value& descriptor : descriptors) {
    const std::string_view text = descriptor.as_string();
    const std::string_view script = text.substr(4, text.size() - 5);
    outputs.push_back(
        std::format(R"({{"scriptPubKey":"{}","amount":{}}})", script,
                    coins(chain_.balance({Address(from_hex(script).value())}, head))));
  }
  return std::format(R"({{"success":true,"height":{},"unspents":[{}]}})", head.value,
                     join(outputs, ","));
}

}  // namespace depositd::sandbox
