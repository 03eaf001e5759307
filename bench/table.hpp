#pragma once

#include <optional>
#include <string>
#include <vector>

namespace depositd::bench {

struct Target {
  double value = 0;
  bool is_ceiling = false;
};

inline Target at_least(double value) {
  return {value, false};
}
inline Target at_most(double value) {
  return {value, true};
}

/// Prints each figure as it comes, and at the end a chart of those that have a target.
class Table {
public:
  static void begin(std::string_view title);
  void add(std::string name, double value, std::string_view unit,
           std::optional<Target> target = {});
  void print_chart() const;

private:
  /// By name: the figure as a multiple of its target, where more is better.
  std::vector<std::pair<std::string, double>> scores_;
};

}  // namespace depositd::bench
