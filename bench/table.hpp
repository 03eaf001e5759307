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

/// Prints each figure as it is added. At the end, prints a chart of the figures that have a target.
class Table {
public:
  static void begin(std::string_view title);
  void add(std::string name, double value, std::string_view unit,
           std::optional<Target> target = {});
  void print_chart() const;

private:
  /// Each figure's name, and its value as a multiple of its target. A higher score is better.
  std::vector<std::pair<std::string, double>> scores_;
};

}  // namespace depositd::bench
