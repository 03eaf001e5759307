#include "actors/scan.hpp"

#include <algorithm>
#include <deque>
#include <format>

#include "chains/search.hpp"
#include "core/deadline.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_readings_ahead = 4;

/// An index may answer from another fork than the headers did.
bool is_on_branch(const Transfer& transfer, const Trail& trail, const Stretch& stretch) {
  const auto differs = [&](const Header& header) {
    return header.id.height == transfer.block.height && header.id != transfer.block;
  };
  return !trail.contradicts(transfer.block) && std::ranges::none_of(stretch.headers, differs);
}

}  // namespace

Scan::Scan(const ChainConfig& config, std::optional<ScanBy> way, const store::Cursor& cursor,
           Readers& readers, Watchers& watchers, Outlet& outlet)
    : config_(config),
      way_(way),
      readers_(readers),
      watchers_(watchers),
      outlet_(outlet),
      created_at_(cursor.created_at),
      start_block_(cursor.restart_at ? cursor.restart_at : config.start_block),
      emitted_(cursor.position),
      is_just_restored_(cursor.is_just_restored) {
  if (!cursor.trail.empty())
    tracker_.emplace(Trail(cursor.trail), cursor.position, config.safe_gap);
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
  co_await choose_way();
  while (true) {
    if (const auto doubted = tracker_->take_doubt()) {
      co_await resolve_fork(*doubted);
    } else if (tracker_->trail().tip().height < target()) {
      co_await read_ahead();
    } else if (tracker_->position() != emitted_ || is_just_restored_) {
      co_await emit(Progress());
    } else {
      co_return;
    }
  }
}

std::size_t Scan::fail_over(ReadFailure failure, ReadPlanner::Instant now) {
  planner_.fail_over(failure, now);
  return provider_;
}

Task<> Scan::choose_way() {
  round_time_.reset();
  if (!address_count_ || way_ == ScanBy::blocks || !calls_per_round(reader(), 0)) co_return;
  address_count_ = co_await watchers_.count_addresses();
  round_time_ = round_time(reader(), config_.network, way_, *address_count_);
}

BlockHeight Scan::target() const {
  const BlockHeight last = head_->id.height - config_.safe_gap;
  if (!round_time_) return last;
  const bool is_due = finalized_ && has_passed(round_began_, *round_time_, now_);
  return is_due ? std::min(last, finalized_->id.height) : BlockHeight{-1};
}

BlockCount Scan::trailing() const {
  if (!round_time_ || !finalized_) return 0;
  return head_->id.height - finalized_->id.height +
         (*round_time_ + 3 * config_.poll_every) / config_.network.block_time;
}

BlockHeight Scan::settled() const {
  return finalized_ ? std::min(finalized_->id.height, head_->id.height - margin_of(config_.network))
                    : BlockHeight{-1};
}

ReadRequest Scan::request_from(BlockHeight first) const {
  ReadRequest request{.blocks = {first, target()},
                      .way = round_time_ ? ScanBy::addresses : way_.value_or(ScanBy::blocks),
                      .leap_until = round_time_ ? target() : std::min(settled(), vouched_),
                      .is_round = round_time_.has_value()};
  request.max_leap = max_range_size(reader(), request.way);
  const AddressIndex* const index = reader().address_index();
  if (round_time_ || way_ || !address_count_ || index == nullptr) return request;

  const BlockCount settled_blocks = std::min(request.leap_until, target()) - first + 1;
  if (const BlockCount size = index->cheaper_by_address(settled_blocks, *address_count_);
      size > 1) {
    request.way = ScanBy::addresses;
    request.max_leap = std::min(size, index->max_range_size());
  }
  return request;
}

Plan Scan::plan_from(BlockHeight first) const {
  const ReadRequest request = request_from(first);
  const ReadPlan plan = planner_.plan(request);
  return {plan, request.is_round ? plan.blocks.last : request.leap_until};
}

/// Addresses are given out from the moment that the chain is configured. So if its providers were
/// out of reach at first, the scan starts that much earlier.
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
  const Position position{head_->id.height, base.id.height,
                          finalized ? std::min(finalized->id.height, beneath) : BlockHeight()};
  tracker_.emplace(Trail({base.id}), position, config_.safe_gap);
  Progress progress;
  progress.blocks = {base.id};
  co_await emit(std::move(progress));
}

/// Gives false if asking again would not help: the provider lags, or it reads in rounds.
Task<bool> Scan::vouch(BlockHeight next) {
  vouched_ = {-1};
  if (round_time_ || next > settled()) co_return !round_time_;
  const Header finalized = co_await reader().finalized();
  vouched_ = finalized.id.height;
  if (!way_ && address_count_) address_count_ = co_await watchers_.count_addresses();
  co_return vouched_ >= next;
}

