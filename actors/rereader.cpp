#include "actors/rereader.hpp"

#include <algorithm>

namespace depositd {

Reader& Rereader::choose_provider(ReadPlanner::Instant now, std::optional<std::size_t> avoided) {
  provider_ = planner_.choose_provider(now, avoided);
  return readers_.at(provider_);
}

Task<Reading> Rereader::read(Request request) {
  Reader& reader = readers_.at(provider_);
  const Header finalized = co_await reader.finalized();
  BlockRange& blocks = request.blocks;
  if (finalized.id.height < blocks.first)
    throw unavailable("it does not call block {} final", blocks.first.value);
  blocks.last = std::min(blocks.last, finalized.id.height);

  const BlockHeight settled = request.is_round ? blocks.last : request.settled;
  Plan plan{planner_.plan({.blocks = blocks,
                           .way = request.way,
                           .leap_until = settled,
                           .max_leap = max_range_size(reader, request.way),
                           .max_run = reader.limits().run_size,
                           .is_round = request.is_round}),
            settled, finalized.time, /*is_second=*/true};
  plan.is_last_resort = plan.is_last_resort || request.is_last_resort;
  try {
    Reading reading = co_await read_plan(readers_, watchers_, plan);
    planner_.succeeded(plan, reading.match_count());
    co_return reading;
  } catch (const ProviderError&) {
    planner_.shrink(plan);
    throw;
  }
}

std::string Rereader::fail_over(const ProviderError& error, ReadPlanner::Instant now) {
  planner_.fail_over(failure_of(error), now);
  return readers_.blame(provider_, error.what());
}

Findings findings_of(Reading& reading) {
  return {.contents = std::move(reading.matches), .outflows = std::move(reading.outflows)};
}

}  // namespace depositd
