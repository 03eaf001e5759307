#include "tests/support/provider_quirks.hpp"

#include <algorithm>
#include <format>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "codec/text.hpp"
#include "events/json.hpp"

namespace depositd::test {
namespace {

constexpr BlockCount blocks_with_state = 6;

std::string error_reply(int code, std::string_view message) {
  return std::format(R"({{"error":{{"code":{},"message":"{}"}}}})", code, message);
}

std::string_view hex_in(const Json& text) {
  return std::string_view(text.as_string()).substr(2);
}

BlockHeight hex_height_in(const Json& text) {
  return {parse_integer(hex_in(text), 16).value()};
}

template <class Predicate>
void drop_results(net::Response& response, Predicate is_dropped) {
  Json reply = boost::json::parse(response.body);
  if (!reply.as_object().contains("result")) return;
  JsonArray& results = reply.at("result").as_array();
  results.erase(std::ranges::remove_if(results, is_dropped).begin(), results.end());
  response.body = boost::json::serialize(reply);
}

/// Returns the node's error, or an empty string if the node can trace that block or transaction.
std::string trace_refusal(ProviderQuirks::Traces traces, const sandbox::Chain& chain,
                          std::string_view method, const Json& subject) {
  using enum ProviderQuirks::Traces;
  if (traces == none) return error_reply(-32601, "Method not found");
  if (traces == refused_in_other_words) return error_reply(-39000, "kindly contact sales");
  const bool is_block = method == "debug_traceBlockByHash";
  const std::string hash = from_hex(hex_in(subject)).value();
  const auto block = is_block ? chain.find(BlockHash(hash)) : chain.block_of(TxHash(hash));
  if (!block) return {};
  if (traces == recent_only && chain.head() - block->id.height > blocks_with_state)
    return error_reply(-32000, "historical state is not available");
  if (traces == small_only && is_block && block->payments.size() > 1)
    return error_reply(-32003, "response too large");
  return {};
}

void leave_hole(BlockRange hole, std::string_view method, const JsonArray& params,
                net::Response& response) {
  const auto is_in_hole = [&](const Json& slot) { return hole.holds({slot.as_int64()}); };
  if (method == "getBlock" && is_in_hole(params.at(0)))
    response.body = error_reply(-32007, "Slot was skipped, or missing due to ledger jump");
  if (method == "getBlocks") drop_results(response, is_in_hole);
  if (method == "getSignaturesForAddress")
    drop_results(response, [&](const Json& entry) { return is_in_hole(entry.at("slot")); });
}

}  // namespace

void ProviderQuirks::apply(const sandbox::Chain& chain, const net::Request& request,
                           net::Response& response) const {
  if (!request.body.starts_with(R"({"jsonrpc")")) return;
  const Json call = boost::json::parse(request.body);
  const std::string_view method = call.at("method").as_string();
  const JsonArray& params = call.at("params").as_array();

  if (method.starts_with("debug_trace")) {
    const std::string refusal = trace_refusal(traces, chain, method, params.at(0));
    if (!refusal.empty()) response.body = refusal;
  }
  if (method == "eth_getBalance" && lacks_old_balances &&
      chain.head() - hex_height_in(params.at(1)) > blocks_with_state)
    response.body = R"({"result":null})";
  if (method == "eth_getLogs" && refuses_logs) response.body = error_reply(-39001, "not today");
  if (method == "eth_getLogs" && thins_ranges && params.at(0).as_object().contains("fromBlock")) {
    drop_results(response, [](const Json& log) {
      return hex_height_in(log.at("blockNumber")).value % 3 == 0;
    });
  }
  if (hole) leave_hole(*hole, method, params, response);
}

}  // namespace depositd::test
