#include <algorithm>
#include <format>
#include <functional>
#include <map>
#include <memory>

#include <simdjson.h>

#include "bench/measures.hpp"
#include "sandbox/simulated.hpp"

namespace depositd::bench {
namespace {

/// An Rpc that answers at once. A repeated query gets a copy of the cached reply.
class Replay final : public Rpc {
public:
  explicit Replay(const sandbox::Node& node) : node_(node) {}

  Task<Reply> call(Query query) override {
    const auto [entry, is_new] = replies_.try_emplace(query.path + query.body);
    if (is_new)
      entry->second =
          node_.answer({"POST", query.path.empty() ? "/" : query.path, {}, query.body}).body;
    co_return Reply{200, copy_of(entry->second)};
  }

  /// Returns the number of bytes that were parsed.
  std::size_t parse_all(simdjson::dom::parser& parser) const {
    std::size_t bytes = 0;
    for (const auto& [query, reply] : replies_) {
      const std::string body = copy_of(reply);
      expect_count("simdjson's error", parser.parse(body).error(), simdjson::SUCCESS);
      bytes += body.size();
    }
    return bytes;
  }

private:
  /// The copy has room for simdjson's padding, like a reply from the HTTP client.
  static std::string copy_of(const std::string& text) {
    std::string copy;
    copy.reserve(text.size() + simdjson::SIMDJSON_PADDING);
    return std::move(copy.append(text));
  }

  const sandbox::Node& node_;
  std::map<std::string, std::string> replies_;
};

Seconds best_time(const Options& options, const std::function<void()>& work) {
  Seconds best = Seconds::max();
  for (std::int64_t turn = 0; turn <= options.scaled(50); ++turn) {
    best = std::min(best, time_of(work));
  }
  return best;
}

void measure_family(const Options& options, Table& table, const std::string& name,
                    const std::string& assets) {
  constexpr int block_size = 400;
  const Network network = network_of(name, assets);
  sandbox::Chain chain(sandbox::settings_for(network, {}));
  for (int number = 0; number < block_size; ++number) {
    chain.pay({sandbox::sample_address(network, number), Amount(250'500'000),
               network.assets[number % network.assets.size()].contract,
               sandbox::sample_address(network, -1 - number)});
  }
  chain.mine();
  const BlockHeight height = chain.head();
  chain.finalize();
  const std::unique_ptr<sandbox::Node> node = sandbox::simulate(network, chain);
  Replay replay(*node);
  const std::unique_ptr<BlockReader> reader = network.family->open_block_reader(network, replay);

  const Seconds own = best_time(options, [&] {
    BlockBatch batch;
    batch.headers = {reader->header(height, ScanBy::blocks).get()};
    expect_count("transfers",
                 std::ranges::count(reader->read_blocks(batch).get().transfers, Amount(250'500'000),
                                    &Transfer::amount),
                 block_size);
  });
  simdjson::dom::parser parser;
  std::size_t bytes = 0;
  const Seconds bare = best_time(options, [&] { bytes = replay.parse_all(parser); });
  table.add(std::format("{}: {:.0f} MB a second, against simdjson", name,
                        static_cast<double>(bytes) / 1e6 / own.count()),
            bare / own, "times", at_least(1.0 / 3));
}

}  // namespace

void measure_decoders(const Options& options, Table& table) {
  Table::begin("decoders: one simulated block of 400 transfers, within this process");
  measure_family(options, table, "tron", R"("USDT", "TRX")");
  measure_family(options, table, "bitcoin", R"("BTC")");
  measure_family(options, table, "solana", R"("USDC", "SOL")");
  measure_family(options, table, "ethereum", R"("USDC", "ETH")");
}

}  // namespace depositd::bench
