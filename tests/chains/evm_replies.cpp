
#include <format>

#include "chains/evm/blocks.hpp"
#include "chains/evm/logs.hpp"
#include "chains/evm/traces.hpp"
#include "chains/token.hpp"
#include "codec/text.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

namespace {

std::string word(int number) {
  return std::format(R"("0x{:064x}")", number);
}

Reply result_of(const std::string& json) {
  return {200, R"({"jsonrpc":"2.0","id":1,"result":)" + json + "}"};
}

std::string evm_log(std::string_view emitter, const Texts& topics, int amount, int tx = 1) {
  return std::format(
      R"({{"address":"0x{:0>40}","topics":[{}],"data":{},"blockNumber":"0x10","blockHash":{},"transactionHash":{},"logIndex":"0x0"}})",
      emitter, join(topics, ","), word(amount), word(16), word(tx));
}

const std::string usdc_hex = "3c499c542cef5e3811e1192ce70d8cc03d5c3359";
const std::string transfer_topic = std::format(R"("0x{}")", token::transfer_topic);

Texts amounts_in(Transfers transfers) {
  std::ranges::sort(transfers, {}, &Transfer::position);
  Texts amounts;
  for (const Transfer& transfer : transfers) {
    amounts.push_back(transfer.amount.to_string());
  }
  return amounts;
}

Header header_of_one_transaction() {
  return evm::decode_header(result_of(std::format(
      R"({{"number":"0x10","hash":{0},"parentHash":{1},"timestamp":"0x5","logsBloom":null,"transactions":[{1}]}})",
      word(16), word(1))));
}

std::string call_frame(std::string_view type, int value, std::string_view more = "") {
  return std::format(R"({{"type":"{}","from":"0x{:040}","to":"0x{:040}","value":"0x{:x}"{}}})",
                     type, 1, 2, value, more);
}

std::string flat_frame(std::string_view call_type, int value, std::string_view path,
                       std::string_view more = "") {
  return std::format(
      R"({{"action":{{"callType":"{}","from":"0x{:040}","to":"0x{:040}","value":"0x{:x}"}},"blockHash":{},"traceAddress":[{}],"transactionHash":{},"type":"call"{}}})",
      call_type, 1, 2, value, word(16), path, word(1), more);
}

Transfers traced(const std::string& frame) {
  return evm::decode_call_traces(result_of(R"([{"result":)" + frame + "}]"),
                                 header_of_one_transaction());
}

}  // namespace

TEST_CASE("only a configured token's Transfer, in its exact shape, is a transfer") {
  const std::string native_topic =
      R"("0xe6497e3ee548a3372136af2fcb0696db31fc6cf20260707645068bd3fe97f3c4")";
  const std::string fee_topic =
      R"("0x4dfe1bbbcf077ddc3e01291eea2d5c70c2b422b415d95645b9adcfd678cb1d63")";
  const Texts logs = {
      evm_log(usdc_hex, {transfer_topic, word(1), word(2)}, 1),
      evm_log("1010", {native_topic, word(0x1010), word(1), word(2)}, 2),
      // These logs move no money: a forged token, an NFT, a log without topics, a fee, and the two
      // extra logs that a transfer() of POL emits.
      evm_log("fa", {transfer_topic, word(1), word(2)}, 91),
      evm_log(usdc_hex, {transfer_topic, word(1), word(2), word(3)}, 92),
      evm_log(usdc_hex, {}, 93),
      evm_log("1010", {fee_topic, word(0x1010), word(1), word(2)}, 94),
      evm_log("1010", {transfer_topic, word(1), word(2)}, 95),
      evm_log("1010", {native_topic, word(0x455e), word(1), word(2)}, 96),
  };
  const Reply reply = result_of(std::format("[{}]", join(logs, ",")));
  const Transfers transfers =
      evm::decode_logs(reply, network_of("polygon", R"(["USDC", "POL"])")).transfers;
  // The configured token's log with the shape of an NFT transfer moves no money. The log is only
  // marked, so that it can raise an alert.
  REQUIRE(amounts_in(transfers) == Texts{"1", "2", "0"});
  CHECK(transfers[2].is_malformed);
}

