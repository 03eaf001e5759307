#include "chains/evm/family.hpp"
#include "codec/hash.hpp"
#include "events/arguments.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("an event's topic comes from its canonical signature") {
  const auto topic = [](const char* text) {
    return std::string(bytes_of(abi::EventSignature::parse(text).topic));
  };
  CHECK(topic("event Transfer(address indexed from,\n address indexed to, uint value);") ==
        keccak256("Transfer(address,address,uint256)"));
  CHECK(topic("A(tuple(int a, (bytes, bool)[2] b)[] c)") ==
        keccak256("A((int256,(bytes,bool)[2])[])"));
  CHECK(topic("Nothing()") == keccak256("Nothing()"));
}

TEST_CASE("a signature that is not valid is refused with the cause") {
  const auto parse = abi::EventSignature::parse;
  CHECK_THROWS_WITH(parse("A(uint7 x)"), Contains("uint7"));
  CHECK_THROWS_WITH(parse("A(Order order)"), Contains("write a struct as"));
  CHECK_THROWS_WITH(parse("A(uint x"), Contains("expected )"));
  CHECK_THROWS_WITH(parse("A(uint x, bool x)"), Contains("named twice"));
  CHECK_THROWS_WITH(parse("A(uint x) anonymous"), Contains("anonymous"));
  CHECK_THROWS_WITH(parse("A(uint[9999][9999] x)"), Contains("too large"));
  CHECK_THROWS_WITH(parse("A" + std::string(1000, '(')), Contains("nested"));
}

TEST_CASE(
    "a log that does not fit the signature has no arguments, and the log's size bounds the cost of "
    "decoding") {
  const auto decode = [](const char* signature, const std::string& data) {
    ContractLog log;
    log.topics.resize(1);
    log.data = data;
    return decode_arguments(abi::EventSignature::parse(signature), log, evm::family());
  };
  const auto word = [](std::uint64_t number) { return big_endian(number, 32); };
  CHECK(decode("A(string)", word(32) + word(2) + "\xff!").value().at("0") == "\xef\xbf\xbd!");
  CHECK_FALSE(decode("A(uint indexed)", ""));
  CHECK_FALSE(decode("A(string)", word(32) + word(33) + word(0)));
  CHECK_FALSE(decode("A(uint[])", word(32) + std::string(32, '\xff')));

  // This data has a thousand offsets that all point to one long string.
  std::string bomb = word(32) + word(1000);
  for (int i = 0; i < 1000; ++i) {
    bomb += word(32'000);
  }
  CHECK_FALSE(decode("A(string[])", bomb + word(30'000) + std::string(30'000, 'x')));
}

}  // namespace depositd::test
