#include <algorithm>
#include <format>
#include <functional>
#include <optional>
#include <print>
#include <thread>

#include "actors/scan/provider_link.hpp"
#include "cli/blocking_rpc.hpp"
#include "cli/check_rates.hpp"
#include "cli/commands.hpp"
#include "cli/proxy.hpp"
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
constexpr BlockCount log_range_size = 16;

template <class... Args>
void warn(std::format_string<Args...> format, Args&&... args) {
  std::println("  warning: {}", std::format(format, std::forward<Args>(args)...));
}

enum class Pass { scan, audit };

/// Reads a block in the same way as the scan or the audit. Returns false if the block was read in
/// full and holds no transfer.
bool try_reading(const ChainConfig& chain, BlockReader& reader, BlockHeight height, ScanBy scan_by,
                 Pass pass) {
  BlockBatch batch{.is_reread = pass == Pass::audit, .is_last_resort = true};
  batch.headers = {reader.header(height, scan_by).get()};
  if (scan_by == ScanBy::blocks) return !reader.read_blocks(batch).get().empty();
  reader.address_index()->read_addresses(batch, {sandbox::sample_address(chain.network, 1)}).get();
  return true;
}

/// Returns the average time between the latest blocks. Returns nothing if those blocks span too
/// little time, as on a new local chain.
std::optional<Duration> measure_block_time(const ChainConfig& chain, BlockReader& reader,
                                           const Header& head) {
  // Block 0 is left out, since its time can be long before the chain began.
  const BlockCount count = std::min(std::max<BlockCount>(10min / chain.network.block_time, 200),
                                    head.id.height.value - 1);
  if (count < 20) return std::nullopt;
  const Duration span =
      head.time - reader.header(head.id.height - count, ScanBy::addresses).get().time;
  if (span < 1min) return std::nullopt;
  return std::max<Duration>(span / count, 1ms);
}

/// Returns the measured block time, or the configured block time if it cannot be measured.
Duration check_block_time(const ChainConfig& chain, BlockReader& reader, const Header& head) {
  const Duration configured = chain.network.block_time;
  std::optional<Duration> measured;
  try {
    measured = measure_block_time(chain, reader, head);
  } catch (const ProviderError& error) {
    warn("the block time cannot be measured, so the configured one is assumed: {}", error.what());
  }
  if (!measured) return configured;

  std::println("  a block every {} ms", *measured / 1ms);
  if (4 * std::max(*measured, configured) > 5 * std::min(*measured, configured)) {
    warn(
        R"(block_time is {} ms, so timers and estimates are off. If the chain keeps this pace, set block_time = "{}ms", and see that confirmations still last long enough)",
        configured / 1ms, *measured / 1ms);
  }
  return *measured;
}

/// Tries the queries about old blocks that the audit, a rescan, reconciliation and the scan after
/// downtime need.
class HistoryCheck {
public:
  /// `lacks_traces` means that the provider cannot trace even a recent block. The caller has
  /// already reported that problem.
  HistoryCheck(const ChainConfig& chain, BlockingRpc& rpc, ScanBy scan_by, bool lacks_traces)
      : chain_(chain), rpc_(rpc), scan_by_(scan_by), is_blind_(lacks_traces) {}

  /// Throws ProviderError if the audit cannot work.
  void try_final_block(BlockHeight height) const {
    try {
      if (!reads_whole(height))
        warn(
            "the provider cannot trace a final block, so the audit will not see coins that a "
            "contract paid. "
            "To have those audited, add a provider that keeps more state");
    } catch (const ProviderError& error) {
      throw unavailable(
          "the provider cannot read the final block {}, so the audit would stop and no order would "
          "expire. "
          "Use a provider or a plan that keeps history. The cause: {}",
          height.value, error.what());
    }
  }

  void try_day_old_block(BlockHeight head, Duration block_time) const {
    const BlockHeight height = std::max(head - 24h / block_time, std::min(head, BlockHeight{1}));
    try {
      if (!reads_whole(height))
        warn(
            "the provider cannot trace a day-old block, so it cannot show the coins that contracts "
            "paid "
            "during downtime. Add an archive node as another provider");
    } catch (const ProviderError& error) {
      warn(
          "the provider cannot read a day-old block, so it cannot serve a rescan, or catch up "
          "after a day "
          "of downtime. Add a provider that keeps history. The cause: {}",
          error.what());
    }
  }

