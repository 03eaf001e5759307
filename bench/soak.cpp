#include <format>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <thread>

#include <boost/json/parse.hpp>

#include "bench/environment.hpp"
#include "bench/measures.hpp"
#include "sandbox/merchant.hpp"

namespace depositd::bench {
namespace {

/// A merchant's books: for each transaction, the ids of the credit events that named it.
class Credits {
public:
  net::Response receive(const net::Request& request) {
    const boost::json::value event = boost::json::parse(request.body);
    const std::scoped_lock lock(mutex_);
    ids_[sandbox::text_at(event, "/data/tx_hash")].insert(sandbox::text_at(event, "/id"));
    return {};
  }

  std::int64_t count() {
    const std::scoped_lock lock(mutex_);
    return std::ssize(ids_);
  }

  /// Checks that each payment on the chain has exactly one credit, and that nothing else is
  /// credited.
  void check(const sandbox::Chain& chain, std::int64_t deposits) {
    expect_count("credited transactions", count(), deposits);
    const std::scoped_lock lock(mutex_);
    for (const auto& block : chain.blocks_with_payments()) {
      for (const sandbox::Payment& payment : block->payments) {
        const std::string hash = "0x" + to_hex(payment.tx_hash.bytes());
        expect_count("credits for " + hash, std::ssize(ids_[hash]), 1);
      }
    }
  }

private:
  std::mutex mutex_;
  std::map<std::string, std::set<std::string>> ids_;
};

}  // namespace

void run_soak(const Options& options, Table& table) {
  constexpr std::int64_t users = 1000;
  Environment environment(options.environment(users));
  Credits credits;
  sandbox::Merchant merchant([&](const net::Request& request) { return credits.receive(request); });
  const net::Server receiver("127.0.0.1", 0, merchant);
  const boost::json::object endpoint = {{"url", receiver.url()},
                                        {"enabled_events", boost::json::array{"credits"}}};
  merchant.trust(
      sandbox::text_at(environment.api().post("/v1/webhook-endpoints", endpoint), "/secret"));

  std::mt19937 random(1);
  const auto pause_randomly = [&] { std::this_thread::sleep_for(Duration(random() % 120)); };
  std::int64_t paid = 0;
  std::vector<double> megabytes;
  for (std::int64_t round = 1; round <= options.kills; ++round) {
    for (; paid < options.deposits * round / options.kills; ++paid) {
      environment.pay(Environment::address(paid % users));
    }
    environment.chain().mine();
    // A reorg drops this payment, so it must never be credited.
    environment.pay(Environment::address(0));
    environment.chain().mine();
    pause_randomly();
    environment.chain().roll_back(1);
    environment.chain().mine(2);
    pause_randomly();
    megabytes.push_back(environment.megabytes());
    environment.crash(/*with_store=*/round % 4 == 0);
  }
  environment.chain().mine(10);
  sandbox::wait_for(
      "the credits",
      [&] {
        return credits.count() >= paid &&
               environment.total("/v1/webhook-deliveries?status=pending&limit=1") == 0;
      },
      std::chrono::minutes(2));
  credits.check(environment.chain(), paid);

  const auto middle = megabytes.begin() + (std::ssize(megabytes) + 1) / 2;
  Table::begin(std::format("soak: {} deposits through {} kills; none missed, none doubled", paid,
                           options.kills));
  table.add("most memory in the first half", *std::max_element(megabytes.begin(), middle), "MB");
  table.add("most memory in the second half", *std::max_element(middle - 1, megabytes.end()), "MB");
}

}  // namespace depositd::bench
