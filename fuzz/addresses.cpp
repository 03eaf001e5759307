#include "codec/base58.hpp"
#include "codec/base64.hpp"
#include "codec/bech32.hpp"
#include "fuzz/targets.hpp"
#include "keys/descriptor.hpp"

namespace depositd::fuzz {
namespace {

void read_as_address(std::string_view text) {
  for (const Family* family : families()) {
    allow_refusal([&] {
      const Address address = family->parse_address(text);
      require(family->parse_address(family->format_address(address)) == address);
    });
    allow_refusal([&] {
      const TxHash hash = family->parse_tx_hash(text);
      require(family->parse_tx_hash(family->format_hash(hash.bytes())) == hash);
    });
    allow_refusal([&] { family->parse_identity(text); });
  }
  allow_refusal([&] { Xpub::parse(text).child(0); });
  allow_refusal([&] { Descriptor::parse(text); });
  parse_id<DepositPrefix>(text);
  from_base64(text);
}

}  // namespace

Target addresses() {
  // The input is also encoded as the payload of an address, because a fuzzer cannot guess a valid
  // checksum.
  const auto run = [](std::string_view input) {
    read_as_address(input);
    read_as_address(to_base58check(input.substr(0, 90)));
    read_as_address(to_bech32("bc", {static_cast<int>(input.size() / 41 % 18),
                                     std::string(input.substr(0, input.size() % 41))}));
  };
  const std::string xpub =
      "xpub6DCoCpSuQZB2jawqnGMEPS63ePKWkwWPH4TU45Q7LPXWuNd8TMtVxRrgjtEshuqpK3mdhaWHPFsBngh5GFZaM6si"
      "3yZdUsT8ddYM3PwnATt";
  return {
      run,
      {"0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed", "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t",
       "41" + std::string(40, 'a'), std::string(64, '1'),
       "bc1qcr8te4kr609gcawutmrza0j4xv80jy8z306fyu", "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v",
       xpub, from_base58check(xpub).value(), "wpkh([73c5da0a/84h/0h/0h]" + xpub + "/<0;1>/*)"}};
}

}  // namespace depositd::fuzz