  /// If the provider refuses a range, the reader silently asks for smaller ranges. So only the
  /// number of calls shows the refusal.
  void try_log_range(BlockHeight finalized) const {
    Network logged = chain_.network;
    if (!logged.native_logs) std::erase_if(logged.assets, std::mem_fn(&Asset::is_native));
    const std::unique_ptr<BlockReader> reader = chain_.family().open_block_reader(logged, rpc_);
    if (logged.assets.empty() || reader->limits().max_range_size == 1 ||
        finalized.value < log_range_size)
      return;

    std::string cause;
    try {
      BlockBatch batch;
      batch.is_range_read = true;
      batch.headers = {reader->header(finalized - (log_range_size - 1), ScanBy::blocks).get(),
                       reader->header(finalized, ScanBy::blocks).get()};
      const std::int64_t before = rpc_.call_count();
      reader->read_blocks(batch).get();
      const std::int64_t calls = rpc_.call_count() - before;
      if (calls <= log_range_size) return;
      cause = std::format("{} blocks took {} requests", log_range_size, calls);
    } catch (const ProviderError& error) {
      cause = error.what();
    }
    warn(
        "the provider does not return the logs of a range of blocks, so the audit and catching up "
        "take far "
        "more requests than estimated below. Use a provider or a plan that allows eth_getLogs "
        "for ranges. The cause: {}",
        cause);
  }

  void try_final_balance() const {
    // A Bitcoin node reads all its unspent outputs for one balance, which takes minutes.
    if (chain_.family().traits().has_outputs) return;
    const std::unique_ptr<BlockReader> reader =
        chain_.family().open_block_reader(chain_.network, rpc_);
    const std::vector<Holding> holdings = {
        {sandbox::sample_address(chain_.network, 1), chain_.network.assets.at(0).contract}};
    try {
      const Balance balance =
          chain_.family().open_balance_reader(chain_.network, rpc_)->balances(holdings).get().at(0);
      if (balance.low > reader->finalized().get().id.height)
        warn(
            "the provider has no balances at a final block, so reconciliation reads them at the "
            "head and "
            "waits until that block is final. A provider that keeps more state avoids the wait");
    } catch (const ProviderError& error) {
      warn(
          "the provider gives no balance at a final block, so reconciliation cannot use it. Add a "
          "provider "
          "that gives balances. The cause: {}",
          error.what());
    }
  }

private:
  /// Returns false if the provider shows less of this block than of a recent block. Each block gets
  /// a new reader, because a reader remembers what its provider lacks.
  bool reads_whole(BlockHeight height) const {
    const std::unique_ptr<BlockReader> reader =
        chain_.family().open_block_reader(chain_.network, rpc_);
    try_reading(chain_, *reader, height, scan_by_, Pass::audit);
    return is_blind_ || reader->coverage_warning().empty();
  }

  const ChainConfig& chain_;
  BlockingRpc& rpc_;
  ScanBy scan_by_;
  bool is_blind_;
};

