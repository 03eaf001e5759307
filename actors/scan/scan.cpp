#include "actors/scan/scan.hpp"

#include <algorithm>
#include <deque>
#include <format>

#include "chains/search.hpp"
#include "core/operations/deadline.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_reads_ahead = 4;

/// An address index may answer from a different fork than the one that the headers came from.
bool is_on_branch(const Transfer& transfer, const HeaderChain& header_chain,
                  const BlockBatch& batch) {
  const auto differs = [&](const Header& header) {
    return header.id.height == transfer.block.height && header.id != transfer.block;
  };
  return !header_chain.contradicts(transfer.block) && std::ranges::none_of(batch.headers, differs);
}

}  // namespace

Scan::Scan(const ChainConfig& config, std::optional<ScanBy> scan_by, const store::Cursor& cursor,
           BlockReaders& readers, WatchedAddresses& watched, Sink& sink)
    : config_(config),
      scan_by_(scan_by),
      readers_(readers),
      watched_(watched),
      sink_(sink),
      created_at_(cursor.created_at),
      start_block_(cursor.restart_at ? cursor.restart_at : config.start_block),
      emitted_(cursor.position),
      is_just_restored_(cursor.is_just_restored) {
  if (!cursor.header_chain.empty())
    tracker_.emplace(HeaderChain(cursor.header_chain), cursor.position, config.safe_gap);
}

void Scan::see(const Header& head, const std::optional<Header>& finalized, Time now) {
  head_ = head;
  finalized_ = finalized;
  now_ = now;
  if (!tracker_) return;
  tracker_->see_head(head.id);
  if (finalized) tracker_->see_final(finalized->id);
}

Task<> Scan::catch_up(ReadPlanner::Instant now) {
  provider_ = planner_.choose_provider(now);
  if (!head_) co_return;
  if (!tracker_) co_await start();
  co_await choose_scan_by();
  while (true) {
    if (const auto suspected = tracker_->take_suspected_fork()) {
      co_await resolve_fork(*suspected);
    } else if (tracker_->header_chain().tip().height < target()) {
      co_await read_ahead();
    } else if (tracker_->position() != emitted_ || is_just_restored_) {
      co_await emit(ScanProgress());
    } else {
      co_return;
    }
  }
}

std::size_t Scan::fail_over(ReadFailure failure, ReadPlanner::Instant now) {
  planner_.fail_over(failure, now);
  return provider_;
}

Task<> Scan::choose_scan_by() {
  round_time_.reset();
  if (!address_count_ || scan_by_ == ScanBy::blocks || !calls_per_round(reader(), 0)) co_return;
  address_count_ = co_await watched_.count_addresses();
  round_time_ = round_time(reader(), config_.network, scan_by_, *address_count_);
}

BlockHeight Scan::target() const {
  const BlockHeight last = head_->id.height - config_.safe_gap;
  if (!round_time_) return last;
  const bool is_due = finalized_ && has_passed(round_began_, *round_time_, now_);
  return is_due ? std::min(last, finalized_->id.height) : BlockHeight{-1};
}

BlockCount Scan::planned_lag() const {
  if (!round_time_ || !finalized_) return 0;
  return head_->id.height - finalized_->id.height +
         (*round_time_ + 3 * config_.poll_every) / config_.network.block_time;
}

BlockHeight Scan::settled() const {
  return finalized_
             ? std::min(finalized_->id.height, head_->id.height - max_node_lag(config_.network))
             : BlockHeight{-1};
}

ReadRequest Scan::request_from(BlockHeight first) const {
  ReadRequest request{
      .blocks = {first, target()},
      .scan_by = round_time_ ? ScanBy::addresses : scan_by_.value_or(ScanBy::blocks),
      .range_until = round_time_ ? target() : std::min(settled(), provider_finalized_),
      .is_round = round_time_.has_value()};
  request.max_range_size = max_range_size(reader(), request.scan_by);
  const AddressIndex* const index = reader().address_index();
  if (round_time_ || scan_by_ || !address_count_ || index == nullptr) return request;

  const BlockCount settled_blocks = std::min(request.range_until, target()) - first + 1;
  if (const BlockCount size = index->cheaper_by_address(settled_blocks, *address_count_);
      size > 1) {
    request.scan_by = ScanBy::addresses;
    request.max_range_size = std::min(size, index->max_range_size());
  }
  return request;
}

