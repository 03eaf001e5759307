#include <random>

#include "chains/evm/family.hpp"
#include "chains/tron/family.hpp"
#include "codec/hash.hpp"
#include "keys/keystore.hpp"
#include "os/environment.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

/// Signs random transactions, and has an independent client library build and sign the same
/// transactions.
std::string compare(const std::string& chain, const std::vector<StepKind>& kinds) {
  const Network network = network_of(chain, R"(["USDT"])");
  const Family& family = *network.family;
  std::mt19937_64 random(Catch::rngSeed());
  const auto bytes = [&](std::size_t size) {
    return sha256(std::to_string(random())).substr(0, size);
  };
  // Returns a number with a random length of up to `bits` bits, because encodings tend to fail
  // where the length changes.
  const auto number = [&](unsigned bits) {
    return static_cast<std::int64_t>(random() >> (64 - 1 - random() % bits));
  };

  JsonArray cases;
  for (std::size_t i = 0; i < 300; ++i) {
    const PrivateKey key = PrivateKey::from_bytes(Secret(bytes(32))).value();
    SignedTx step;
    step.kind = kinds[i % kinds.size()];
    step.from = Keystore::address_of(family, key);
    step.to = Address(bytes(20));
    const Address token =
        step.kind == StepKind::transfer && random() % 3 != 0 ? Address(bytes(20)) : Address();
    step.amount = Amount(1 + number(52)) * (token.empty() && chain == "tron" ? 1 : 1 + number(60));

    TxParameters& parameters = step.parameters;
    if (chain != "tron") parameters = {1 + number(24), number(40), 0, {}, number(20)};
    parameters.tip = parameters.price / (1 + number(8));
    if (chain == "tron" && !token.empty()) parameters = {1 + number(20), 1 + number(9)};
    parameters.anchor.hash = BlockHash(bytes(32));
    parameters.valid_from = Time(Duration(1'700'000'000'000 + number(36)));
    parameters.valid_until = parameters.valid_from + 60s;
    TxDraft draft{{{step, token}}};
    const RawTx raw = family.sign(network, draft, {{step.from, key.for_signing()}});

    cases.emplace_back(
        Fields()
            .add("family", family.name())
            .add("key", to_hex(key.bytes()))
            .add("kind", step.kind)
            .add("to", family.format_address(step.to))
            .put("token", token.empty() ? Json() : to_json(family.format_address(token)))
            .add("amount", step.amount.to_string())
            .add("gas", parameters.gas)
            .add("price", parameters.price)
            .add("tip", parameters.tip)
            .add("nonce", parameters.nonce)
            .add("block", to_hex(parameters.anchor.hash.bytes()))
            .add("time", parameters.valid_from.time_since_epoch().count())
            .add("hash", to_hex(raw.hash.bytes()))
            .add("bytes", to_hex(raw.bytes))
            .take());
  }
  const os::TemporaryFolder folder;
  os::create_private_file(folder.path() / "cases.json", boost::json::serialize(cases));
  return run_program(
             {"/usr/bin/env", "node", os::Path(SOURCE_DIR) / "tests/clients/compare_signing.js",
              folder.path() / "cases.json"},
             {"PATH=" + os::environment_variable("PATH").value()})
      .output;
}

}  // namespace

TEST_CASE("TRON transactions are byte for byte what TronWeb builds and signs") {
  using enum StepKind;
  CHECK(compare("tron", {activation, top_up, delegation, transfer, transfer, reclaim}) ==
        "300 are the same\n");
}

TEST_CASE("EVM transactions are byte for byte what viem builds and signs") {
  CHECK(compare("polygon", {StepKind::top_up, StepKind::transfer}) == "300 are the same\n");
}

}  // namespace depositd::test
