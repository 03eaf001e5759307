#pragma once

#include <cstdint>
#include <format>
#include <string>

#include <catch2/catch.hpp>

#include "chains/evm/family.hpp"
#include "chains/token.hpp"
#include "chains/tron/family.hpp"
#include "codec/bytes.hpp"
#include "config/config.hpp"

namespace depositd::test {

using Catch::Contains;
using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

constexpr std::string_view test_phrase =
    "abandon abandon abandon abandon abandon abandon abandon abandon abandon abandon abandon about";

/// The accounts of `test_phrase`.
inline const std::string wallets = R"(
wallets.evm.xpub = "xpub6DCoCpSuQZB2jawqnGMEPS63ePKWkwWPH4TU45Q7LPXWuNd8TMtVxRrgjtEshuqpK3mdhaWHPFsBngh5GFZaM6si3yZdUsT8ddYM3PwnATt"
wallets.tron.xpub = "xpub6D1AabNHCupeiLM65ZR9UStMhJ1vCpyV4XbZdyhMZBiJXALQtmn9p42VTQckoHVn8WNqS7dqnJokZHAHcHGoaQgmv8D45oNUKx6DZMNZBCd"
  wallets.bitcoin.xpub = "zpub6rFR7y4Q2AijBEqTUquhVz398htDFrtymD9xYYfG1m4wAcvPhXNfE3EfH1r1ADqtfSdVCToUG868RvUUkgDKf31mGDtKsAYz2oz2AGutZYs"
)";

/// A `[chains.NAME]` table with quick timers.
inline std::string chain_table(std::string_view name, std::string_view url, std::string_view assets,
                               std::string_view more = "") {
  return std::format(R"(
[chains.{}]
providers = [{{ url = "{}", qps = 1000 }}]
assets = {}
confirmations = 3
poll_every = "50ms"
{}
)",
                     name, url, assets, more);
}

inline Config config_of(const std::string& text) {
  return Config::parse(text, "/etc/depositd.toml");
}

inline Network network_of(std::string_view name, std::string_view assets) {
  return config_of(chain_table(name, "http://127.0.0.1:1", assets)).chains[0].network;
}

inline Address address(int number) {
  return Address(big_endian(0xd0d0'0000U + number, token::address_size));
}

/// `branch` tells rival blocks apart.
inline BlockId block(std::int64_t height, int branch = 0) {
  return {{height}, BlockHash(big_endian(branch, 16) + big_endian(height, 16))};
}

inline Amount units(std::string_view text, int decimals = 6) {
  return Amount::parse(text, decimals);
}

}  // namespace depositd::test
