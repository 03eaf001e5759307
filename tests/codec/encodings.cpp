#include <random>

#include "codec/base58.hpp"
#include "codec/base64.hpp"
#include "codec/hash.hpp"
#include "codec/hex.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("base64 follows the vectors of RFC 4648") {
  const auto [plain, coded] = GENERATE(table<std::string, std::string>(
      {{"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foo", "Zm9v"}, {"foobar", "Zm9vYmFy"}}));
  CHECK(to_base64(plain) == coded);
  CHECK(from_base64(coded) == plain);
}

TEST_CASE("base58check gives Bitcoin's first address, and refuses a changed digit") {
  const std::string payload = from_hex("0062e907b15cbf27d5425399ebf6f0fb50ebb88f18").value();
  CHECK(to_base58check(payload) == "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa");
  CHECK(from_base58check("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa") == payload);
  CHECK_FALSE(from_base58check("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb"));
  CHECK_FALSE(from_base58check(""));
}

TEST_CASE("hex accepts only the hex digits") {
  const std::string_view digits = "0123456789abcdefABCDEF";
  for (int code = 0; code < 256; ++code) {
    const char character = static_cast<char>(code);
    Word word;
    CHECK(word_from_hex(std::string(63, '0') + character, word) == (digits.contains(character)));
  }
  CHECK(from_hex("00fF") == std::string("\0\xff", 2));
  CHECK_FALSE(from_hex("abc"));
}

TEST_CASE("random bytes survive each encoding") {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string bytes(1 + random() % 80, '\0');
    for (char& byte : bytes) {
      byte = static_cast<char>(random() % 4 == 0 ? 0 : random());
    }
    REQUIRE(from_hex(to_hex(bytes)) == bytes);
    REQUIRE(from_base64(to_base64(bytes)) == bytes);
    REQUIRE(from_base58check(to_base58check(bytes)) == bytes);
  }
}

TEST_CASE("hashes give their published values") {
  CHECK(to_hex(sha256("abc")) ==
        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(to_hex(keccak256("")) ==
        "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
  // RFC 4231, case 2. The same Hmac is used twice.
  Hmac hmac(Hmac::Digest::sha256, "Jefe");
  for (int use = 0; use < 2; ++use) {
    CHECK(to_hex(hmac.sign({"what do ya want ", "for nothing?"})) ==
          "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
  }
}

}  // namespace depositd::test