void check_rate(const ChainConfig& chain, const ProviderConfig& provider, double needed) {
  std::println("  about {:.0f} requests a day{}", needed * 86'400,
               chain.scan == ScanBy::addresses ? ", and more for each address or shard" : "");
  if (needed > provider.qps) {
    throw unavailable("keeping up takes {:.1f} requests a second, but qps is {}; raise qps", needed,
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
  const FeeMarket fee_market = sender->fee_market().get();
  std::println("  the gas wallet {} has {}; the gas price is {}{}",
               chain.family().format_address(rules.gas_wallet),
               rules.in_coin(sender->balance(fee_market, {rules.gas_wallet}).get()),
               Amount(fee_market.price).to_string(rules.price_decimals),
               fee_market.price > rules.max_price ? ", so sweeps would wait" : "");
}

void check_provider(const ChainConfig& chain, const ProviderConfig& provider, net::Client& client) {
  BlockingRpc rpc(provider, client);
  const std::unique_ptr<BlockReader> reader = chain.family().open_block_reader(chain.network, rpc);
  const std::vector<std::string> unchecked = reader->verify().get();
  std::println("  the right network{}", unchecked.empty() ? " and decimals" : "");
  for (const std::string& note : unchecked) {
    warn("the provider cannot check {}", note);
  }

  const Header finalized = reader->finalized().get();
  const Header head = reader->newest(chain.head_scan_by()).get();
  const Duration age = std::max<Duration>(wall_clock() - head.time, 0s);
  std::println("  head {}, {} s old; final {} blocks behind", head.id.height.value, age / 1s,
               head.id.height - finalized.id.height);
  // A scan by blocks is tried on a recent block, because a node may have dropped the state of a
  // final block. A scan by addresses is tried on a final block, because some indexes hold only
  // final blocks.
  const bool scans_by_addresses = calls_per_round(*reader, 1) && chain.scan != ScanBy::blocks;
  const BlockHeight recent =
      scans_by_addresses ? finalized.id.height : std::max(head.id.height - 2, BlockHeight());
  const ScanBy scan_by =
      scans_by_addresses ? ScanBy::addresses : chain.scan.value_or(ScanBy::blocks);
  // An empty block needs no trace, so it cannot show whether the provider lacks traces.
  for (BlockCount back = 0; back <= std::min<BlockCount>(recent.value, 10); ++back) {
    const bool has_transfers = try_reading(chain, *reader, recent - back, scan_by, Pass::scan);
    if (has_transfers || !reader->coverage_warning().empty() || !chain.network.watches_native())
      break;
  }
  if (chain.watches_mempool)
    std::println("  {} transactions in the mempool, each a request while an order is unpaid",
                 chain.family().open_mempool_reader(rpc)->pending_transactions().get().size());
  if (const std::string unseen = reader->coverage_warning(); !unseen.empty())
    warn(
        "{}, and each block becomes a gap. Enable one of those methods, or add a provider that "
        "offers one",
        unseen);
  if (const std::string fallback_note = reader->fallback_note(); !fallback_note.empty())
    warn("{}", fallback_note);

  const Duration block_time = check_block_time(chain, *reader, head);
  const HistoryCheck history(chain, rpc, scan_by, !reader->coverage_warning().empty());
  history.try_final_block(finalized.id.height);
  history.try_day_old_block(head.id.height, block_time);
  history.try_log_range(finalized.id.height);
  history.try_final_balance();

  if (chain.sweep && !chain.sweep->gas_wallet.empty()) check_gas(chain, rpc);
  const ChainPace pace{block_time, head.id.height - finalized.id.height, head.has_block_detail};
  check_rate(chain, provider, needed_qps(chain, provider, *reader, pace));
  if (age > std::max(max_head_age, 12 * chain.network.block_time))
    throw unavailable("it lags: its head is {} minutes old", age / 1min);
}

}  // namespace

int check(const os::Path& config_file) {
  Config config = Config::load(config_file);
  if (const auto warning = proxy_warning()) std::println("warning: {}", *warning);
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
    attempt("store", [&] {
      store::require_own_sessions(*config.store_url);
      store::Connection(*config.store_url).transact([](store::Transaction&) {});
    });
  }
  net::Client client;
  for (const ChainConfig& chain : config.chains) {
    for (const ProviderConfig& provider : chain.providers) {
      attempt(std::format("{}, provider {}", chain.name, provider.name),
              [&] { check_provider(chain, provider, client); });
    }
  }
  for (const rates::Source& source : config.rates.sources) {
    attempt("rate source " + source.name(), [&] { check_rate_source(config, source, client); });
  }
  if (!config.rates.sources.empty() || !config.rates.currency.empty())
    attempt("rates", [&] { print_rates(config); });
  if (failures > 0) throw InputError("{} of the checks failed", failures);
  std::println("{} is ready to serve.", config_file.string());
  return 0;
}

}  // namespace depositd::cli
