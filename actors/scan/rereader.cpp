#include "actors/scan/rereader.hpp"

#include <algorithm>

namespace depositd {

BlockReader& Rereader::choose_provider(ReadPlanner::Instant now,
                                       std::optional<std::size_t> avoided) {
  provider_ = planner_.choose_provider(now, avoided);
  return readers_.at(provider_);
}

Task<ReadResult> Rereader::read(Request request) {
  BlockReader& reader = readers_.at(provider_);
  const Header finalized = co_await reader.finalized();
  BlockRange& blocks = request.blocks;
  if (finalized.id.height < blocks.first)
    throw unavailable("it does not call block {} final", blocks.first.value);
  blocks.last = std::min(blocks.last, finalized.id.height);

  const BlockHeight settled = request.is_round ? blocks.last : request.settled;
  Plan plan{planner_.plan({.blocks = blocks,
                           .scan_by = request.scan_by,
                           .range_until = settled,
                           .max_range_size = max_range_size(reader, request.scan_by),
                           .max_run = reader.limits().final_batch_size,
                           .is_round = request.is_round}),
            settled, finalized.time, /*is_reread=*/true};
  plan.is_last_resort = plan.is_last_resort || request.is_last_resort;
  try {
    ReadResult read_result = co_await read_plan(readers_, watched_, plan);
    planner_.succeeded(plan, read_result.match_count());
    co_return read_result;
  } catch (const ProviderError&) {
    planner_.shrink(plan);
    throw;
  }
}

std::string Rereader::fail_over(const ProviderError& error, ReadPlanner::Instant now) {
  planner_.fail_over(failure_of(error), now);
  return readers_.describe_error(provider_, error.what());
}

ChainFindings findings_of(ReadResult& read_result) {
  return {.contents = std::move(read_result.matches), .outflows = std::move(read_result.outflows)};
}

}  // namespace depositd