TEST_CASE("state-syncs with no transaction hash do not share an identity") {
  const Reply reply =
      result_of("[" + evm_log(usdc_hex, {transfer_topic, word(0), word(2)}, 1, 0) + "]");
  const Transfers transfers =
      evm::decode_logs(reply, network_of("polygon", R"(["USDC"])")).transfers;
  CHECK(transfers.at(0).tx_hash != TxHash(bytes_of(Word{})));
}

TEST_CASE("a failed frame undoes its whole subtree, and a delegate call moves nothing") {
  const std::string failed = call_frame(
      "CALL", 91, std::format(R"(,"calls":[{}],"error":"reverted")", call_frame("CALL", 92)));
  const std::string delegated =
      call_frame("DELEGATECALL", 93, std::format(R"(,"calls":[{}])", call_frame("CALL", 2)));
  const std::string calls =
      std::format(R"(,"calls":[{},{},{}])", failed, delegated, call_frame("SELFDESTRUCT", 3));
  CHECK(amounts_in(traced(call_frame("CALL", 1, calls))) == Texts{"1", "2", "3"});

  const Texts flat = {
      flat_frame("call", 1, ""),     flat_frame("call", 91, "0", R"(,"error":"Reverted")"),
      flat_frame("call", 92, "0,0"), flat_frame("delegatecall", 93, "1"),
      flat_frame("call", 2, "1,0"),  R"({"type":"reward","traceAddress":[]})"};
  const Reply reply = result_of(std::format("[{}]", join(flat, ",")));
  CHECK(amounts_in(evm::decode_flat_traces(reply, header_of_one_transaction())) == Texts{"1", "2"});
}

TEST_CASE("traces are read to the EVM's depth limit, and refused beyond it") {
  const auto nested = [](int depth) {
    std::string frame = call_frame("CALL", 7);
    for (int i = 0; i < depth; ++i) {
      frame = call_frame("CALL", 0, std::format(R"(,"calls":[{}])", frame));
    }
    return frame;
  };
  CHECK(amounts_in(traced(nested(1024))) == Texts{"7"});
  CHECK_THROWS_WITH(traced(nested(1200)), Contains("nested too deeply"));
}

TEST_CASE("traces that are missing or timed out are refused") {
  const Reply reply = result_of(GENERATE("[]", R"([{"error":"execution timeout"}])", "null"));
  CHECK_THROWS_AS(evm::decode_call_traces(reply, header_of_one_transaction()), ProviderError);
}

TEST_CASE("providers' errors are classified by their message") {
  using Kind = ProviderError::Kind;
  const auto [message, kind] = GENERATE(table<std::string, Kind>({
      {"query returned more than 10000 results", Kind::too_large},
      {"you can make eth_getLogs requests with up to a 10 block range", Kind::too_large},
      {"Log response size exceeded", Kind::too_large},
      {"limit exceeded", Kind::too_large},
      {"block range extends beyond current head block", Kind::unavailable},
      {"required historical state unavailable", Kind::pruned},
      {"header not found", Kind::unavailable},
      {"eth_getLogs is not available on the Free tier", Kind::unsupported},
  }));
  const Reply reply{400,
                    std::format(R"({{"id":1,"error":{{"code":-32005,"message":"{}"}}}})", message)};
  const auto is_expected = [kind = kind](const ProviderError& error) {
    return error.kind() == kind;
  };
  CHECK_THROWS_MATCHES(evm::decode_logs(reply, network_of("polygon", R"(["USDC"])")), ProviderError,
                       Catch::Predicate<ProviderError>(is_expected));
}

TEST_CASE("a truncated reply is never mistaken for a shorter list") {
  const Network network = network_of("polygon", R"(["USDC"])");
  const std::string log = evm_log(usdc_hex, {transfer_topic, word(1), word(2)}, 1);
  const Reply whole = result_of(std::format("[{0},{0}]", log));
  for (std::size_t size = 0; size < whole.body.size() - 1; ++size) {
    REQUIRE_THROWS_AS(evm::decode_logs({200, whole.body.substr(0, size)}, network), ProviderError);
  }
}

}  // namespace depositd::test
