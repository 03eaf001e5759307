#include "actors/reading.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <set>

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

Task<std::vector<Header>> headers_for(Reader& reader, const Plan& plan) {
  if (plan.is_leap) {
    std::vector<BlockHeight> ends = {plan.blocks.first};
    if (plan.blocks.last > plan.blocks.first) ends.push_back(plan.blocks.last);
    const auto fetch = [&](BlockHeight height) { return reader.header(height, plan.way); };
    co_return co_await gather(ends, fetch);
  }
  const BlockHeight last = plan.known ? plan.blocks.last - 1 : plan.blocks.last;
  std::vector<Header> headers = co_await reader.headers(plan.blocks.first, last, plan.way);
  if (plan.known) headers.push_back(*plan.known);
  co_return headers;
}

void drop_other_spends(Contents& contents) {
  if (contents.spends.empty()) return;
  std::set<TxHash> paying;
  for (const Transfer& transfer : contents.transfers) {
    paying.insert(transfer.tx_hash);
  }
  std::erase_if(contents.spends,
                [&](const Spend& spend) { return !paying.contains(spend.tx_hash); });
}

}  // namespace

std::string Readers::blame(std::size_t provider, std::string_view trouble) const {
  return std::format("provider {}: {}", config(provider).name, trouble);
}

AddressIndex& index_of(Reader& reader) {
  AddressIndex* const index = reader.address_index();
  if (index == nullptr)
    throw ProviderError(ProviderError::Kind::unsupported, "a node has no index of addresses");
  return *index;
}

BlockCount margin_of(const Network& network) {
  return std::clamp<BlockCount>(std::chrono::seconds(90) / network.block_time, 16, 400);
}

std::optional<Duration> round_time(Reader& reader, const Network& network,
                                   std::optional<ScanBy> scan, std::size_t addresses) {
  const std::optional<std::size_t> calls = calls_per_round(reader, addresses);
  if (!calls || scan == ScanBy::blocks) return std::nullopt;
  const Duration time = static_cast<std::int64_t>(*calls) * network.block_time;
  return scan || time <= std::chrono::minutes(2) ? std::optional(time) : std::nullopt;
}

Task<Reading> read_plan(Readers& readers, Watchers& watchers, Plan plan) {
  Reader& reader = readers.at(plan.provider);
  Reading reading;
  reading.plan = plan;
  Stretch& stretch = reading.stretch;
  stretch.is_leap = plan.is_leap;
  stretch.final_time = plan.final_time;
  stretch.is_second = plan.is_second;
  stretch.is_last_resort = plan.is_last_resort;
  stretch.headers = co_await headers_for(reader, plan);
  if (!is_linked(stretch))
    throw unavailable("the blocks from {} do not link", plan.blocks.first.value);

  Polled ours;
  if (plan.way == ScanBy::addresses) {
    co_await index_of(reader).check_ledger(stretch);
    ours = co_await watchers.poll(stretch, plan.provider);
  } else {
    reading.matches = co_await reader.read_blocks(stretch);
    const auto all = std::make_shared<const Transfers>(std::move(reading.matches.transfers));
    ours.received = co_await watchers.match(all, &Transfer::to);
    if (plan.is_second) ours.sent = co_await watchers.match(all, &Transfer::from);
  }
  std::ranges::copy_if(ours.received, std::back_inserter(reading.malformed),
                       &Transfer::is_malformed);
  reading.matches.transfers = co_await finish_matches(reader, std::move(ours.received));
  if (plan.is_second) {
    reading.outflows = co_await finish_matches(reader, std::move(ours.sent));
  } else {
    drop_other_spends(reading.matches);
  }
  if (!reading.matches.spends.empty()) co_await reader.find_owners(reading.matches);
  number_logs(reading.matches.logs);
  co_return reading;
}

Task<Stretch> single_block(Reader& reader, BlockHeight height) {
  co_return Stretch{.headers = {co_await reader.header(height, ScanBy::blocks)},
                    .is_second = true,
                    .is_last_resort = true};
}

Task<Inspection> read_transaction(TransactionInspector& inspector, Reader& reader, TxHash tx_hash) {
  Inspection inspection = co_await inspector.inspect(tx_hash);
  if (!inspection.block || inspection.has_failed) co_return inspection;

  const Stretch stretch = co_await single_block(reader, *inspection.block);
  Contents contents = co_await reader.read_blocks(stretch);
  std::erase_if(contents.transfers, [&](const Transfer& one) { return one.tx_hash != tx_hash; });
  inspection.is_untraced = !contents.untraced.empty();
  inspection.transfers.append_range(co_await finish_matches(reader, std::move(contents.transfers)));
  co_return inspection;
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
