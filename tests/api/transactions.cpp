#include <format>
#include <map>

#include "chains/tron/family.hpp"
#include "tests/support/site.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

TEST_CASE_METHOD(Site, "the API explains why a transaction is or is not a deposit") {
  const std::string name = GENERATE("polygon", "tron");
  sandbox::Chain& chain = name == "tron" ? tron : polygon;
  const Network network = network_of(name, name == "tron" ? R"(["USDT"])" : R"(["USDC"])");
  const Family& family = *network.family;
  const Address token = network.assets[0].contract;
  const Address user = family.parse_address(address_of("7", name.c_str()));
  const auto verdict_of = [&](const sandbox::Payment& payment) {
    return text_at(api().get(std::format("/v1/chains/{}/transactions/{}", name,
                                         to_hex(payment.tx_hash.bytes()))),
                   "/verdict");
  };

  const std::map<std::string, sandbox::Payment> cases = {
      {"recorded", chain.pay({user, units("5"), token})},
      {"dust", chain.pay({user, units("0.001"), token})},
      {"other_token", chain.pay({user, units("5"), address(666)})},
      {"not_our_address", chain.pay({address(1), units("5"), token})},
      {"no_transfer", chain.pay({user, Amount(), token})},
      {"failed", chain.pay({.to = user, .amount = units("5"), .contract = token, .fails = true})},
      {"before_start", chain.pay({address(2), units("5"), token})}};
  settle();
  const JsonObject row = {
      {"chain", name}, {"address", family.format_address(address(2))}, {"user_id", "8"}};
  api().post("/v1/addresses/import", {{"mode", "permanent"}, {"addresses", JsonArray(1, row)}});
  for (const auto& [verdict, payment] : cases) {
    CHECK(verdict_of(payment) == verdict);
  }

  const sandbox::Payment late = chain.pay({user, units("6"), token});
  CHECK(verdict_of(late) == "unknown");
  // Keep the scan from seeing a new head.
  const std::string stale = name == "tron" ? R"({"detail":false})" : R"("latest",false)";
  (name == "tron" ? static_cast<sandbox::Node&>(tron_node) : polygon_node)
      .set_fault(answer_with(stale, "", 502));
  chain.mine();
  CHECK(verdict_of(late) == "not_scanned_yet");
}

}  // namespace depositd::test
