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
  if (auto found = sending_result(method, params)) return *found;
  if (method == "getblockchaininfo")
    return std::format(R"({{"bestblockhash":"{}","initialblockdownload":false}})",
                       hex(chain_.at(chain_.head())->id.hash));
  if (method == "getblockhash") return '"' + block_hash({params.at(0).as_int64()}) + '"';
  if (method == "getrawmempool") {
    const std::vector<Payment> waiting = chain_.mempool();
    std::vector<std::string> hashes;
    for (const auto payments : by_transaction(waiting)) {
      hashes.push_back(hex(payments[0].tx_hash));
    }
    return std::format("{}", hashes);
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

std::optional<std::string> BitcoinNode::sending_result(std::string_view method,
                                                       const boost::json::array& params) const {
  const auto bytes = [&] { return from_hex(params.at(0).as_string()).value(); };
  if (method == "sendrawtransaction") return '"' + hex(pool_.broadcast(bytes())) + '"';
  if (method == "estimatesmartfee") {
    const std::int64_t rate = chain_.at(chain_.head())->base_fee;
    if (rate == 0) return R"({"errors":["Insufficient data or no feerate found"],"blocks":0})";
    return std::format(R"({{"feerate":{},"blocks":3}})", coins(Amount(1000 * rate)));
  }
  if (method == "gettxout") {
    const auto position = params.at(1).to_number<std::uint32_t>();
    const auto output = pool_.find_output(TxHash(bytes()), position);
    if (!output || pool_.is_spent(out_point(TxHash(bytes()), position))) return "null";
    return std::format(R"({{"value":{}}})", coins(output->amount));
  }
  if (method != "getrawtransaction" || params.at(1) != 0) return std::nullopt;
  const auto block = chain_.block_of(TxHash(bytes()));
  if (!block) throw RpcFailure(-5, "No such transaction found in the provided block");
  return '"' + to_hex(block->payments[index_of(*block, TxHash(bytes()))].bytes) + '"';
}

std::string BitcoinNode::signed_transaction(const Payment& payment, bool shows_prevouts) const {
  const bitcoin::Transaction transaction = bitcoin::read_raw_transaction(payment.bytes);
  std::vector<std::string> inputs;
  for (const bitcoin::Transaction::Input& input : transaction.inputs) {
    const std::string prevout =
        shows_prevouts
            ? std::format(R"(,"prevout":{{"scriptPubKey":{{"hex":"{}"}}}})",
                          hex(pool_.find_output(input.source, input.output).value().script))
            : "";
    inputs.push_back(
        std::format(R"({{"txid":"{}","vout":{}{}}})", hex(input.source), input.output, prevout));
  }
  std::vector<std::string> outputs;
  outputs.reserve(transaction.outputs.size());
  for (const auto& [amount, script] : transaction.outputs) {
    outputs.push_back(std::format(R"({{"value":{},"n":{},"scriptPubKey":{{"hex":"{}"}}}})",
                                  coins(amount), outputs.size(), hex(script)));
  }
  return std::format(R"("txid":"{}","vin":[{}],"vout":[{}])", hex(payment.tx_hash),
                     join(inputs, ","), join(outputs, ","));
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
  for (const auto payments : by_transaction(block.payments)) {
    if (!payments[0].fails) list += ",{" + transaction(payments[0]) + '}';
  }
  return std::format(R"({{{},"tx":[{}]}})", header(block), list);
}

/// Unless it is signed, the transaction spends the sender's oldest outputs that earlier payments
/// have not spent. It has no change output.
std::string BitcoinNode::transaction(const Payment& payment, bool shows_prevouts) const {
  if (payment.is_signed) return signed_transaction(payment, shows_prevouts);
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
