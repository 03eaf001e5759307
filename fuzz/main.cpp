#include <format>
#include <fstream>

#include "fuzz/targets.hpp"
#include "os/environment.hpp"

namespace depositd::fuzz {

const Config& sample_config() {
  static const Config config = Config::parse(R"(
    chains.ethereum = { providers = [{ url = "http://127.0.0.1:1" }], assets = ["USDC", "ETH"] }
    chains.tron = { providers = [{ url = "http://127.0.0.1:1" }], assets = ["USDT", "TRX"] }
    chains.bitcoin = { providers = [{ url = "http://127.0.0.1:1" }], assets = ["BTC"] }
    chains.solana = { providers = [{ url = "http://127.0.0.1:1" }], assets = ["USDC", "SOL"] }
  )",
                                             "/fuzz.toml");
  return config;
}

namespace {

Target target_named(const std::string& name) {
  if (name == "addresses") return addresses();
  if (name == "amounts") return amounts();
  if (name == "requests") return requests();
  if (name == "transactions") return transactions();
  // A name such as "tron-sender" chooses that chain's sender.
  return replies(sample_config().chain(name.substr(0, name.find('-'))), name.ends_with("-sender"));
}

/// scripts/fuzz sets the variables that name the target and the folder for its seeds.
const Target& chosen_target() {
  static const Target target = [] {
    Target made = target_named(os::environment_variable("FUZZ_TARGET").value());
    const os::Path corpus = os::environment_variable("FUZZ_CORPUS").value();
    for (std::size_t i = 0; i < made.seeds.size(); ++i) {
      std::ofstream(corpus / std::format("seed-{}", i)) << made.seeds[i];
    }
    return made;
  }();
  return target;
}

}  // namespace

}  // namespace depositd::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  depositd::fuzz::chosen_target();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  depositd::fuzz::chosen_target().run({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
