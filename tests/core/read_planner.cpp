#include "core/scan/read_planner.hpp"

#include <algorithm>
#include <random>

#include <catch2/catch.hpp>

namespace depositd::test {
namespace {

using namespace std::chrono_literals;

/// A simple model of a provider. The provider's answer depends only on the read that it is asked
/// for.
struct ModelProvider {
  bool is_down = false;
  /// The provider fails on a read with more blocks than this, and does not say why.
  BlockCount max_blocks = 100;
  BlockHeight traces_from;
  ReadFailure wording = ReadFailure::transient;

  bool can_trace(BlockHeight height) const { return !is_down && height >= traces_from; }
};

ModelProvider random_provider(std::mt19937& random) {
  return {.is_down = random() % 4 == 0,
          .max_blocks = random() % 2 == 0 ? 100 : static_cast<BlockCount>(1 + random() % 6),
          .traces_from = {random() % 2 == 0 ? 0 : static_cast<BlockCount>(random() % 400)},
          .wording = random() % 2 == 0 ? ReadFailure::lasting : ReadFailure::transient};
}

}  // namespace

TEST_CASE("the planner reads each block once, and leaves a gap only after trying every provider") {
  const unsigned seed = GENERATE(range(0U, 300U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  std::vector<ModelProvider> providers(1 + random() % 3);
  std::ranges::generate(providers, [&] { return random_provider(random); });
  providers[random() % providers.size()].is_down = false;

  const BlockHeight last{300};
  ReadPlanner planner(providers.size(), 0, 1);
  ReadPlanner::Instant now(1h);
  std::vector<ReadPlanner::Instant> failed_at(providers.size());
  int failures_in_a_row = 0;
  for (BlockHeight next{1}; next <= last; now += 1s) {
    const std::size_t chosen = planner.choose_provider(now);
    const ReadPlan plan = planner.plan({.blocks = {next, last}});
    REQUIRE(plan.provider == chosen);
    REQUIRE(plan.blocks.first == next);
    REQUIRE((plan.blocks.size() >= 1 && plan.blocks.size() <= 8 && plan.blocks.last <= last));

    const ModelProvider& provider = providers[chosen];
    const bool answers = !provider.is_down && plan.blocks.size() <= provider.max_blocks;
    if (answers && (provider.can_trace(next) || plan.is_last_resort)) {
      if (!provider.can_trace(next)) REQUIRE(now - std::ranges::min(failed_at) <= 70s);
      planner.succeeded(plan, 0);
      next = plan.blocks.last + 1;
      failures_in_a_row = 0;
    } else {
      planner.shrink(plan);
      planner.fail_over(answers ? provider.wording : ReadFailure::transient, now);
      failed_at[chosen] = now;
      REQUIRE(++failures_in_a_row <= (ReadPlanner::max_tries + 1) * std::ssize(providers));
    }
  }
}

TEST_CASE(
    "the audit uses the first read's provider only after the other provider has failed for a "
    "minute") {
  const std::size_t source = GENERATE(0, 1);
  ReadPlanner planner(2, 0, 1);
  const ReadPlanner::Instant start(1h);
  ReadPlanner::Instant now = start;
  for (; planner.choose_provider(now, source) != source; now += 5s) {
    planner.fail_over(ReadFailure::transient, now);
    REQUIRE(now - start < 10min);
  }
  CHECK(now - start == 1min);
  planner.succeeded(planner.plan({.blocks = {{1}, {1}}}), 0);
  CHECK(planner.choose_provider(now + 1s, source) == source);
  CHECK(planner.choose_provider(now + 1min, source) != source);
}

TEST_CASE("a range read covers only settled blocks, and shrinks when it finds many deposits") {
  ReadPlanner planner(1, 0, 8);
  const ReadRequest request{.blocks = {{1}, {5000}}, .range_until = {1500}, .max_range_size = 2000};
  const ReadPlan range_read = planner.plan(request);
  CHECK(range_read.is_range_read);
  CHECK(range_read.blocks == BlockRange{{1}, {1500}});
  planner.succeeded(range_read, 6000);
  CHECK(planner.plan(request).blocks.size() == 150);
  CHECK_FALSE(planner.plan({.blocks = {{1500}, {5000}}, .range_until = {1500}, .max_range_size = 9})
                  .is_range_read);
}

TEST_CASE("ranges hold exactly the blocks that they are made of") {
  std::mt19937 random(GENERATE(range(0U, 50U)));
  std::vector<BlockHeight> heights(random() % 30);
  std::ranges::generate(heights,
                        [&] { return BlockHeight{static_cast<BlockCount>(random() % 40)}; });
  const BlockRange whole{{10}, {30}};
  for (BlockHeight height; height.value < 45; ++height) {
    const auto holds = [&](const BlockRange& range) { return range.holds(height); };
    const bool is_listed = std::ranges::contains(heights, height);
    CHECK(std::ranges::count_if(ranges_of(heights), holds) == (is_listed ? 1 : 0));
    CHECK(std::ranges::count_if(ranges_without(whole, heights), holds) ==
          (whole.holds(height) && !is_listed ? 1 : 0));
  }
}

}  // namespace depositd::test
