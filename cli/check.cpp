#include <format>
#include <print>
#include <thread>

#include "actors/provider_link.hpp"
#include "cli/commands.hpp"
#include "codec/input_error.hpp"
#include "config/call_rate.hpp"
#include "config/wallets.hpp"
#include "core/pacing.hpp"
#include "keys/credentials.hpp"
#include "net/client.hpp"
#include "sandbox/simulated.hpp"
#include "store/connection.hpp"

namespace depositd::cli {
namespace {

using namespace std::chrono_literals;

constexpr Duration max_head_age = 10min;

/// Waits for each reply, so every task is done when it is returned.
class BlockingRpc final : public Rpc {
public:
  BlockingRpc(const ProviderConfig& provider, net::Transport& transport)
      : provider_(provider), transport_(transport) {}

  Task<Reply> call(Query query) override {
    std::this_thread::sleep_for(pacer_.delay(std::chrono::steady_clock::now()));
    pacer_.count_call(std::chrono::steady_clock::now());
    co_return to_reply(provider_, transport_.send_and_wait(to_call(provider_, std::move(query))));
  }

private:
  const ProviderConfig& provider_;
  net::Transport& transport_;
  Pacer pacer_{provider_.qps};
};

/// Reads a recent block in the way that the scan will.
void try_reading(const ChainConfig& chain, Reader& reader, BlockHeight height, ScanBy way) {
  Stretch stretch;
  stretch.headers = {reader.header(height, way).get()};
  if (way == ScanBy::blocks) {
    reader.read_blocks(stretch).get();
  } else {
    reader.read_addresses(stretch, {sandbox::sample_address(chain.network, 1)}).get();
  }
}

void check_rate(const ChainConfig& chain, const ProviderConfig& provider, const Reader& reader,
                const Header& head, BlockCount lag) {
  const double needed =
      needed_qps(chain, provider, reader, {chain.network.block_time, lag, head.is_whole});
  std::println("  about {:.0f} requests a day{}", needed * 86'400,
               chain.scan == ScanBy::addresses ? ", and more for each address or shard" : "");
  if (needed > provider.qps) {
    throw unavailable("keeping up takes {:.1f} requests a second, but qps is {}", needed,
                      provider.qps);
  }
  if (provider.daily_limit && needed * 86'400 > static_cast<double>(*provider.daily_limit)) {
    throw unavailable(
        "new blocks and their audit take {:.0f} requests a day, but daily_limit is {}",
        needed * 86'400, *provider.daily_limit);
  }
}

void check_gas(const ChainConfig& chain, Rpc& rpc) {
  const SweepRules& rules = chain.sweep.value();
  const std::unique_ptr<Sender> sender = chain.family().open_sender(chain.network, rules, rpc);
  const Market market = sender->market().get();
  std::println("  the gas wallet {} has {}; the gas price is {}{}",
               chain.family().format_address(rules.gas_wallet),
               rules.in_coin(sender->balance(market, {rules.gas_wallet}).get()),
               Amount(market.price).to_string(rules.price_decimals),
               market.price > rules.max_price ? ", so sweeps would wait" : "");
}

void check_provider(const ChainConfig& chain, const ProviderConfig& provider, net::Client& client) {
  BlockingRpc rpc(provider, client);
  const std::unique_ptr<Reader> reader = chain.family().open(chain.network, rpc);
  const std::vector<std::string> unchecked = reader->verify().get();
  std::println("  the right network{}", unchecked.empty() ? " and decimals" : "");
  for (const std::string& note : unchecked) {
    std::println("  warning: it cannot check {}", note);
  }

  const Header finalized = reader->finalized().get();
  const Header head = reader->newest(chain.head_way()).get();
  const Duration age = std::max<Duration>(wall_clock() - head.time, 0s);
  std::println("  head {}, {} s old; final {} blocks behind", head.id.height.value, age / 1s,
               head.id.height - finalized.id.height);
  // A node may have dropped the state of a final block, and some indexes have only those.
  const bool goes_in_rounds = reader->calls_per_round(1) && chain.scan != ScanBy::blocks;
  const BlockHeight recent =
      goes_in_rounds ? finalized.id.height : std::max(head.id.height - 2, BlockHeight());
  try_reading(chain, *reader, recent,
              goes_in_rounds ? ScanBy::addresses : chain.scan.value_or(ScanBy::blocks));
  if (chain.watches_mempool)
    std::println("  {} transactions in the mempool, each a request while an order is unpaid",
                 reader->pending_transactions().get().size());
  for (const std::string& note : {reader->blind_spot(), reader->detour()}) {
    if (!note.empty()) std::println("  warning: {}", note);
  }
  if (chain.sweep && !chain.sweep->gas_wallet.empty()) check_gas(chain, rpc);
  check_rate(chain, provider, *reader, head, head.id.height - finalized.id.height);
  if (age > std::max(max_head_age, 12 * chain.network.block_time))
    throw unavailable("it lags: its head is {} minutes old", age / 1min);
}

}  // namespace

int check(const os::Path& config_file) {
  Config config = Config::load(config_file);
  int failures = 0;
  const auto attempt = [&](const std::string& subject, const auto& step) {
    std::println("{}", subject);
    try {
      step();
      std::println("  ok");
    } catch (const std::runtime_error& error) {
      ++failures;
      std::println("  FAILED: {}", error.what());
    }
  };

  if (config.keystore) {
    attempt("keystore", [&] {
      const SecretBox secrets = Credentials::existing_master_keys(config.data_dir);
      adopt_keystore(config, Keystore::load(*config.keystore, secrets));
    });
  }
  if (config.store_url) {
    attempt("store",
            [&] { store::Connection(*config.store_url).transact([](store::Transaction&) {}); });
  }
  net::Client client;
  for (const ChainConfig& chain : config.chains) {
    for (const ProviderConfig& provider : chain.providers) {
      attempt(std::format("{}, provider {}", chain.name, provider.name),
              [&] { check_provider(chain, provider, client); });
    }
  }
  if (failures > 0) throw InputError("{} of the checks failed", failures);
  std::println("{} is ready to serve.", config_file.string());
  return 0;
}

}  // namespace depositd::cli
