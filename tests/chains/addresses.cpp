#include "codec/text.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("EVM addresses follow the vectors of EIP-55") {
  const std::string text = GENERATE(
      "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed", "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359",
      "0x52908400098527886E0F7030069857D2E4169EE7", "0xde709f2102306220921060314715629080e2fb77");
  const Family& family = evm::family();
  CHECK(family.format_address(family.parse_address(lower_case(text))) == text);
  CHECK(family.parse_address(text) == family.parse_address(lower_case(text)));
}

TEST_CASE("TRON addresses are read as base58 or hex") {
  const Family& family = tron::family();
  const Address usdt = family.parse_address("41a614f803b6fd780986a42c78ec9c7f77e6ded13c");
  CHECK(family.format_address(usdt) == "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t");
  CHECK(family.parse_address("TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t") == usdt);
}

TEST_CASE("a mistyped address, or an address of another family, is refused") {
  const Family& evm = evm::family();
  const Family& tron = tron::family();
  CHECK_THROWS_WITH(evm.parse_address("0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAeD"),
                    Contains("checksum"));
  CHECK_THROWS_WITH(evm.parse_address("TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t"),
                    Contains("not an EVM"));
  CHECK_THROWS_WITH(tron.parse_address("TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6u"), Contains("checksum"));
  CHECK_THROWS_WITH(tron.parse_address("0xa614f803b6fd780986a42c78ec9c7f77e6ded13c"),
                    Contains("not a TRON"));
  CHECK_THROWS_WITH(tron.parse_address("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"),
                    Contains("not a TRON"));
}

}  // namespace depositd::test
