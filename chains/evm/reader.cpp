#include "chains/evm/reader.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <set>
#include <tuple>

#include "async/gather.hpp"
#include "chains/evm/block_logs.hpp"
#include "chains/evm/blocks.hpp"
#include "chains/token.hpp"
#include "codec/text.hpp"

namespace depositd::evm {
namespace {

/// The limit of geth and of most providers.
constexpr std::size_t max_recipients_per_filter = 1000;
/// If a range returns this many logs, the range size is not doubled, because a doubled range could
/// exceed the providers' usual limit.
constexpr std::size_t ample_log_count = 4500;
/// No provider is known to cut a list that has fewer logs than this.
constexpr std::size_t least_cut_log_count = 1000;

/// Removes the entries of the last block that has entries, and returns that block's height.
BlockHeight drop_last_block(BlockContents& contents, BlockHeight first) {
  BlockHeight last = first;
  for_each_entry(contents, [&](const auto& entry) { last = std::max(last, entry.block.height); });
  const auto is_in_last = [&](const auto& entry) { return entry.block.height == last; };
  std::erase_if(contents.transfers, is_in_last);
  std::erase_if(contents.logs, is_in_last);
  return last;
}

}  // namespace

Task<std::vector<std::string>> EvmReader::verify() {
  const std::string digits = decode_digits(co_await node_.call("eth_chainId", ""), "eth_chainId");
  const auto chain_id = parse_integer(digits, 16);
  if (!chain_id) throw unavailable(R"(eth_chainId gave "{}")", excerpt(digits));
  if (std::to_string(*chain_id) != network_.identity) {
    throw ProviderError(ProviderError::Kind::mismatch,
                        "it serves the wrong network: chain id {}, not {}", *chain_id,
                        network_.identity);
  }

  std::vector<std::string> unchecked;
  for (const Asset& asset : network_.assets) {
    if (asset.is_native()) continue;
    const std::string params =
        std::format(R"({{"to":{},"data":"0x{}"}},"latest")", quoted_hex(asset.contract.bytes()),
                    token::decimals_selector);
    try {
      token::check_decimals(network_, asset,
                            decode_digits(co_await node_.call("eth_call", params), "eth_call"));
    } catch (const ProviderError& error) {
      const bool reverted = contains_any(error.what(), {"revert"});
      if (!reverted && error.kind() != ProviderError::Kind::unsupported) throw;
      unchecked.push_back(std::format("the decimals of {}: {}", asset.symbol, error.what()));
    }
  }
  co_return unchecked;
}

Task<BlockContents> EvmReader::read_blocks(const BlockBatch& batch) {
  BlockContents contents = co_await read(batch, Recipients{});
  // Only the contract logs get their times here. A transfer gets its time in `complete`, once the
  // transfer is known to be ours.
  BlockContents watched;
  watched.logs = std::move(contents.logs);
  co_await add_times(watched);
  contents.logs = std::move(watched.logs);
  co_return contents;
}

Task<Transfers> EvmReader::read_addresses(const BlockBatch& batch, std::vector<Address> addresses) {
  std::vector<Recipients> filters;
  for (const Address& address : addresses) {
    if (filters.empty() || filters.back().size() == max_recipients_per_filter) {
      filters.emplace_back();
    }
    filters.back().push_back(address);
  }
  const auto read_one = [&](const Recipients& recipients) { return read(batch, recipients); };
  BlockContents contents = concatenate(co_await gather(filters, read_one, /*width=*/2));
  co_return std::move(contents.transfers);
}

Task<BlockContents> EvmReader::read(const BlockBatch& batch, const Recipients& recipients) {
  if (batch.is_range_read) co_return co_await read_range(batch, recipients);
  const Task<BlockContents> coins = read_coins(batch);
  BlockContents contents;
  if (uses_logs(network_)) {
    const bool is_final_run = batch.headers.size() > 1 && batch.last().time < batch.final_time;
    const Task<BlockContents> logs =
        is_final_run ? read_range(batch, recipients) : read_each(batch, recipients);
    contents = co_await logs;
  }
  contents.add(co_await coins);
  co_return contents;
}

Task<BlockContents> EvmReader::read_coins(const BlockBatch& batch) {
  if (!needs_traces()) co_return {};
  const auto read_one = [&](const Header& header) {
    return native_.read(header, batch.is_last_resort);
  };
  co_return concatenate(co_await gather(batch.headers, read_one));
}

Task<BlockContents> EvmReader::read_each(const BlockBatch& batch, const Recipients& recipients) {
  const auto read_one = [&](const Header& header) { return read_logs(batch, header, recipients); };
  co_return concatenate(co_await gather(batch.headers, read_one));
}

Task<BlockContents> EvmReader::read_logs(const BlockBatch& batch, const Header& header,
                                         const Recipients& recipients) {
  BlockLogs logs = co_await read_block_logs(
      node_, header, recipients,
      {.is_last_resort = batch.is_last_resort, .checks_round_count = batch.is_reread});
  fallback_note_ = std::move(logs.fallback_note);
  co_return std::move(logs.contents);
}

Task<BlockContents> EvmReader::read_range(const BlockBatch& batch, const Recipients& recipients) {
  std::vector<BlockContents> parts;
  const BlockHeight last = batch.last().id.height;
  for (BlockHeight next = batch.first().id.height; next <= last;) {
    const bool goes_singly = batch.is_last_resort && ranges_lack_logs_;
    const BlockCount size = goes_singly ? 1 : std::min(range_.size(), last - next + 1);
    try {
      next = co_await read_part(batch, {next, next + size - 1}, recipients, parts);
    } catch (const ProviderError& error) {
      // A timeout can also mean that the range is too large, so any error shrinks the range.
      if (size > 1) range_.failed_at(size);
      if (size == 1 || !(error.may_try_other_request() || batch.is_last_resort)) throw;
    }
  }
  BlockContents contents = concatenate(std::move(parts));
  for (const Header& header : batch.headers) {
    co_await check_against(batch, header, recipients, contents);
  }
  if (!batch.is_last_resort) ranges_lack_logs_ = false;
  co_return contents;
}

/// Adds the logs of at least the first block to `parts`, and returns the first block that is still
/// unread.
Task<BlockHeight> EvmReader::read_part(const BlockBatch& batch, BlockRange blocks,
                                       const Recipients& recipients,
                                       std::vector<BlockContents>& parts) {
  if (blocks.size() > 1) {
    Logs logs = co_await node_.logs(blocks.first, blocks.last, recipients);
    if (logs.transfers.size() + logs.logs.size() < ample_log_count)
      range_.succeeded_at(blocks.size());
    // A bloom filter cannot reveal that a list was cut in the middle of a block. So a reread asks
    // again for the last block of a long list.
    const bool may_be_cut = batch.is_reread && logs.count >= least_cut_log_count;
    const BlockHeight unread = may_be_cut ? drop_last_block(logs, blocks.first) : blocks.last + 1;
    parts.push_back(std::move(static_cast<BlockContents&>(logs)));
    if (unread > blocks.first) co_return unread;
  }
  const auto height_of = [](const Header& header) { return header.id.height; };
  const auto known = std::ranges::find(batch.headers, blocks.first, height_of);
  Header header;
  if (known == batch.headers.end()) {
    header = co_await node_.header(blocks.first);
  } else {
    header = *known;
  }
  parts.push_back(co_await read_logs(batch, header, recipients));
  if (parts.back().transfers.size() + parts.back().logs.size() < ample_log_count)
    range_.succeeded_at(1);
  co_return blocks.first + 1;
}

/// Checks the logs of a range against one block's header. A lagging node leaves out the end of a
/// range, and a pruned node leaves out the start.
Task<> EvmReader::check_against(const BlockBatch& batch, const Header& header,
                                const Recipients& recipients, BlockContents& found) {
  bool has_any = false;
  bool is_sound = true;
  for_each_entry(found, [&](auto& entry) {
    if (entry.block.height != header.id.height) return;
    has_any = true;
    is_sound = is_sound && entry.block == header.id;
    entry.block_time = header.time;
  });
  if (!has_any && may_have_logs(detail_of(header).bloom, network_, recipients)) {
    is_sound = (co_await read_logs(batch, header, recipients)).empty();
  }
  if (is_sound) co_return;
  // If the provider's ranges always lack logs, only single-block reads can get past this block.
  range_.failed_at(1);
  ranges_lack_logs_ = true;
  throw unavailable("a range of logs lacks those of block {}", header.id.height.value);
}

Task<Transfers> EvmReader::complete(Transfers matches) {
  co_await resolve_duplicate_logs(matches);
  BlockContents contents;
  contents.transfers = std::move(matches);
  co_await add_times(contents);
  co_return std::move(contents.transfers);
}

/// Two logs with the same index are either one log that is listed twice, or two logs that the node
/// numbers wrongly. The transaction's receipt decides.
Task<> EvmReader::resolve_duplicate_logs(Transfers& matches) {
  const auto group = [](const Transfer& one) {
    return std::tie(one.tx_hash, one.contract, one.to);
  };
  number_transfers(matches);
  Transfers suspects;
  for (std::size_t i = 1; i < matches.size(); ++i) {
    if (matches[i].index > 0 && matches[i].position == matches[i - 1].position) {
      if (suspects.empty() || group(suspects.back()) != group(matches[i])) {
        suspects.push_back(matches[i]);
      }
    }
  }
  for (const Transfer& suspect : suspects) {
    const Receipt receipt = co_await node_.receipt(suspect.tx_hash, suspect.block.hash);
    const auto is_alike = [&](const Transfer& one) { return group(one) == group(suspect); };
    std::erase_if(matches, is_alike);
    std::ranges::copy_if(receipt.transfers, std::back_inserter(matches), is_alike);
  }
}

Task<> EvmReader::add_times(BlockContents& contents) {
  std::set<BlockHeight> heights;
  for_each_entry(contents, [&](const auto& entry) {
    if (entry.block_time == Time{}) heights.insert(entry.block.height);
  });
  const auto fetch = [&](BlockHeight height) { return node_.header(height); };
  const std::vector<Header> headers = co_await gather(heights, fetch);

  const auto height_of = [](const Header& header) { return header.id.height; };
  for_each_entry(contents, [&](auto& entry) {
    if (entry.block_time != Time{}) return;
    const Header& header = *std::ranges::lower_bound(headers, entry.block.height, {}, height_of);
    if (header.id != entry.block) {
      throw unavailable("the logs and the header of block {} disagree", header.id.height.value);
    }
    entry.block_time = header.time;
  });
}

ReadLimits EvmReader::limits() const {
  return {.max_range_size = needs_traces() ? 1 : std::max<BlockCount>(range_.size(), 2),
          .final_batch_size = 16,
          .has_blooms = true,
          .calls_per_block = 1 + (uses_logs(network_) ? 1 : 0) + (needs_traces() ? 1 : 0),
          .calls_per_final_block = 2.1};
}

BlockCount EvmReader::cheaper_by_address(BlockCount blocks, std::size_t addresses) const {
  const bool is_few = addresses <= max_recipients_per_filter;
  return is_few && blocks >= max_range && !network_.watches_native() ? blocks : 0;
}

std::string EvmReader::coverage_warning() const {
  if (!native_.is_blind()) return {};
  return std::format(
      "neither debug_traceBlockByHash nor trace_block gives a trace, so {} paid by a contract is "
      "not seen",
      find_asset(network_.assets, {})->symbol);
}

}  // namespace depositd::evm
