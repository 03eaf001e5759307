#include "bench/table.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <print>

namespace depositd::bench {
namespace {

std::string rounded(double value) {
  return std::format("{:.{}f}", value, value < 100 ? 2 : 0);
}

}  // namespace

void Table::begin(std::string_view title) {
  std::println("\n{}", title);
}

void Table::add(std::string name, double value, std::string_view unit,
                std::optional<Target> target) {
  std::print("  {:<58} {:>9} {:<12}", name, rounded(value), unit);
  if (target) {
    const double score =
        target->is_ceiling ? target->value / std::max(value, 1e-9) : value / target->value;
    std::print(" {} {} {}", target->is_ceiling ? "<=" : ">=", rounded(target->value),
               score < 1 ? "MISSED" : "met");
    scores_.emplace_back(std::move(name), score);
  }
  std::println("");
  std::fflush(stdout);
}

void Table::print_chart() const {
  constexpr std::size_t per_target = 16;
  if (!scores_.empty()) begin("Against the targets, which are at the |");
  for (const auto& [name, score] : scores_) {
    std::string bar(std::lround(std::min(score, 2.0) * per_target), '#');
    bar.resize(2 * per_target, ' ');
    std::println("  {:<58} {} {:.2f}x", name, bar.insert(per_target, 1, '|'),
                 std::min(score, 999.0));
  }
}

}  // namespace depositd::bench
