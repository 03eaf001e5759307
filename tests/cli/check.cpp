#include <algorithm>
#include <format>

#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

/// BNB Chain with 300 blocks that are one second apart. Each block has a payment, and block 296 is
/// final.
struct CheckedChain {
  CheckedChain() {
    for (int i = 0; i < 300; ++i) {
      chain.pay({.to = address(1), .amount = Amount(1)});
      chain.mine();
    }
  }

  /// Makes the node return this error for each request that contains all the phrases.
  void refuse(const Texts& phrases, const std::string& message) {
    node.set_fault([phrases, message](const net::Request& request, net::Response& response) {
      const auto is_asked = [&](const std::string& one) { return request.body.contains(one); };
      if (std::ranges::all_of(phrases, is_asked))
        response.body = std::format(R"({{"error":{{"code":-32000,"message":"{}"}}}})", message);
    });
  }

  ProgramResult check(std::string_view block_time = "1s", int qps = 1000) const {
    const os::TemporaryFolder folder;
    os::create_private_file(folder.path() / "depositd.toml",
                            std::format(R"([chains.bsc]
providers = [{{ url = "{}", qps = {} }}]
assets = ["USDT", "BNB"]
block_time = "{}")",
                                        server.url(), qps, block_time));
    return run_program({PROGRAM, "check", "-c", folder.path() / "depositd.toml"});
  }

  sandbox::Chain chain{
      {.head = {0}, .head_time = std::chrono::floor<std::chrono::seconds>(wall_clock()) - 300s}};
  sandbox::EvmNode node{chain, {.chain_id = 56, .native_logs = false, .decimals = 18}};
  net::Server server{"127.0.0.1", 0, node};
};

}  // namespace

TEST_CASE_METHOD(CheckedChain, "check has no warning for a provider that keeps history") {
  const ProgramResult ended = check();
  CHECK(ended.code == 0);
  CHECK_THAT(ended.output, Contains("a block every 1000 ms") && !Contains("warning"));
}

TEST_CASE_METHOD(CheckedChain,
                 "check compares qps with the needs of the block time that it measures") {
  const ProgramResult roomy = check("12s");
  CHECK(roomy.code == 0);
  CHECK_THAT(roomy.output, Contains("warning: block_time is 12000 ms") &&
                               Contains(R"(set block_time = "1000ms")"));

  // A block every 12 s would take less than one request a second.
  const ProgramResult tight = check("12s", 5);
  CHECK(tight.code == 1);
  CHECK_THAT(tight.output, Contains("keeping up takes 5.2 requests a second, but qps is 5"));
}

TEST_CASE_METHOD(CheckedChain, "check fails a provider that cannot read a final block") {
  refuse({R"("0x128")"}, "unknown block");
  const ProgramResult ended = check();
  CHECK(ended.code == 1);
  CHECK_THAT(ended.output, Contains("FAILED: the provider cannot read the final block 296") &&
                               Contains("unknown block"));
}

TEST_CASE_METHOD(
    CheckedChain,
    "check warns about each kind of history that a provider lacks, and still passes the provider") {
  // A simulated block's hash begins with its height, and 0x128 is 296.
  const auto [phrases, error, warning] = GENERATE(table<Texts, std::string, std::string>({
      {Texts{"debug_trace", "0x0000000000000128"}, "historical state is not available",
       "the provider cannot trace a final block"},
      {Texts{"debug_trace", "0x0000000000000001"}, "historical state is not available",
       "the provider cannot trace a day-old block"},
      {Texts{"eth_getBlockByNumber", R"("0x1")"}, "pruned history unavailable",
       "the provider cannot read a day-old block"},
      {Texts{"eth_getBlockByNumber", R"("0x1")"}, "pruned history unavailable",
       "the block time cannot be measured"},
      {Texts{"fromBlock"}, "block range too large",
       "the provider does not return the logs of a range"},
      {Texts{"fromBlock"}, "internal error", "the provider does not return the logs of a range"},
      {Texts{"eth_call", R"("0x128")"}, "missing trie node",
       "the provider has no balances at a final block"},
      {Texts{"eth_call", std::string(token::balance_selector)}, "internal error",
       "the provider gives no balance at a final block"},
  }));
  refuse(phrases, error);
  const ProgramResult ended = check();
  CHECK(ended.code == 0);
  CHECK_THAT(ended.output, Contains("warning: " + warning));
}

}  // namespace depositd::test
