#include "actors/reading.hpp"

#include <algorithm>

#include "async/gather.hpp"

namespace depositd {
namespace {

bool is_linked(const Stretch& stretch) {
  const auto breaks = [](const Header& parent, const Header& child) {
    return child.parent != parent.id.hash;
  };
  return stretch.is_leap ||
         std::ranges::adjacent_find(stretch.headers, breaks) == stretch.headers.end();
}

}  // namespace

BlockCount margin_of(const Network& network) {
  return std::clamp<BlockCount>(std::chrono::seconds(90) / network.block_time, 16, 400);
}

Task<Reading> read_plan(Reader& reader, Watchers& watchers, Plan plan) {
  std::vector<BlockHeight> heights;
  for (BlockHeight height = plan.first; height <= plan.last;) {
    heights.push_back(height);
    height = plan.is_leap && height < plan.last ? plan.last : height + 1;
  }
  Reading reading;
  reading.plan = plan;
  Stretch& stretch = reading.stretch;
  stretch.is_leap = plan.is_leap;
  stretch.final_time = plan.final_time;
  stretch.is_second = plan.is_second;
  const auto fetch = [&](BlockHeight height) { return reader.header(height, plan.way); };
  stretch.headers = co_await gather(heights, fetch);
  if (!is_linked(stretch)) throw unavailable("the blocks from {} do not link", plan.first.value);

  Transfers matches;
  if (plan.way == ScanBy::addresses) {
    matches = co_await watchers.poll(stretch);
  } else {
    const auto all = std::make_shared<const Transfers>(co_await reader.read_blocks(stretch));
    matches = co_await watchers.match(all, &Transfer::to);
    if (plan.is_second) {
      Transfers sent = co_await watchers.match(all, &Transfer::from);
      reading.outflows = co_await finish_matches(reader, std::move(sent));
    }
  }
  reading.matches = co_await finish_matches(reader, std::move(matches));
  co_return reading;
}

Task<Transfers> finish_matches(Reader& reader, Transfers matches) {
  // Forged transfers are dropped before they cost a call, and again if a receipt brought them back.
  std::erase_if(matches, std::not_fn(moves_money));
  matches = co_await reader.complete(std::move(matches));
  std::erase_if(matches, std::not_fn(moves_money));
  number_transfers(matches);
  co_return matches;
}

}  // namespace depositd