Plan Scan::plan_from(BlockHeight first) const {
  const ReadRequest request = request_from(first);
  const ReadPlan plan = planner_.plan(request);
  return {plan, request.is_round ? plan.blocks.last : request.range_until};
}

/// Chooses the first block to scan. Addresses are given out from the moment that the chain is
/// configured. So if the providers were unreachable at first, the scan starts at a block from that
/// earlier time.
Task<> Scan::start() {
  const std::optional<Header> finalized = finalized_;
  BlockHeight first = start_block_.value_or(head_->id.height);
  const Duration age = now_ - created_at_;
  if (!start_block_ && age >= std::max<Duration>(1s, config_.network.block_time)) {
    first = co_await find_older(reader(), *head_, age, config_.network.block_time);
  }
  const Header base =
      co_await reader().header(std::max(first - 1, BlockHeight()), ScanBy::addresses);
  const BlockHeight beneath = std::max(base.id.height - 1, BlockHeight());
  const ScanPosition position{head_->id.height, base.id.height,
                              finalized ? std::min(finalized->id.height, beneath) : BlockHeight()};
  tracker_.emplace(HeaderChain({base.id}), position, config_.safe_gap);
  ScanProgress progress;
  progress.blocks = {base.id};
  co_await emit(std::move(progress));
}

/// Asks the current provider for its own final block. Returns false if asking again would not help,
/// because the provider lags or the scan reads in rounds.
Task<bool> Scan::refresh_provider_finality(BlockHeight next) {
  provider_finalized_ = {-1};
  if (round_time_ || next > settled()) co_return !round_time_;
  const Header finalized = co_await reader().finalized();
  provider_finalized_ = finalized.id.height;
  if (!scan_by_ && address_count_) address_count_ = co_await watched_.count_addresses();
  co_return provider_finalized_ >= next;
}

/// Puts the known head into the plan, which saves a call. The head is not used after a failure,
/// because it may be stale or from another provider's fork. The head is not used for a settled
/// block either, because the head was fetched before that block settled, and may be from an
/// abandoned fork.
Plan Scan::with_head(Plan plan) const {
  const bool is_fresh = !is_read_unconfirmed_ && plan.blocks.last == head_->id.height &&
                        plan.blocks.last > plan.settled;
  if (is_fresh && !plan.is_range_read && head_->has_block_detail) plan.known = head_;
  return plan;
}

/// Keeps several reads running, and accepts their results in order. Stops at the first result that
/// does not link to the header chain.
Task<> Scan::read_ahead() {
  BlockHeight next = tracker_->header_chain().tip().height + 1;
  const bool may_check_again = co_await refresh_provider_finality(next);

  std::deque<Task<ReadResult>> reads;
  while (true) {
    while (next <= target() && reads.size() < (is_read_unconfirmed_ ? 1 : max_reads_ahead)) {
      // A long catch-up passes the last block that the provider has called final. The loop then
      // stops, so that the provider is asked for its final block again.
      if (may_check_again && next > provider_finalized_ && next <= settled()) break;
      const Plan plan = with_head(plan_from(next));
      // Each read by address costs calls for every address, even if it covers few blocks.
      if (plan.scan_by == ScanBy::addresses && !reads.empty()) break;
      reads.push_back(read(plan));
      if (round_time_) round_began_ = now_;
      next = plan.blocks.last + 1;
    }
    if (reads.empty()) co_return;
    is_read_unconfirmed_ = true;
    ReadResult read_result = co_await reads.front();
    reads.pop_front();
    const BlockId tip = tracker_->header_chain().tip();
    if (read_result.batch.first().parent != tip.hash) {
      reads.clear();
      co_return co_await resolve_fork(tip.height);
    }
    co_await accept(std::move(read_result));
    is_read_unconfirmed_ = false;
    if (tracker_->has_suspected_fork()) co_return;
  }
}

