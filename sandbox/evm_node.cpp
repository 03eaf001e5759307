#include "sandbox/evm_node.hpp"

#include <algorithm>
#include <format>
#include <set>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "chains/token.hpp"
#include "codec/text.hpp"
#include "sandbox/wire.hpp"

namespace depositd::sandbox {
namespace {

std::string bytes_in(const boost::json::value& text) {
  return from_hex(std::string_view(text.as_string()).substr(2)).value();
}

/// The values that one position of a filter allows. An empty set allows every value.
class Choice {
public:
  explicit Choice(const boost::json::value* allowed) {
    if (allowed == nullptr || allowed->is_null()) return;
    for (const auto& one :
         allowed->is_array() ? allowed->get_array() : boost::json::array{*allowed}) {
      allowed_.insert(bytes_in(one));
    }
    if (allowed_.size() > 1000) throw RpcFailure(-32602, "exceed max topics");
  }

  bool allows(std::string_view bytes) const { return allowed_.empty() || allowed_.contains(bytes); }

private:
  std::set<std::string, std::less<>> allowed_;
};

class LogFilter {
public:
  explicit LogFilter(const boost::json::object& filter) : emitter_(filter.if_contains("address")) {
    if (!filter.contains("topics")) return;
    for (const boost::json::value& position : filter.at("topics").as_array()) {
      topics_.emplace_back(&position);
    }
  }

  bool allows(const evm::Log& log) const {
    for (std::size_t i = 0; i < topics_.size(); ++i) {
      if (i >= log.topic_count || !topics_[i].allows(bytes_of(log.topics[i]))) return false;
    }
    return emitter_.allows(log.emitter.bytes());
  }

private:
  Choice emitter_;
  std::vector<Choice> topics_;
};

BlockHeight height_in(const boost::json::value& text) {
  return {parse_integer(std::string_view(text.as_string()).substr(2), 16).value()};
}

}  // namespace

std::string EvmNode::result(std::string_view method, const boost::json::array& params) const {
  if (method == "eth_chainId") return std::format(R"("0x{:x}")", settings_.chain_id);
  if (method == "eth_blockNumber") return std::format(R"("0x{:x}")", chain_.head().value);
  if (method == "eth_call" || method == "eth_getBalance") return state(params);
  if (method == "eth_getTransactionCount") return nonce(params);
  if (method == "eth_getCode") return R"("0x")";
  if (method == "eth_getLogs") return logs(params.at(0).as_object());
  if (method == "eth_getTransactionReceipt") {
    const TxHash hash(bytes_in(params.at(0)));
    const auto block = chain_.block_of(hash);
    return block ? wire_.receipt(*block, index_of(*block, hash)) : "null";
  }
  if (method == "eth_getBlockByNumber" || method == "eth_getBlockByHash") {
    const auto block = block_named(params.at(0));
    return block ? wire_.block(*block, params.at(1).as_bool()) : "null";
  }
  if (method == "eth_getBlockReceipts") {
    const auto block = block_named(params.at(0));
    return block ? wire_.receipts(*block) : "null";
  }
  if (method.starts_with("debug_") && settings_.has_traces) return trace(method, params.at(0));
  if (auto reply = sending(method, params)) return *reply;
  throw no_such_method();
}

std::optional<std::string> EvmNode::sending(std::string_view method,
                                            const boost::json::array& params) const {
  if (method == "eth_maxPriorityFeePerGas") return R"("0x3b9aca00")";
  if (method == "eth_sendRawTransaction")
    return std::format(R"("0x{}")", hex(pool_.broadcast(bytes_in(params.at(0)))));
  if (method != "eth_estimateGas") return std::nullopt;
  const boost::json::value& call = params.at(0);
  return std::format(R"("0x{:x}")",
                     pool_.estimate(Address(bytes_in(call.at("from"))),
                                    Address(bytes_in(call.at("to"))), bytes_in(call.at("data"))));
}

std::string EvmNode::trace(std::string_view method, const boost::json::value& subject) const {
  if (method == "debug_traceBlockByHash") {
    if (const auto block = block_named(subject)) return evm::Wire::call_traces(*block);
    throw RpcFailure(-32000, "block not found");
  }
  if (method != "debug_traceTransaction") throw no_such_method();
  const TxHash hash(bytes_in(subject));
  const auto block = chain_.block_of(hash);
  if (!block) throw RpcFailure(-32000, "transaction not found");
  return evm::Wire::call_trace(block->payments[index_of(*block, hash)]);
}

std::string EvmNode::nonce(const boost::json::array& params) const {
  const Address sender(bytes_in(params.at(0)));
  if (params.at(1) == "pending") return std::format(R"("0x{:x}")", pool_.pending_count(sender));
  const auto last = block_named(params.at(1));
  if (!last) throw RpcFailure(-32000, "header not found");
  return std::format(R"("0x{:x}")", chain_.count_sent(sender, last->id.height));
}

/// Answers a request for a native balance, a token balance, or a token's decimals.
std::string EvmNode::state(const boost::json::array& params) const {
  Holding holding;
  if (params.at(0).is_string()) {
    holding.address = Address(bytes_in(params[0]));
  } else {
    const std::string data = to_hex(bytes_in(params[0].at("data")));
    if (data == token::decimals_selector) return std::format(R"("0x{:064x}")", settings_.decimals);
    // The simulated token has no blacklist, and the chain has no oracle for data fees.
    if (!data.starts_with(token::balance_selector))
      return data.starts_with(token::transfer_selector) ? std::format(R"("0x{:064x}")", 1)
                                                        : R"("0x")";
    holding = {token::address_in(data.substr(token::balance_selector.size())),
               Address(bytes_in(params[0].at("to")))};
  }
  const auto block = block_named(params.at(1));
  if (!block) throw RpcFailure(-32000, "header not found");
  return std::format(R"("0x{}")",
                     to_hex(bytes_of(chain_.balance(holding, block->id.height).word())));
}

std::string EvmNode::logs(const boost::json::object& filter) const {
  std::vector<std::shared_ptr<const Block>> blocks;
  if (filter.contains("blockHash")) {
    blocks.push_back(block_named(filter.at("blockHash")));
    if (!blocks.back()) throw RpcFailure(-32000, "unknown block");
  } else {
    // Like many real nodes, this node cuts a range at its own head without an error.
    const BlockHeight last = height_in(filter.at("toBlock"));
    for (BlockHeight height = height_in(filter.at("fromBlock")); height <= last; ++height) {
      auto block = chain_.at(height);
      if (!block) break;
      blocks.push_back(std::move(block));
    }
  }

  const LogFilter wanted(filter);
  std::string json = "[";
  std::size_t count = 0;
  for (const auto& block : blocks) {
    for (std::size_t place = 0; place < block->payments.size(); ++place) {
      const auto log = wire_.log_of(*block, block->payments[place]);
      if (!log || !wanted.allows(*log)) continue;
      if (++count > settings_.max_logs) {
        throw RpcFailure(-32005,
                         std::format("query returned more than {} results", settings_.max_logs));
      }
      if (count > 1) json += ',';
      wire_.append_log(json, *block, place, *log);
    }
  }
  json += ']';
  return json;
}

std::shared_ptr<const Block> EvmNode::block_named(const boost::json::value& name) const {
  if (name == "latest") return chain_.at(chain_.head());
  if (name == "finalized") return chain_.at(chain_.finalized());
  const bool is_hash = name.as_string().size() > 2 * BlockHash::capacity;
  return is_hash ? chain_.find(BlockHash(bytes_in(name))) : chain_.at(height_in(name));
}

}  // namespace depositd::sandbox
