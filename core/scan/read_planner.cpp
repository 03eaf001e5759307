#include "core/scan/read_planner.hpp"

#include <algorithm>
#include <ranges>

namespace depositd {

std::size_t ReadPlanner::choose_provider(Instant now, std::optional<std::size_t> avoided) {
  avoided_ = records_.size() > 1 ? avoided : std::nullopt;
  if (last_resort_until_ && now >= *last_resort_until_) {
    last_resort_until_.reset();
    for (ProviderRecord& record : records_) {
      record.failures = std::min(record.failures, max_tries - 1);
    }
  }
  selector_.renew(now);
  const bool is_only_choice =
      selector_.has_failed_over(now) && have_others_failed(selector_.current(), now);
  if (selector_.current() == avoided_ && !is_only_choice) selector_.skip();
  return selector_.current();
}

ReadPlan ReadPlanner::plan(const ReadRequest& request) const {
  const auto [first, last] = request.blocks;
  BlockCount range_size =
      std::min(std::min(last, request.range_until) - first + 1, request.max_range_size);
  if (request.scan_by == ScanBy::blocks) range_size = std::min(range_size, range_limit_);
  const bool is_range_read = range_size > (request.is_round ? 0 : 1);
  const BlockCount size =
      is_range_read ? range_size : std::min({request.blocks.size(), request.max_run, run_.size()});
  return {.provider = selector_.current(),
          .blocks = {first, first + size - 1},
          .scan_by = request.scan_by,
          .is_range_read = is_range_read,
          .is_last_resort = last_resort_until_.has_value()};
}

void ReadPlanner::succeeded(const ReadPlan& plan, std::int64_t matches) {
  const BlockCount size = plan.blocks.size();
  if (!plan.is_range_read) run_.succeeded_at(size);
  range_limit_ =
      matches == 0 ? no_limit : std::max<BlockCount>(size * matches_per_range / matches, 2);

  records_[plan.provider].failing_since.reset();
  if (plan.is_last_resort) return;
  for (ProviderRecord& record : records_) {
    record.failures = 0;
  }
}

void ReadPlanner::shrink(const ReadPlan& plan) {
  // A reader splits a range read into its own requests, and chooses their sizes itself.
  if (!plan.is_range_read) run_.failed_at(plan.blocks.size());
}

void ReadPlanner::fail_over(ReadFailure failure, Instant now) {
  ProviderRecord& record = records_[selector_.current()];
  record.failures =
      failure == ReadFailure::lasting ? max_tries : std::min(record.failures + 1, max_tries);
  record.failing_since = record.failing_since.value_or(now);
  selector_.fail_over(now);

  const auto can_try = [this](std::size_t provider) { return has_tries_left(provider); };
  if (!last_resort_until_ && std::ranges::none_of(std::views::iota(0UZ, records_.size()), can_try))
    last_resort_until_ = now + grace_period;
}

bool ReadPlanner::have_others_failed(std::size_t provider, Instant now) const {
  return std::ranges::all_of(std::views::iota(0UZ, records_.size()), [&](std::size_t other) {
    return other == provider || now - records_[other].failing_since.value_or(now) >= grace_period;
  });
}

bool ReadPlanner::has_tries_left(std::size_t provider) const {
  return provider != avoided_ && records_[provider].failures < max_tries;
}

}  // namespace depositd
