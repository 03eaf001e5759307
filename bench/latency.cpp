#include "bench/latency.hpp"

#include <atomic>
#include <format>
#include <thread>

#include "bench/receiver.hpp"

namespace depositd::bench {

double measure_latency(Environment& environment, std::int64_t deposits, std::int64_t addresses) {
  using namespace std::chrono_literals;
  constexpr std::int64_t transfers_in_block = 200;
  const Receiver receiver(environment.api(), 0ms, {"deposit.detected"});
  std::atomic<Receiver::Instant> shown_at;
  std::vector<double> milliseconds;
  for (std::int64_t count = 1; count <= deposits; ++count) {
    const std::string number =
        std::format(R"("number":"0x{:x}")", environment.chain().head().value + 1);
    environment.node().set_fault(
        [&shown_at, number, is_shown = false](const net::Request& /*request*/,
                                              const net::Response& response) mutable {
          if (is_shown || !response.body.contains(number)) return;
          is_shown = true;
          shown_at = std::chrono::steady_clock::now();
        });
    for (std::int64_t i = 0; i < transfers_in_block; ++i) {
      environment.pay(Environment::address(i == 0 ? count % addresses : -i));
    }
    environment.chain().mine();
    sandbox::wait_for("a webhook", [&] { return receiver.count() == count; });
    milliseconds.push_back(1000 * Seconds(receiver.latest() - shown_at.load()).count());
    std::this_thread::sleep_for(20ms);
  }
  environment.node().set_fault({});
  return percentile(milliseconds, 99);
}

}  // namespace depositd::bench
