#include "sandbox/tron_node.hpp"

#include <format>
#include <map>
#include <span>

#include <boost/json/parse.hpp>

#include "chains/token.hpp"
#include "chains/tron/family.hpp"
#include "codec/text.hpp"
#include "sandbox/wire.hpp"

namespace depositd::sandbox {
namespace {

constexpr std::string_view mainnet_genesis =
    "00000000000000001ebf88508a03865c71d452e25f4d51194196a1d22b6653dc";

Address account_in(const boost::json::object& arguments, const char* key) {
  return tron::family().parse_address(arguments.at(key).as_string());
}

bool is_plain(const Payment& payment) {
  return payment.contract.empty() && !payment.is_internal && !payment.fails;
}

std::string tron_transaction(const Payment& payment) {
  const std::string value =
      is_plain(payment)
          ? std::format(R"("to_address":"41{}","amount":{})", hex(payment.to),
                        payment.amount.to_string())
          : std::format(R"("contract_address":"41{}")",
                        hex(payment.contract.empty() ? payment.from : payment.contract));
  return std::format(
      R"({{"ret":[{{"contractRet":"{}"}}],"txID":"{}","raw_data":{{"contract":[{{"parameter":{{"value":{{"owner_address":"41{}",{}}}}},"type":"{}"}}]}}}})",
      payment.fails ? "REVERT" : "SUCCESS", hex(payment.tx_hash), hex(payment.from), value,
      is_plain(payment) ? "TransferContract" : "TriggerSmartContract");
}

std::string tron_block(const Block& block, bool with_transactions) {
  const bool is_empty = block.payments.empty();
  std::string transactions;
  if (with_transactions && !is_empty) {
    transactions = R"(,"transactions":)" + list_of(block, [&](std::size_t place) {
                     return tron_transaction(block.payments[place]);
                   });
  }
  return std::format(
      R"({{"blockID":"{}","block_header":{{"raw_data":{{"number":{},"txTrieRoot":"{:064}","parentHash":"{}","timestamp":{}}}}}{}}})",
      block.id.height.value == 0 ? std::string(mainnet_genesis) : hex(block.id.hash),
      block.id.height.value, is_empty ? 0 : 1, hex(block.parent),
      block.time.time_since_epoch().count(), transactions);
}

std::string tron_blocks(const Chain& chain, BlockHeight first, BlockHeight last) {
  std::vector<std::string> blocks;
  for (; first <= last; ++first) {
    if (const auto block = chain.at(first)) blocks.push_back(tron_block(*block, true));
  }
  return std::format(R"({{"block":[{}]}})", join(blocks, ","));
}

std::string tron_outcome(const Payment& payment) {
  if (is_plain(payment)) return R"("receipt":{"net_usage":265})";
  if (payment.lacks_energy) return R"("receipt":{"result":"OUT_OF_ENERGY"},"result":"FAILED")";
  if (payment.fails) return R"("receipt":{"result":"REVERT"},"result":"FAILED")";
  if (payment.contract.empty()) {
    return std::format(
        R"("receipt":{{"result":"SUCCESS"}},"internal_transactions":[{{"caller_address":"41{}","transferTo_address":"41{}","callValueInfo":[{{"callValue":{}}}],"note":"63616c6c"}}])",
        hex(payment.from), hex(payment.to), payment.amount.to_string());
  }
  return std::format(
      R"("receipt":{{"result":"SUCCESS"}},"log":[{{"address":"{}","topics":["{}","{:0>64}","{:0>64}"],"data":"{}"}}])",
      hex(payment.contract), token::transfer_topic, hex(payment.from), hex(payment.to),
      to_hex(bytes_of(payment.amount.word())));
}

std::string tron_receipt(const Block& block, std::size_t place) {
  const Payment& payment = block.payments[place];
  return std::format(R"({{"id":"{}","blockNumber":{},"blockTimeStamp":{},"fee":{},{}}})",
                     hex(payment.tx_hash), block.id.height.value,
                     block.time.time_since_epoch().count(), payment.fee.to_string(),
                     tron_outcome(payment));
}

std::string history_row(const Block& block, const Payment& payment) {
  const Family& family = tron::family();
  return std::format(
      R"({{"transaction_id":"{}","token_info":{{"address":"{}"}},"block_timestamp":{},"from":"{}","to":"{}","type":"Transfer","value":"{}"}})",
      hex(payment.tx_hash), family.format_address(payment.contract),
      block.time.time_since_epoch().count(), family.format_address(payment.from),
      family.format_address(payment.to), payment.amount.to_string());
}

}  // namespace

net::Response TronNode::answer_honestly(const net::Request& request) const {
  const net::Target target = net::Target::parse(request.target);
  if (target.segments.at(0) == "v1") return {.body = history(target)};
  const BlockHeight top = target.segments[0] == "wallet" ? chain_.head() : chain_.finalized();
  const auto arguments = boost::json::parse(request.body.empty() ? "{}" : request.body);
  if (auto body = sending(target.segments.at(1), arguments.as_object()))
    return {.body = std::move(*body)};
  if (auto body = wallet(target.segments.at(1), arguments.as_object(), top)) {
    return {.body = std::move(*body)};
  }
  return {.status = 404, .body = R"({"Error":"this API is unavailable due to config"})"};
}

std::optional<std::string> TronNode::wallet(std::string_view method,
                                            const boost::json::object& arguments,
                                            BlockHeight top) const {
  const auto shown = [&](const std::shared_ptr<const Block>& block) {
    return block && block->id.height <= top ? block : nullptr;
  };
  if (method == "getblock") {
    const boost::json::value* number = arguments.if_contains("id_or_num");
    const auto block = shown(chain_.at(
        number == nullptr ? top : BlockHeight{parse_integer(number->as_string()).value()}));
    return block ? tron_block(*block, arguments.at("detail").as_bool()) : "{}";
  }
  if (method == "getblockbylimitnext") {
    return tron_blocks(chain_, {arguments.at("startNum").as_int64()},
                       std::min(top, BlockHeight{arguments.at("endNum").as_int64() - 1}));
  }
  if (method == "gettransactioninfobyblocknum") {
    const auto block = shown(chain_.at({arguments.at("num").as_int64()}));
    if (!block) return "[]";
    return list_of(*block, [&](std::size_t place) { return tron_receipt(*block, place); });
  }
  if (method == "gettransactioninfobyid") {
    const TxHash id = token::parse_tx_hash(arguments.at("value").as_string());
    const auto block = shown(chain_.block_of(id));
    return block ? tron_receipt(*block, index_of(*block, id)) : "{}";
  }
  if (method == "getaccount") {
    const Amount balance = chain_.balance({account_in(arguments, "address")}, top);
    return balance.is_zero() ? "{}" : std::format(R"({{"balance":{}}})", balance.to_string());
  }
  if (method == "triggerconstantcontract") {
    const boost::json::value* const owner = arguments.if_contains("parameter");
    const Amount result = owner == nullptr
                              ? Amount(6)
                              : chain_.balance({token::address_in(owner->as_string()),
                                                account_in(arguments, "contract_address")},
                                               top);
    return std::format(R"({{"result":{{"result":true}},"constant_result":["{}"]}})",
                       to_hex(bytes_of(result.word())));
  }
  return std::nullopt;
}

std::optional<std::string> TronNode::sending(std::string_view method,
                                             const boost::json::object& arguments) const {
  const auto bytes = [&](const char* key) {
    return from_hex(arguments.at(key).as_string()).value();
  };
  if (method == "getchainparameters") return TronAccounts::parameters();
  if (method == "getaccountresource") return accounts_.resources(account_in(arguments, "address"));
  if (method == "getcandelegatedmaxsize")
    return accounts_.free_stake(account_in(arguments, "owner_address"));
  if (method == "broadcasthex") return accounts_.broadcast(bytes("transaction"));
  const boost::json::value* const selector = arguments.if_contains("function_selector");
  if (selector != nullptr && *selector == "isBlackListed(address)")
    return accounts_.is_blacklisted(token::address_in(arguments.at("parameter").as_string()));
  if (method != "triggerconstantcontract" || !arguments.contains("data")) return std::nullopt;
  return accounts_.simulate(account_in(arguments, "owner_address"),
                            account_in(arguments, "contract_address"), bytes("data"));
}

std::string TronNode::history(const net::Target& target) const {
  const std::map query(target.parameters.begin(), target.parameters.end());
  const auto number = [&](const std::string& name, std::int64_t fallback) {
    return query.contains(name) ? parse_integer(query.at(name)).value() : fallback;
  };
  const Address owner = tron::family().parse_address(target.segments.at(2));
  const Address contract = tron::family().parse_address(query.at("contract_address"));
  const Time from(Duration(number("min_timestamp", 0)));
  const Time to(Duration(number("max_timestamp", Duration::max().count())));

  std::vector<std::string> rows;
  for (const auto& block : chain_.blocks_with_payments()) {
    if (block->time < from || block->time > to) continue;
    for (const Payment& payment : block->payments) {
      if (payment.to == owner && payment.contract == contract && !payment.fails) {
        rows.push_back(history_row(*block, payment));
      }
    }
  }
  std::ranges::reverse(rows);
  const std::int64_t end =
      std::min(number("fingerprint", 0) + number("limit", 20), std::ssize(rows));
  const std::int64_t start = std::min(number("fingerprint", 0), end);
  return std::format(R"({{"data":[{}],"success":true,"meta":{{{}}}}})",
                     join(std::span(rows.begin() + start, rows.begin() + end), ","),
                     end < std::ssize(rows) ? std::format(R"("fingerprint":"{}")", end) : "");
}

}  // namespace depositd::sandbox
