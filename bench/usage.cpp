#include "bench/usage.hpp"

#include <fstream>
#include <iterator>
#include <sstream>

#include <unistd.h>

#include <fmt/format.h>

#include "os/files.hpp"

namespace depositd::bench {
namespace {

/// The fields of /proc/PID/stat from the third on; see proc(5).
std::vector<std::string> process_facts(const os::Path& folder) {
  std::string line;
  std::getline(std::ifstream(folder / "stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  return {std::istream_iterator<std::string>(fields), {}};
}

}  // namespace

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

double resident_megabytes(pid_t process) {
  return std::stod(process_facts(fmt::format("/proc/{}", process)).at(21)) *
         static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

}  // namespace depositd::bench
