#include "workflows/addresses/derivation.hpp"

#include <format>

#include <catch2/catch.hpp>

#include "sandbox/simulated.hpp"
#include "tests/support/paying.hpp"
#include "workflows/addresses/addresses.hpp"

namespace depositd::test {

TEST_CASE("a gateway without keys gives out the Solana addresses that the sweeper has supplied") {
  Paying keyed(Paying::setup_on("solana"));
  const WalletConfig& wallet = keyed.config().wallets.at(0);
  World keyless(
      {.chain = "solana",
       .assets = R"(["USDC"])",
       .settings =
           "wallets.solana.first_address = 'HAgk14JpMQLgt6rVgv7cBQFJWFto5Dqxi472uT3DKpqk'\n"},
      false);
  CHECK_THROWS_WITH(keyless.address_of("a"), Contains("run `depositd sweeper`"));

  CHECK(supply_addresses(keyless.store(), wallet));
  CHECK(keyless.address_of("a") == wallet.address_at(0));
  CHECK(keyless.address_of("b") == wallet.address_at(3));
  const auto skip = [&](std::uint32_t count) {
    return keyless.store().transact([&](auto& transaction) {
      return skip_addresses(transaction, keyless.config(), keyless.config().wallets.at(0), 0, count,
                            keyless.now());
    });
  };
  CHECK_THROWS_WITH(skip(997), Contains("supplied no further address"));
  CHECK(skip(996) == 1000);
}

TEST_CASE("an imported address of the keystore's own phrase is swept") {
  const std::string chain = GENERATE("tron", "bitcoin", "solana");
  const Network network = network_of(chain, chain == "bitcoin" ? R"(["BTC"])" : R"(["USDT"])");
  const Address treasury = sandbox::sample_address(network, 9);
  Paying world(Paying::setup_on(
      chain, std::format("sweep = {{ to = '{}', auto = true, min_amount.{} = '10' }}",
                         network.family->format_address(treasury), network.assets[0].symbol)));
  const SweepRules& rules = *world.config().chains[0].sweep;
  if (!rules.gas_wallet.empty()) world.pay(rules.gas_wallet, "100", world.coin());
  // The search reaches the second address only because it has found the first.
  const WalletConfig& wallet = world.config().wallets.at(0);
  const std::vector<Address> imported = {wallet.address_at(1700), wallet.address_at(900),
                                         world.sample(5)};
  world.import_pool(AddressMode::permanent, imported);
  for (const Address& address : imported) {
    world.pay(address, "20");
  }
  for (const Sweep& sweep : world.pass_until_swept(3)) {
    CHECK(sweep.status() ==
          (sweep.address == imported[2] ? SweepStatus::skipped : SweepStatus::finalized));
  }
}

}  // namespace depositd::test