/// Saves asking for the head again. After a failure it may be stale, or of another provider's fork;
/// and as it was asked for early, it cannot prove a settled block.
Plan Scan::with_head(Plan plan) const {
  const bool is_fresh =
      !is_wary_ && plan.blocks.last == head_->id.height && plan.blocks.last > plan.settled;
  if (is_fresh && !plan.is_leap && head_->is_whole) plan.known = head_;
  return plan;
}

/// Keeps several readings under way, and accepts them in order until one does not fit.
Task<> Scan::read_ahead() {
  BlockHeight next = tracker_->trail().tip().height + 1;
  const bool may_vouch_again = co_await vouch(next);

  std::deque<Task<Reading>> readings;
  while (true) {
    while (next <= target() && readings.size() < (is_wary_ ? 1 : max_readings_ahead)) {
      // A long catch-up outruns what was vouched for, and then asks again.
      if (may_vouch_again && next > vouched_ && next <= settled()) break;
      const Plan plan = with_head(plan_from(next));
      // Each reading by address costs calls for every address, however few its blocks.
      if (plan.way == ScanBy::addresses && !readings.empty()) break;
      readings.push_back(read(plan));
      if (round_time_) round_began_ = now_;
      next = plan.blocks.last + 1;
    }
    if (readings.empty()) co_return;
    is_wary_ = true;
    Reading reading = co_await readings.front();
    readings.pop_front();
    const BlockId tip = tracker_->trail().tip();
    if (reading.stretch.first().parent != tip.hash) {
      readings.clear();
      co_return co_await resolve_fork(tip.height);
    }
    co_await accept(std::move(reading));
    is_wary_ = false;
    if (tracker_->has_doubt()) co_return;
  }
}

Task<Reading> Scan::read(Plan plan) {
  if (finalized_) plan.final_time = finalized_->time;
  try {
    co_return co_await read_plan(readers_, watchers_, plan);
  } catch (const ProviderError& error) {
    planner_.shrink(plan);
    // Where blocks cost far more, only a provider that has no index is a reason to read them.
    const bool is_lasting = error.kind() == ProviderError::Kind::unsupported;
    if (plan.way == ScanBy::addresses && !way_ && (!round_time_ || is_lasting))
      address_count_.reset();
    round_began_ = {};
    throw ProviderError(error.kind(), "{}, when reading from block {}", error.what(),
                        plan.blocks.first.value);
  }
}

Task<> Scan::accept(Reading reading) {
  const Stretch& stretch = reading.stretch;
  for (const Transfer& transfer : reading.matches.transfers) {
    if (!is_on_branch(transfer, tracker_->trail(), stretch)) {
      throw unavailable("a transfer is on another fork at block {}", transfer.block.height.value);
    }
  }
  const Plan& plan = reading.plan;
  planner_.succeeded(plan, reading.match_count());

  Progress progress;
  progress.contents = std::move(reading.matches);
  const ReadSource source{plan.blocks.first, readers_.config(plan.provider).id, plan.is_leap};
  if (!source_ || source_->provider != source.provider || source_->is_leap != source.is_leap)
    progress.sources = {source_.emplace(source)};
  for (const Header& header : stretch.headers) {
    times_[header.id.height] = header.clock();
  }
  if (stretch.is_leap) {
    tracker_->leap(stretch.last().id);
    progress.blocks = {stretch.last().id};
  } else {
    for (const Header& header : stretch.headers) {
      if (!tracker_->follow(header.id, header.parent)) throw std::logic_error("a broken trail");
      progress.blocks.push_back(header.id);
    }
  }
  // Only headers that were asked for when already settled prove anything.
  if (plan.settled >= plan.blocks.first) tracker_->prove(plan.settled);
  co_await emit(std::move(progress));
}

Task<> Scan::resolve_fork(BlockHeight doubted) {
  // A copy, since news of finality may shorten the trail during the search.
  const Trail trail = tracker_->trail();
  std::optional<BlockId> ancestor = co_await find_ancestor(reader(), trail, doubted);
  if (ancestor && ancestor->height == doubted) {
    throw unavailable("its answers about block {} disagree", doubted.value);
  }
  if (!ancestor && !tracker_->is_anchored()) {
    const BlockHeight lower =
        std::max(trail.base().height - margin_of(config_.network), emitted_.finalized);
    const Header header = co_await reader().header(lower, ScanBy::addresses);
    ancestor = header.id;
  }
  const BlockHeight finalized = tracker_->position().finalized;
  if (!ancestor || ancestor->height < finalized) {
    tracker_->doubt(finalized);
    throw Halt(std::format("final block {} is no longer on the chain", finalized.value));
  }
  Progress progress;
  if (!trail.holds(*ancestor)) progress.blocks = {*ancestor};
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
  if (time && way_ == ScanBy::addresses) *time -= index_of(reader()).delay();
  return time;
}

Task<> Scan::emit(Progress progress) {
  progress.position = emitted_ = tracker_->position();
  progress.final_time = take_final_time();
  progress.chain_finalized = (finalized_ ? finalized_ : head_)->id.height;
  is_just_restored_ = false;
  return outlet_.emit(std::move(progress));
}

}  // namespace depositd
