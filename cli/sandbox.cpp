#include <atomic>
#include <print>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "cli/commands.hpp"
#include "cli/gateway.hpp"
#include "cli/playground.hpp"
#include "cli/stop_signal.hpp"
#include "sandbox/api_client.hpp"
#include "sandbox/merchant.hpp"
#include "sandbox/simulated.hpp"

namespace depositd::cli {
namespace {

using sandbox::text_at;

constexpr int max_demo_blocks = 60;

void show_webhook(const Json& event, bool only_deposits) {
  const std::string type = text_at(event, "/type");
  if (type.starts_with("deposit.")) {
    std::println("  webhook {:<18} {} {} on {} for {} (signature verified)", type,
                 text_at(event, "/data/amount"), text_at(event, "/data/asset"),
                 text_at(event, "/data/chain"), text_at(event, "/data/user_id"));
  } else if (!only_deposits) {
    std::println("  webhook {:<18} (signature verified)", type);
  }
}

Json payment_to(sandbox::ApiClient& api, const char* user, const char* chain, const char* asset) {
  const Json address = api.post("/v1/addresses", {{"chain", chain}, {"user_id", user}});
  return {
      {"chain", chain}, {"address", address.at("address")}, {"asset", asset}, {"amount", "250.5"}};
}

Json sample_order(sandbox::ApiClient& api) {
  const JsonArray assets = {{{"chain", "tron"}, {"asset", "USDT"}},
                            {{"chain", "polygon"}, {"asset", "USDC"}}};
  return api.post("/v1/payment-orders",
                  {{"merchant_order_id", "sample"},
                   {"amount", "49.9"},
                   {"accepted_assets", assets},
                   {"expires_at", format_time(wall_clock() + std::chrono::hours(1))}});
}

/// Makes an order in euros, and sends its amount in two parts. Returns the URL of its page.
std::string pay_fiat_order(sandbox::ApiClient& api) {
  const Json order =
      api.post("/v1/payment-orders",
               {{"merchant_order_id", "in-two-parts"},
                {"amount", "46"},
                {"currency", "EUR"},
                {"accepted_assets", JsonArray{JsonObject{{"chain", "tron"}, {"asset", "USDT"}}}},
                {"expires_at", format_time(wall_clock() + std::chrono::hours(1))}});
  for (const char* const part : {"30", "20"}) {
    api.post("/v1/sandbox/pay", {{"chain", "tron"},
                                 {"address", order.at_pointer("/payment_instructions/0/address")},
                                 {"asset", "USDT"},
                                 {"amount", part}});
  }
  return text_at(order, "/checkout_url");
}

void show_commands(const std::string& api_url, const std::string& key, const Json& payment,
                   const Json& order, const std::string& receipt_url) {
  const Json order_payment = {{"chain", "tron"},
                              {"address", order.at_pointer("/payment_instructions/0/address")},
                              {"asset", "USDT"},
                              {"amount", order.at("amount")}};
  std::print(R"(
deposit.finalized was the credit event. Open the console, which has buttons for all that follows:

  {0}/console/#key={1}

Or paste these into another terminal:

  # Get a user's deposit address. The other chains are polygon, bitcoin and solana.
  auth='Authorization: Bearer {1}'
  curl {0}/v1/addresses -H "$auth" --json '{{"chain":"tron","user_id":"2"}}'

  # Pay it.
  curl {0}/v1/sandbox/pay -H "$auth" --json '{2}'

  # Pay it again, and lose that payment in a reorg.
  curl {0}/v1/sandbox/reorg -H "$auth" --json '{2}'

  # Open a checkout page, and pay its order.
  #   {3}
  curl {0}/v1/sandbox/pay -H "$auth" --json '{4}'

  # Pay a withdrawal from the hot wallet.
  curl {0}/v1/payouts -H "$auth" --json '{{"merchant_payout_id":"w-1","chain":"tron","asset":"USDT","amount":"25","to_address":"TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio"}}'

  # List the deposits.
  curl {0}/v1/deposits -H "$auth"

  # Open the receipt of an order of 46 EUR, which was paid in two parts.
  #   {5}

Never send real money to these addresses. Ctrl-C ends the sandbox and removes its data.

)",
             api_url, key, boost::json::serialize(payment), text_at(order, "/checkout_url"),
             boost::json::serialize(order_payment), receipt_url);
}

}  // namespace

int run_sandbox(std::uint16_t port, bool once) {
  catch_stop_signals();
  const os::TemporaryFolder folder;
  const Credentials credentials{"dk_" + to_hex(random_bytes(12)),
                                SecretBox(random_bytes(SecretBox::key_size))};
  Playground playground(folder.path(), port, credentials.master_keys);

  const int demo_credits = once ? 1 : 2;
  std::atomic<int> credits = 0;
  sandbox::Merchant merchant([&](const net::Request& request) {
    const Json event = boost::json::parse(request.body);
    show_webhook(event, /*only_deposits=*/credits < demo_credits);
    if (event.at("data").as_object().contains("credit")) ++credits;
    return net::Response{.body = "ok"};
  });
  const net::Server receiver("127.0.0.1", 0, merchant);

  const Gateway gateway(playground.config(), credentials, &playground);
  sandbox::ApiClient api(gateway.url(), credentials.admin_key);
  merchant.trust(text_at(api.post("/v1/webhook-endpoints", {{"url", receiver.url()}}), "/secret"));
  sandbox::wait_for("the scan to start", [&] { return api.is_caught_up(); });

  const Json first = payment_to(api, "1", "polygon", "USDC");
  std::println("The gateway is at {}, on simulated TRON, Polygon, Bitcoin and Solana nodes.\n",
               gateway.url());
  std::println("User 1 pays 250.5 USDC to their address, {}.", text_at(first, "/address"));
  api.post("/v1/sandbox/pay", first.as_object());
  std::string receipt_url;
  // Both credits come before the user can add a receiver, which would not know of the order.
  for (int blocks = 0; credits < demo_credits; ++blocks) {
    if (blocks == max_demo_blocks) throw std::runtime_error("the deposit was not credited");
    if (blocks == 1 && !once) receipt_url = pay_fiat_order(api);
    playground.tick();
    if (wait_for_stop(Playground::block_time)) return 0;
  }
  if (once) return 0;

  show_commands(gateway.url(), credentials.admin_key, payment_to(api, "2", "tron", "USDT"),
                sample_order(api), receipt_url);
  while (!wait_for_stop(Playground::block_time)) {
    playground.tick();
  }
  return 0;
}

}  // namespace depositd::cli
