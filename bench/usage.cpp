#include "bench/usage.hpp"

#include <format>
#include <fstream>
#include <iterator>
#include <sstream>

#include <unistd.h>

#include "os/files.hpp"

namespace depositd::bench {
namespace {

/// Returns the fields of /proc/PID/stat, starting with the third; see proc(5).
std::vector<std::string> process_facts(const os::Path& folder) {
  std::string line;
  std::getline(std::ifstream(folder / "stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  return {std::istream_iterator<std::string>(fields), {}};
}

/// Returns the sum of the user time at `place` and the system time in the next field.
Seconds time_at(const std::vector<std::string>& facts, std::size_t place) {
  return Seconds((std::stod(facts[place]) + std::stod(facts[place + 1])) /
                 static_cast<double>(sysconf(_SC_CLK_TCK)));
}

}  // namespace

Seconds cpu_time(pid_t process) {
  const auto facts = process_facts(std::format("/proc/{}", process));
  if (facts.empty()) return {};
  return time_at(facts, 11);
}

Seconds descendants_cpu_time(pid_t root) {
  std::vector<pid_t> family = {root};
  Seconds sum{};
  for (std::size_t i = 0; i < family.size(); ++i) {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      const auto facts = process_facts(entry.path());
      if (facts.empty() || entry.is_symlink() || std::stoi(facts[1]) != family[i]) continue;
      family.push_back(std::stoi(entry.path().filename()));
      // Also count the process's children that have exited, such as autovacuum workers.
      sum += time_at(facts, 11) + time_at(facts, 13);
    }
  }
  return sum;
}

double resident_megabytes(pid_t process) {
  return std::stod(process_facts(std::format("/proc/{}", process)).at(21)) *
         static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

}  // namespace depositd::bench
