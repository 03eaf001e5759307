
#include <format>

#include "chains/token.hpp"
#include "chains/tron/blocks.hpp"
#include "chains/tron/receipts.hpp"
#include "codec/text.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

namespace {

Transfers receipt_transfers(const std::string& fields) {
  const Reply reply{200, std::format(R"({{"id":"{:064}",{}}})", 1, fields)};
  return tron::decode_receipt(reply, network_of("tron", R"(["USDT", "TRX"])")).value().transfers;
}

std::string internal_call(std::string_view value, std::string_view note = "63616c6c",
                          std::string_view more = "") {
  return std::format(
      R"({{"caller_address":"41{:040}","transferTo_address":"41{:040}","callValueInfo":[{}],"note":"{}"{}}})",
      1, 2, value, note, more);
}

}  // namespace

TEST_CASE("of a contract's internal transactions, only real TRX payments count") {
  const Texts calls = {
      internal_call("{}"),
      internal_call(R"({"callValue":91,"tokenId":"1002000"})"),
      internal_call(R"({"callValue":92})", "63616c6c", R"(,"rejected":true)"),
      internal_call(R"({"callValue":93})", to_hex("delegateResourceOfEnergy")),
      internal_call(R"({"callValue":9007199254740993})"),
  };
  const Transfers transfers = receipt_transfers(std::format(
      R"("internal_transactions":[{}],"receipt":{{"result":"SUCCESS"}})", join(calls, ",")));
  REQUIRE(transfers.size() == 1);
  CHECK(transfers[0].amount.to_string() == "9007199254740993");
}

TEST_CASE("a TRON log counts only if its receipt explicitly reports success") {
  const std::string log = std::format(
      R"("log":[{{"address":"a614f803b6fd780986a42c78ec9c7f77e6ded13c","topics":["{0}","{1:064}","{2:064}"],"data":"{2:064}"}}])",
      token::transfer_topic, 1, 2);
  CHECK(receipt_transfers(log + R"(,"receipt":{"result":"SUCCESS"})").size() == 1);
  CHECK(receipt_transfers(log + R"(,"receipt":{"result":"OUT_OF_TIME"})").empty());
  CHECK(receipt_transfers(log + R"(,"receipt":{"result":"SUCCESS"},"result":"FAILED")").empty());
  CHECK_THROWS_WITH(receipt_transfers(log), Contains("no outcome"));
}

TEST_CASE("a TRC-10 transfer is not read as a TRX payment") {
  const auto offered = [](std::string_view type) {
    const Header header = tron::decode_block(
        {200,
         std::format(
             R"({{"blockID":"{0:064}","transactions":[{{"txID":"{0:064}","raw_data":{{"contract":[{{"parameter":{{"value":{{"amount":5,"owner_address":"41{0:040}","to_address":"41{1:040}"}}}},"type":"{2}"}}]}}}}]}})",
             1, 2, type)});
    return tron::detail_of(header).transactions.at(0).amount;
  };
  CHECK(offered("TransferContract") == Amount(5));
  CHECK(offered("TransferAssetContract").is_zero());
}

TEST_CASE("java-tron's failures with HTTP status 200 are treated as errors") {
  const Reply reply{200, GENERATE("", "{}", R"({"Error":"class java.lang.X : y"})",
                                  "this API is closed because this node is a lite fullnode")};
  CHECK_THROWS_AS(tron::decode_block(reply), ProviderError);
  CHECK_THROWS_AS(tron::decode_block_receipts(reply, network_of("tron", R"(["USDT"])")),
                  ProviderError);
}

TEST_CASE("the pause that TronGrid asks for is read from its reply") {
  const Family& family = tron::family();
  CHECK(family.throttling({403, R"({"Error":"the query server is suspended for 30s"})"}) == 30s);
  CHECK(family.throttling({200, R"({"Error":"the query server is suspended for 5 s"})"}) == 5s);
  CHECK_FALSE(family.throttling({200, "[]"}));
  CHECK_FALSE(family.throttling({200, R"({"data":[{"name":"suspended for 30s"}]})"}));
}

}  // namespace depositd::test