Task<ReadResult> Scan::read(Plan plan) {
  if (finalized_) plan.final_time = finalized_->time;
  try {
    co_return co_await read_plan(readers_, watched_, plan);
  } catch (const ProviderError& error) {
    planner_.shrink(plan);
    // In `auto`, a failed read by address makes the scan read blocks instead. In rounds, blocks
    // cost far more calls, so the scan changes only if the provider has no address index.
    const bool is_permanent = error.kind() == ProviderError::Kind::unsupported;
    if (plan.scan_by == ScanBy::addresses && !scan_by_ && (!round_time_ || is_permanent))
      address_count_.reset();
    round_began_ = {};
    throw ProviderError(error.kind(), "{}, when reading from block {}", error.what(),
                        plan.blocks.first.value);
  }
}

Task<> Scan::accept(ReadResult read_result) {
  const BlockBatch& batch = read_result.batch;
  for (const Transfer& transfer : read_result.matches.transfers) {
    if (!is_on_branch(transfer, tracker_->header_chain(), batch)) {
      throw unavailable("a transfer is on another fork at block {}", transfer.block.height.value);
    }
  }
  const Plan& plan = read_result.plan;
  planner_.succeeded(plan, read_result.match_count());

  ScanProgress progress;
  progress.contents = std::move(read_result.matches);
  const ReadSource source{plan.blocks.first, readers_.config(plan.provider).id, plan.is_range_read};
  if (!source_ || source_->provider != source.provider ||
      source_->is_range_read != source.is_range_read)
    progress.sources = {source_.emplace(source)};
  for (const Header& header : batch.headers) {
    times_[header.id.height] = header.clock();
  }
  if (batch.is_range_read) {
    tracker_->skip_to(batch.last().id);
    progress.blocks = {batch.last().id};
  } else {
    for (const Header& header : batch.headers) {
      if (!tracker_->follow(header.id, header.parent))
        throw std::logic_error("the header chain is broken");
      progress.blocks.push_back(header.id);
    }
  }
  // A header proves a block only if the block was already settled when the header was requested.
  if (plan.settled >= plan.blocks.first) tracker_->prove(plan.settled);
  co_await emit(std::move(progress));
}

Task<> Scan::resolve_fork(BlockHeight suspected) {
  // Take a copy, because a new final block may shorten the header chain during the search.
  const HeaderChain header_chain = tracker_->header_chain();
  std::optional<BlockId> ancestor = co_await find_ancestor(reader(), header_chain, suspected);
  if (ancestor && ancestor->height == suspected) {
    throw unavailable("its answers about block {} disagree", suspected.value);
  }
  if (!ancestor && !tracker_->is_anchored()) {
    const BlockHeight lower =
        std::max(header_chain.base().height - max_node_lag(config_.network), emitted_.finalized);
    const Header header = co_await reader().header(lower, ScanBy::addresses);
    ancestor = header.id;
  }
  const BlockHeight finalized = tracker_->position().finalized;
  if (!ancestor || ancestor->height < finalized) {
    tracker_->suspect_fork(finalized);
    throw Halt(std::format("final block {} is no longer on the chain", finalized.value));
  }
  ScanProgress progress;
  if (!header_chain.holds(*ancestor)) progress.blocks = {*ancestor};
  times_.erase(times_.upper_bound(ancestor->height), times_.end());
  source_.reset();
  progress.reorg = tracker_->rewind(*ancestor);
  co_await emit(std::move(progress));
}

std::optional<Time> Scan::take_final_time() {
  const BlockHeight finalized = tracker_->position().finalized;
  std::optional<Time> time;
  if (finalized_ && finalized_->id.height <= finalized) time = finalized_->clock();
  for (; !times_.empty() && times_.begin()->first <= finalized; times_.erase(times_.begin())) {
    time = std::max(time, std::optional(times_.begin()->second));
  }
  if (time && scan_by_ == ScanBy::addresses) *time -= index_of(reader()).delay();
  return time;
}

Task<> Scan::emit(ScanProgress progress) {
  progress.position = emitted_ = tracker_->position();
  progress.final_time = take_final_time();
  progress.chain_finalized = (finalized_ ? finalized_ : head_)->id.height;
  is_just_restored_ = false;
  return sink_.emit(std::move(progress));
}

}  // namespace depositd
