#include "bench/rig.hpp"

#include <fstream>
#include <iterator>
#include <sstream>

#include <unistd.h>

#include <fmt/core.h>

#include "chains/evm/family.hpp"
#include "chains/token.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"

namespace depositd::bench {
namespace {

constexpr std::int64_t import_size = 100'000;

constexpr std::string_view rig_tables = R"(
[chains.polygon]
providers = [{{ url = "{}", qps = 1000000 }}]
assets = ["USDC"]
scan = "blocks"
poll_every = "20ms"
shards = {}
)";

/// The fields of /proc/PID/stat from the third on; see proc(5).
std::vector<std::string> process_facts(const os::Path& folder) {
  std::string line;
  std::getline(std::ifstream(folder / "stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  return {std::istream_iterator<std::string>(fields), {}};
}

Seconds cpu_time(pid_t process) {
  const auto facts = process_facts(fmt::format("/proc/{}", process));
  if (facts.empty()) return {};
  return Seconds((std::stod(facts[11]) + std::stod(facts[12])) /
                 static_cast<double>(sysconf(_SC_CLK_TCK)));
}

Seconds descendants_cpu_time(pid_t root) {
  std::vector<pid_t> family = {root};
  Seconds sum{};
  for (std::size_t i = 0; i < family.size(); ++i) {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      const auto facts = process_facts(entry.path());
      if (facts.empty() || entry.is_symlink() || std::stoi(facts[1]) != family[i]) continue;
      family.push_back(std::stoi(entry.path().filename()));
      sum += cpu_time(family.back());
    }
  }
  return sum;
}

}  // namespace

Rig::Rig(const os::Path& program, std::size_t shards, std::int64_t addresses,
         std::string_view settings)
    : gateway_(program, std::string(settings) + fmt::format(rig_tables, server_.url(), shards)) {
  for (std::int64_t first = 0; first < addresses; first += import_size) {
    boost::json::array rows;
    for (std::int64_t number = first; number < std::min(addresses, first + import_size); ++number) {
      rows.push_back({{"chain", "polygon"},
                      {"address", "0x" + to_hex(address(number).bytes())},
                      {"user_id", number}});
    }
    api().post("/v1/addresses/import", {{"mode", "permanent"}, {"addresses", std::move(rows)}});
  }
}

Address Rig::address(std::int64_t number) {
  return Address(sha256(big_endian(number, 8)).substr(0, token::address_size));
}

void Rig::pay_usdc(std::int64_t to_number) {
  static const Address usdc =
      evm::family().parse_address("0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359");
  chain_.pay({address(to_number), Amount(250'500'000), usdc});
}

Cost Rig::measure(const std::function<void()>& mine, const std::function<bool()>& is_done) {
  const os::Process& process = gateway_.process();
  process.signal(SIGSTOP);
  mine();
  const Cost before{{}, cpu_time(process.id()), descendants_cpu_time(process.id())};
  const auto start = std::chrono::steady_clock::now();
  process.signal(SIGCONT);
  sandbox::wait_for("the work to be done", is_done, std::chrono::minutes(10));
  return {std::chrono::steady_clock::now() - start, cpu_time(process.id()) - before.gateway_cpu,
          descendants_cpu_time(process.id()) - before.postgres_cpu};
}

void Rig::crash(bool with_store) {
  if (with_store)
    kill(std::stoi(os::read_file(gateway_.folder() / "data/postgres/cluster/postmaster.pid", 4096)),
         SIGKILL);
  gateway_.stop(SIGKILL);
  gateway_.start();
}

std::int64_t Rig::total(const std::string& list) const {
  return api().get(list).at("total").as_int64();
}

double Rig::gateway_megabytes() const {
  const double pages =
      std::stod(process_facts(fmt::format("/proc/{}", gateway_.process().id())).at(21));
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

void expect_count(std::string_view what, std::int64_t found, std::int64_t expected) {
  if (found != expected) {
    throw std::runtime_error(fmt::format("{}: found {}, expected {}", what, found, expected));
  }
}

}  // namespace depositd::bench
