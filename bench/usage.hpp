#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

#include <sys/types.h>

namespace depositd::bench {

// The CPU time and memory that processes have used, as /proc reports them.

using Seconds = std::chrono::duration<double>;

/// Returns the sum of user and system time.
Seconds cpu_time(pid_t process);
/// Returns the CPU time of the children of `root`, of their children, and so on.
Seconds descendants_cpu_time(pid_t root);

double resident_megabytes(pid_t process);

template <class Work>
Seconds time_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::steady_clock::now() - start;
}

inline double percentile(std::vector<double> values, std::size_t percent) {
  std::ranges::sort(values);
  return values.at((values.size() * percent + 99) / 100 - 1);
}

}  // namespace depositd::bench
