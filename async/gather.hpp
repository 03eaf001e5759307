#pragma once

#include <deque>
#include <ranges>
#include <vector>

#include "async/task.hpp"

namespace depositd {

/// Runs `start(item)` for each item, at most `width` at a time, and returns the results in order.
/// The first failure cancels the remaining tasks. `items` and `start` must outlive the returned
/// task.
template <class Items, class Start,
          class Step = std::invoke_result_t<const Start&, const std::ranges::range_value_t<Items>&>,
          class Result = decltype(std::declval<Step>().get())>
Task<std::vector<Result>> gather(const Items& items, const Start& start, std::size_t width = 16) {
  std::vector<Result> results;
  std::deque<Step> running;
  auto next = std::ranges::begin(items);
  while (next != std::ranges::end(items) || !running.empty()) {
    for (; next != std::ranges::end(items) && running.size() < width; ++next) {
      running.push_back(start(*next));
    }
    results.push_back(co_await running.front());
    running.pop_front();
  }
  co_return results;
}

}  // namespace depositd
