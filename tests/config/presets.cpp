#include <regex>

#include "config/call_rate.hpp"
#include "config/starter.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/scripted_rpc.hpp"

namespace depositd::test {
namespace {

Texts all_presets() {
  const std::string text = os::read_file(os::Path(SOURCE_DIR) / "config/presets.toml", 100'000);
  const std::regex heading(R"(\n\[([\w-]+)\])");
  return {std::sregex_token_iterator(text.begin(), text.end(), heading, 1),
          std::sregex_token_iterator()};
}

/// The chain as `depositd init` writes it, with all its assets.
ChainConfig starter_chain(const std::string& name, bool keeps_qps) {
  std::string text = std::regex_replace(starter_config({name}), std::regex(R"(\$\{\w+\})"),
                                        "https://node.example");
  if (!keeps_qps) text = std::regex_replace(text, std::regex(R"(, qps = \d+)"), "");
  return config_of(text).chain(name);
}

/// Returns the qps for the worst case: finality is requested as often as possible, and no poll
/// saves a call.
double most_needed_qps(const ChainConfig& chain) {
  ScriptedRpc unused;
  return needed_qps(chain, chain.providers.at(0),
                    *chain.family().open_block_reader(chain.network, unused),
                    {.block_time = chain.network.block_time});
}

}  // namespace

TEST_CASE(
    "each preset's default qps, and the qps that init writes, keep up with room to catch up") {
  const Texts names = all_presets();
  REQUIRE(names.size() >= 20);
  for (const std::string& name : names) {
    for (const bool keeps_qps : {false, true}) {
      CAPTURE(name, keeps_qps);
      const ChainConfig chain = starter_chain(name, keeps_qps);
      CHECK(chain.providers.at(0).qps >= 1.5 * most_needed_qps(chain));
    }
  }
}

TEST_CASE("the Base presets have five blocks a second, and confirmations that last ten seconds") {
  const ChainConfig chain = starter_chain(GENERATE("base", "base-sepolia"), false);
  CHECK(chain.network.block_time == 200ms);
  CHECK(chain.rules.confirmations * chain.network.block_time == 10s);
  // That is 2 polls, 2/3 of a call for finality, and 3 + 2.1 calls for each of 5 blocks.
  CHECK(most_needed_qps(chain) == Approx(28.17).margin(0.01));
}

TEST_CASE("a provider's own qps wins over the preset's") {
  CHECK(starter_chain("base", false).providers.at(0).qps == 50);
  CHECK(config_of(chain_table("base", "https://node.example", R"(["ETH"])"))
            .chains.at(0)
            .providers.at(0)
            .qps == 1000);
}

}  // namespace depositd::test
