#include "actors/scan/block_read.hpp"

#include <algorithm>
#include <format>
#include <iterator>
#include <set>

#include "async/gather.hpp"

namespace depositd {
namespace {

bool is_linked(const BlockBatch& batch) {
  const auto breaks = [](const Header& parent, const Header& child) {
    return child.parent != parent.id.hash;
  };
  return batch.is_range_read ||
         std::ranges::adjacent_find(batch.headers, breaks) == batch.headers.end();
}

Task<std::vector<Header>> headers_for(BlockReader& reader, const Plan& plan) {
  if (plan.is_range_read) {
    std::vector<BlockHeight> ends = {plan.blocks.first};
    if (plan.blocks.last > plan.blocks.first) ends.push_back(plan.blocks.last);
    const auto fetch = [&](BlockHeight height) { return reader.header(height, plan.scan_by); };
    co_return co_await gather(ends, fetch);
  }
  const BlockHeight last = plan.known ? plan.blocks.last - 1 : plan.blocks.last;
  std::vector<Header> headers = co_await reader.headers(plan.blocks.first, last, plan.scan_by);
  if (plan.known) headers.push_back(*plan.known);
  co_return headers;
}

void drop_other_spends(BlockContents& contents) {
  if (contents.spends.empty()) return;
  std::set<TxHash> paying;
  for (const Transfer& transfer : contents.transfers) {
    paying.insert(transfer.tx_hash);
  }
  std::erase_if(contents.spends,
                [&](const Spend& spend) { return !paying.contains(spend.tx_hash); });
}

}  // namespace

std::string BlockReaders::describe_error(std::size_t provider, std::string_view error_text) const {
  return std::format("provider {}: {}", config(provider).name, error_text);
}

AddressIndex& index_of(BlockReader& reader) {
  AddressIndex* const index = reader.address_index();
  if (index == nullptr)
    throw ProviderError(ProviderError::Kind::unsupported, "a node has no index of addresses");
  return *index;
}

BlockCount max_node_lag(const Network& network) {
  return std::clamp<BlockCount>(std::chrono::seconds(90) / network.block_time, 16, 400);
}

std::optional<Duration> round_time(BlockReader& reader, const Network& network,
                                   std::optional<ScanBy> scan, std::size_t addresses) {
  const std::optional<std::size_t> calls = calls_per_round(reader, addresses);
  if (!calls || scan == ScanBy::blocks) return std::nullopt;
  const Duration time = static_cast<std::int64_t>(*calls) * network.block_time;
  return scan || time <= std::chrono::minutes(2) ? std::optional(time) : std::nullopt;
}

Task<ReadResult> read_plan(BlockReaders& readers, WatchedAddresses& watched, Plan plan) {
  BlockReader& reader = readers.at(plan.provider);
  ReadResult read_result;
  read_result.plan = plan;
  BlockBatch& batch = read_result.batch;
  batch.is_range_read = plan.is_range_read;
  batch.final_time = plan.final_time;
  batch.is_reread = plan.is_reread;
  batch.is_last_resort = plan.is_last_resort;
  batch.headers = co_await headers_for(reader, plan);
  if (!is_linked(batch))
    throw unavailable("the blocks from {} do not link", plan.blocks.first.value);

  AddressTransfers ours;
  if (plan.scan_by == ScanBy::addresses) {
    co_await index_of(reader).check_ledger(batch);
    ours = co_await watched.poll(batch, plan.provider);
  } else {
    read_result.matches = co_await reader.read_blocks(batch);
    const auto all = std::make_shared<const Transfers>(std::move(read_result.matches.transfers));
    ours.received = co_await watched.match(all, &Transfer::to);
    if (plan.is_reread) ours.sent = co_await watched.match(all, &Transfer::from);
    if (plan.is_reread && !read_result.matches.spends.empty()) read_result.matches.outputs = all;
  }
  std::ranges::copy_if(ours.received, std::back_inserter(read_result.malformed),
                       &Transfer::is_malformed);
  read_result.matches.transfers = co_await finish_matches(reader, std::move(ours.received));
  if (plan.is_reread) {
    read_result.outflows = co_await finish_matches(reader, std::move(ours.sent));
  } else {
    drop_other_spends(read_result.matches);
  }
  if (!read_result.matches.spends.empty()) co_await reader.find_owners(read_result.matches);
  number_logs(read_result.matches.logs);
  co_return read_result;
}

Task<BlockBatch> single_block(BlockReader& reader, BlockHeight height) {
  co_return BlockBatch{.headers = {co_await reader.header(height, ScanBy::blocks)},
                       .is_reread = true,
                       .is_last_resort = true};
}

Task<Inspection> read_transaction(TransactionInspector& inspector, BlockReader& reader,
                                  TxHash tx_hash) {
  Inspection inspection = co_await inspector.inspect(tx_hash);
  if (!inspection.block || inspection.has_failed) co_return inspection;

  const BlockBatch batch = co_await single_block(reader, *inspection.block);
  BlockContents contents = co_await reader.read_blocks(batch);
  std::erase_if(contents.transfers, [&](const Transfer& one) { return one.tx_hash != tx_hash; });
  inspection.is_untraced = !contents.untraced.empty();
  inspection.transfers.append_range(co_await finish_matches(reader, std::move(contents.transfers)));
  co_return inspection;
}

Task<Transfers> finish_matches(BlockReader& reader, Transfers matches) {
  // Forged transfers are dropped before they cost a call. They are dropped again afterwards,
  // because a receipt can bring them back.
  std::erase_if(matches, std::not_fn(moves_money));
  matches = co_await reader.complete(std::move(matches));
  std::erase_if(matches, std::not_fn(moves_money));
  number_transfers(matches);
  co_return matches;
}

}  // namespace depositd
