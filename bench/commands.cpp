#include <algorithm>
#include <format>
#include <functional>

#include "bench/measures.hpp"
#include "codec/base64.hpp"
#include "codec/text.hpp"
#include "keys/keystore.hpp"
#include "keys/phrase.hpp"

namespace depositd::bench {
namespace {

using Times = std::vector<std::pair<std::string, Seconds>>;

std::string list_of(std::int64_t first, std::int64_t count) {
  std::string list = "address,user_id\n";
  for (std::int64_t number = first; number < first + count; ++number) {
    list += std::format("0x{},{}\n", to_hex(Environment::address(number).bytes()), number);
  }
  return list;
}

void expect_text(const std::string& output, const std::string& text) {
  if (!contains_any(output, {text}))
    throw std::runtime_error(std::format(R"(expected "{}" in: {})", text, output.substr(0, 500)));
}

/// Times the commands on a store with `size` addresses and `size` deposits. One transfer in ten is
/// a deposit.
Times time_store_commands(const Options& options, std::int64_t size) {
  Environment::Setup setup = options.environment(size);
  setup.settings = "webhooks.polled = true";
  Environment environment(setup);
  const os::Path& folder = environment.gateway().folder();
  const BlockHeight first = environment.chain().head() + 1;
  environment.catch_up(size / 20, 200, 10);

  Times times;
  const auto time = [&](const char* name, const std::function<void()>& work) {
    times.emplace_back(name, time_of(work));
  };
  time("export, through the API", [&] {
    std::string ledger = "deposit_id,amount\n";
    environment.api().for_each("/v1/deposits?", [&](const auto& deposit) {
      ledger += sandbox::text_at(deposit, "/id") + ",250.5\n";
    });
    expect_count("exported deposits", std::ranges::count(ledger, '\n') - 1, size);
    os::create_private_file(folder / "ledger.csv", ledger);
  });
  time("reconcile --ledger",
       [&] { environment.command({"reconcile", "--ledger", folder / "ledger.csv"}); });
  time("reconcile", [&] { expect_text(environment.command({"reconcile"}), "balanced"); });
  time("rescan", [&] {
    expect_text(
        environment.command({"rescan", "polygon", "--from", std::to_string(first.value), "--to",
                             std::to_string(environment.chain().finalized().value)}),
        "Recorded 0");
  });
  time("backup", [&] { environment.command({"backup", folder / "backup"}, /*calls_api=*/false); });
  os::create_private_file(folder / "list.csv", list_of(size, size));
  time("addresses import", [&] {
    expect_text(environment.command(
                    {"addresses", "import", folder / "list.csv", "--mode", "permanent", "--json"}),
                std::to_string(size));
  });
  return times;
}

Seconds time_sweep_plans(const Options& options, std::int64_t size) {
  const os::TemporaryFolder folder;
  const std::string master_key(SecretBox::key_size, 'k');
  os::create_private_file(folder.path() / "keystore.json",
                          Keystore(new_phrase(), SecretBox(master_key)).serialize());
  Environment::Setup setup = options.environment(0);
  setup.chain = "tron";
  setup.assets = R"("USDT")";
  setup.settings = std::format("keystore.path = '{}/keystore.json'", folder.path().string());
  setup.more = std::format("sweep = {{ to = '41{}', min_amount.USDT = '1' }}",
                           to_hex(Environment::address(-1).bytes()));
  setup.environment = {"DEPOSITD_MASTER_KEY=" + to_base64(master_key)};
  Environment environment(setup);
  for (std::int64_t user = 0; user < size; ++user) {
    environment.pay(environment.network().family->parse_address(sandbox::text_at(
        environment.api().post("/v1/addresses", {{"chain", "tron"}, {"user_id", user}}),
        "/address")));
  }
  environment.measure([&] { environment.chain().mine(10); },
                      [&] { return environment.is_final(); });
  return time_of([&] {
    expect_text(environment.command({"sweep", "tron", "--dry-run"}),
                std::format("of {} sweeps", size));
  });
}

}  // namespace

void measure_commands(const Options& options, Table& table) {
  const std::int64_t size = options.scaled(5000);
  const std::int64_t sweeps = options.scaled(100);
  Table::begin(std::format("commands: with {} and {} deposits, or {} and {} sweeps", size,
                           10 * size, sweeps, 10 * sweeps));
  Times small = time_store_commands(options, size);
  Times large = time_store_commands(options, 10 * size);
  small.emplace_back("sweep --dry-run", time_sweep_plans(options, sweeps));
  large.emplace_back("", time_sweep_plans(options, 10 * sweeps));
  for (std::size_t i = 0; i < small.size(); ++i) {
    const auto& [name, time] = small[i];
    table.add(
        std::format("{}: {:.2f} s, then {:.2f} s", name, time.count(), large[i].second.count()),
        large[i].second / time, "times", at_most(10));
  }
}

}  // namespace depositd::bench
