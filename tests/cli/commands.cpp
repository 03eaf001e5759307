#include <format>

#include "sandbox/simulated.hpp"
#include "tests/support/site.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

ProgramResult run_with_config(const std::string& command, const std::string& text,
                              Texts environment = {}) {
  const os::TemporaryFolder folder;
  os::create_private_file(folder.path() / "depositd.toml", text);
  return run_program({PROGRAM, command, "--config", folder.path() / "depositd.toml"},
                     std::move(environment));
}

}  // namespace

TEST_CASE_METHOD(Nodes, "check passes good providers, and names each fault of bad providers") {
  const ProgramResult good = run_with_config("check", tables());
  CHECK(good.code == 0);
  CHECK_THAT(good.output, Contains("requests a day"));

  tron_node.set_fault(answer_with("walletsolidity", R"({"Error":"switched off"})", 404));
  const ProgramResult bad =
      run_with_config("check", tables() + chain_table("base", polygon_server.url(), R"(["USDC"])"));
  CHECK(bad.code == 1);
  CHECK_THAT(bad.output, Contains("switched off") && Contains("chain id 137, not 8453"));
}

TEST_CASE_METHOD(Nodes, "init writes a file that check accepts, and overwrites nothing") {
  const os::TemporaryFolder folder;
  const std::string file = folder.path() / "depositd.toml";
  CHECK(run_program({PROGRAM, "init", "polygon", "--config", file}).code == 0);
  CHECK(run_program({PROGRAM, "init", "tron", "--config", file}).code == 1);
  CHECK(
      run_program({PROGRAM, "check", "--config", file}, {"POLYGON_RPC_URL=" + polygon_server.url()})
          .code == 0);
}

TEST_CASE_METHOD(Nodes, "serve exits with the cause if it cannot start") {
  const ProgramResult bad_file = run_with_config("serve", "\ndata_folder = 1");
  CHECK(bad_file.code == 1);
  CHECK_THAT(bad_file.output, Contains("line 2: data_folder: unknown key"));
  CHECK_THAT(run_with_config("serve", tables(), {"DEPOSITD_ADMIN_KEY=short"}).output,
             Contains("at least 16"));
  const ProgramResult taken = run_with_config(
      "serve", std::format("server.listen = \"127.0.0.1:{}\"{}", tron_server.port(), tables()));
  CHECK(taken.code == 1);
  CHECK_THAT(taken.output, Contains("cannot listen"));
}

TEST_CASE_METHOD(
    Site, "serve survives kill -9, refuses a second process on the same data, and stops cleanly") {
  Inbox inbox;
  inbox.subscribe(api());
  const std::string address = address_of("7");
  pay_usdc(address, "1");
  polygon.mine();
  inbox.await("deposit.detected");
  gateway.stop(SIGKILL);
  pay_usdc(address, "2");
  polygon.mine(500);
  gateway.start();
  CHECK(inbox.await("deposit.finalized", 2).size() == 2);

  const ProgramResult twin =
      run_program({PROGRAM, "serve", "--config", gateway.folder() / "depositd.toml"});
  CHECK_THAT(twin.output, Contains("another depositd is using"));
  CHECK(gateway.stop(SIGTERM) == 0);
  CHECK_FALSE(exists(gateway.folder() / "data/postgres/cluster/postmaster.pid"));
}

TEST_CASE("the sandbox credits a deposit, and its printed commands work") {
  const os::TemporaryFolder folder;
  const os::Path log = folder.path() / "log";
  const os::Process process({{PROGRAM, "sandbox", "--port", "0"}, log});
  CHECK_THAT(sandbox::await_log_line(log, "deposit.finalized"),
             Contains("250.5 USDC on polygon for 1 (signature verified)"));
  sandbox::await_log_line(log, "Ctrl-C");

  const std::string output = os::read_file(log, 100'000);
  const std::size_t start = output.find("  # Get");
  const ProgramResult pasted =
      run_program({"/bin/sh", "-ec", output.substr(start, output.find("Never send") - start)});
  CHECK(pasted.code == 0);
  CHECK_THAT(pasted.output, Contains("derivation_index") && Contains("has_more"));
  CHECK_THAT(sandbox::await_log_line(log, "deposit.reverted"), Contains("USDT on tron for 2"));
  CHECK_NOTHROW(sandbox::await_log_line(log, "deposit.finalized  250.5 USDT on tron"));
  CHECK_NOTHROW(sandbox::await_log_line(log, "payment.finalized"));
}

TEST_CASE_METHOD(Nodes, "check says when a provider refuses eth_getLogs") {
  polygon_node.set_fault(
      answer_with("eth_getLogs", R"({"error":{"code":-32601,"message":"disabled"}})"));
  const os::TemporaryFolder folder;
  os::create_private_file(folder.path() / "depositd.toml", tables());
  CHECK_THAT(run_program({PROGRAM, "check", "-c", folder.path() / "depositd.toml"}).output,
             Contains("warning: receipts are read in place of logs"));
}

TEST_CASE("check supports Solana, and reports a node of another network") {
  const Network network = network_of("solana", R"(["USDC", "SOL"])");
  sandbox::Chain chain(sandbox::settings_for(network, {}));
  const auto node = sandbox::simulate(network, chain);
  const net::Server server("127.0.0.1", 0, *node);
  const os::TemporaryFolder folder;
  const auto check = [&](const std::string& name) {
    os::create_private_file(folder.path() / name,
                            chain_table(name, server.url(), R"(["USDC", "SOL"])"));
    return run_program({PROGRAM, "check", "-c", folder.path() / name}).output;
  };
  CHECK_THAT(check("solana"), Contains("ready to serve"));
  CHECK_THAT(check("solana-devnet"), Contains("wrong network"));
}

TEST_CASE_METHOD(Nodes, "check and serve warn that a proxy is not used, and do not show its URL") {
  const std::string proxy = "HTTPS_PROXY=http://user:hunter2@127.0.0.1:1";
  const auto warns = Contains("HTTPS_PROXY is set, but depositd uses no proxy");
  const ProgramResult checked = run_with_config("check", tables(), {proxy});
  CHECK(checked.code == 0);
  CHECK_THAT(checked.output, warns && !Contains("hunter2"));
  CHECK_THAT(sandbox::GatewayProcess(PROGRAM, tables(), {proxy}).log(),
             warns && !Contains("hunter2"));
  CHECK_THAT(run_with_config("check", tables(), {"HTTPS_PROXY="}).output, !Contains("proxy"));
}

}  // namespace depositd::test
