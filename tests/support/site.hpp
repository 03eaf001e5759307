#pragma once

#include <mutex>

#include "events/json.hpp"
#include "sandbox/evm_node.hpp"
#include "sandbox/gateway_process.hpp"
#include "sandbox/merchant.hpp"
#include "sandbox/tron_node.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

using sandbox::text_at;
using sandbox::wait_for;

/// A merchant's webhook receiver on loopback, which keeps the events that it has accepted.
class Inbox {
public:
  /// Registers the inbox as a webhook endpoint, and returns the new endpoint.
  Json subscribe(sandbox::ApiClient& api, JsonObject fields = {});

  sandbox::Merchant& merchant() { return merchant_; }
  void answer_with(int status);
  void answer_with(const char* body);

  /// Waits for `count` distinct events of the type, and returns their data.
  std::vector<Json> await(std::string_view type, std::size_t count = 1);
  std::vector<Json> events(std::string_view type);

private:
  net::Response receive(const net::Request& request);

  std::mutex mutex_;
  net::Response reply_;
  std::map<std::string, Json> events_;
  sandbox::Merchant merchant_{[this](const net::Request& request) { return receive(request); }};
  net::Server server_{"127.0.0.1", 0, merchant_};
};

/// Simulated Polygon, TRON and BNB Chain nodes on loopback.
struct Nodes {
  std::string tables() const;

  sandbox::Chain polygon{{}};
  sandbox::Chain tron{{}};
  sandbox::Chain bsc{{}};
  sandbox::EvmNode polygon_node{polygon, {}};
  sandbox::TronNode tron_node{tron};
  sandbox::EvmNode bsc_node{bsc, {.chain_id = 56, .native_logs = false, .decimals = 18}};
  net::Server polygon_server{"127.0.0.1", 0, polygon_node};
  net::Server tron_server{"127.0.0.1", 0, tron_node};
  net::Server bsc_server{"127.0.0.1", 0, bsc_node};
};

/// The real program, connected to the simulated nodes.
struct Site : Nodes {
  /// `settings` is TOML with dotted keys.
  explicit Site(const std::string& settings = wallets);

  sandbox::ApiClient& api() const { return gateway.api(); }
  std::string address_of(const char* user, const char* chain = "polygon") const;
  void pay_usdc(std::string_view to, std::string_view amount);
  void pay_usdt(const std::string& chain, std::string_view to, std::string_view amount);
  /// Returns the body of an order for USDC on Polygon. `fields` adds or replaces fields.
  static JsonObject order_body(const char* amount, const JsonObject& fields = {});
  Json order(const char* amount, const JsonObject& fields = {}) const;
  /// Mines the payments, and makes them final.
  void settle();

  /// Runs a command against the gateway, and returns the output.
  std::string command(Texts arguments) const;
  /// Creates a file in the gateway's folder, and returns the file's full path.
  std::string write_file(const std::string& name, const std::string& text) const;

  /// Sends a request that must fail, and returns the reply's status, code and detail.
  std::string refusal(std::string method, std::string target, std::string body = "",
                      net::Headers headers = {}) const;

  sandbox::GatewayProcess gateway;
};

struct ProgramResult {
  int code = 0;
  std::string output;
};

/// Runs a program until it exits.
ProgramResult run_program(Texts arguments, Texts environment = {});

}  // namespace depositd::test
