#include "chains/evm/native.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "async/gather.hpp"
#include "chains/evm/block_logs.hpp"
#include "chains/evm/blocks.hpp"
#include "chains/evm/traces.hpp"
#include "chains/token.hpp"

namespace depositd::evm {
namespace {

constexpr BlockCount blocks_between_probes = 100;

/// By default, geth allows 5 s to trace each transaction. We wait 30 s for a reply, so we allow
/// more.
constexpr std::string_view call_tracer = R"(,{"tracer":"callTracer","timeout":"20s"})";

Network with_coin_as_token(const Network& network) {
  return {.family = network.family,
          .identity = network.identity,
          .assets = {Asset{.contract = token::address_of(token::coin_emitter)}}};
}

}  // namespace

NativeReader::NativeReader(const Network& network, Rpc& rpc)
    : coin_network_(with_coin_as_token(network)), node_(coin_network_, rpc) {}

Task<BlockContents> NativeReader::read(const Header& header, bool is_last_resort) {
  const std::vector<TxHash>& hashes = detail_of(header).tx_hashes;
  BlockContents contents;
  if (hashes.empty()) co_return contents;
  if (std::optional<Transfers> logged = co_await read_logs(header, is_last_resort)) {
    is_blind_ = false;
    contents.transfers = std::move(*logged);
    co_return contents;
  }

  ProviderError::Kind cause{};
  try {
    contents.transfers = co_await trace_block(header, is_last_resort);
    is_blind_ = false;
    co_return contents;
  } catch (const ProviderError& error) {
    if (!is_last_resort) throw;
    cause = error.kind();
  }

  std::set<TxHash> untraced(hashes.begin(), hashes.end());
  contents.transfers = co_await trace_singly(header, cause, untraced);
  if (!untraced.empty()) {
    contents.transfers.append_range(co_await read_top_level(header, untraced));
    contents.untraced = {header.id.height};
  }
  is_blind_ = untraced.size() == hashes.size() && cause != ProviderError::Kind::too_large;
  co_return contents;
}

Task<std::optional<Transfers>> NativeReader::read_logs(const Header& header, bool is_last_resort) {
  const EvmDetail& detail = detail_of(header);
  if (!detail.may_log_coins) co_return std::nullopt;
  Transfers transfers;
  if (may_have_logs(detail.bloom, coin_network_, {})) {
    BlockLogs logs = co_await read_block_logs(
        node_, header, {}, {.is_last_resort = is_last_resort, .checks_round_count = true});
    transfers = std::move(logs.contents.transfers);
  }
  // A chain may have the fork's header field without EIP-7708, so only an actual log proves that
  // the chain logs its coins.
  const BlockHeight height = header.id.height;
  if (!transfers.empty()) logs_since_ = std::min(logs_since_.value_or(height), height);
  if (!logs_since_ || height < *logs_since_) co_return std::nullopt;
  for (Transfer& transfer : transfers) {
    transfer.contract = {};
  }
  co_return transfers;
}

Task<Transfers> NativeReader::trace_block(const Header& header, bool is_last_resort) {
  using enum ProviderError::Kind;
  const BlockHeight height = header.id.height;
  // After a provider has refused to trace, only new blocks skip the calls. A caller that asks about
  // a block again wants a real attempt.
  const bool is_new = height > std::exchange(highest_asked_, std::max(highest_asked_, height));
  if (is_last_resort && is_new && refused_at_ && height < *refused_at_ + blocks_between_probes)
    throw ProviderError(unsupported, "it offers no traces");

  const Tracer usual = tracer_;
  std::optional<ProviderError> failure;
  try {
    co_return co_await trace_block_with(header, usual);
  } catch (const ProviderError& error) {
    const bool may_other_work =
        error.kind() == unsupported || (is_last_resort && error.kind() == unavailable);
    if (!may_other_work) throw;
    failure = error;
  }
  try {
    co_return co_await trace_block_with(header,
                                        usual == Tracer::call ? Tracer::flat : Tracer::call);
  } catch (const ProviderError& error) {
    if (failure->kind() != unsupported) throw ProviderError(*failure);
    if (error.kind() == unsupported) refused_at_ = height;
    throw;
  }
}

Task<Transfers> NativeReader::trace_block_with(const Header& header, Tracer tracer) {
  Transfers transfers;
  if (tracer == Tracer::flat) {
    transfers = decode_flat_traces(
        co_await node_.call("trace_block", quoted_height(header.id.height)), header);
  } else {
    const std::string params = quoted_hex(header.id.hash.bytes()).append(call_tracer);
    transfers = decode_call_traces(co_await node_.call("debug_traceBlockByHash", params), header);
  }
  tracer_ = tracer;
  refused_at_.reset();
  co_return transfers;
}

Task<std::optional<Transfers>> NativeReader::trace_transaction(const Header& header,
                                                               TxHash tx_hash) {
  try {
    const std::string params = quoted_hex(tx_hash.bytes()).append(call_tracer);
    co_return decode_transaction_trace(co_await node_.call("debug_traceTransaction", params),
                                       header, tx_hash);
  } catch (const ProviderError&) {
    co_return std::nullopt;
  }
}

Task<Transfers> NativeReader::trace_singly(const Header& header, ProviderError::Kind cause,
                                           std::set<TxHash>& untraced) {
  using enum ProviderError::Kind;
  constexpr std::size_t batch_size = 4;
  if (cause == unsupported || cause == pruned) co_return {};

  // The loop stops after a batch in which no trace worked. If the cause of the block's failure is
  // unknown, the first batch is only one transaction, since the provider may trace nothing at all.
  Transfers transfers;
  std::span<const TxHash> rest = detail_of(header).tx_hashes;
  std::size_t size = cause == too_large ? batch_size : 1;
  const auto trace = [&](const TxHash& hash) { return trace_transaction(header, hash); };
  for (bool works = true; works && !rest.empty(); size = batch_size) {
    const std::span<const TxHash> batch = rest.first(std::min(size, rest.size()));
    rest = rest.subspan(batch.size());
    const std::vector<std::optional<Transfers>> traces = co_await gather(batch, trace);
    works = false;
    for (const auto& [hash, found] : std::views::zip(batch, traces)) {
      if (!found) continue;
      works = true;
      untraced.erase(hash);
      transfers.append_range(*found);
    }
  }
  if (transfers.empty()) co_return transfers;

  // A transaction is traced on the node's present branch, which a reorg may have changed.
  if ((co_await node_.header(header.id.height)).id != header.id)
    throw depositd::unavailable("block {} was replaced while it was traced",
                                header.id.height.value);
  co_return transfers;
}

Task<Transfers> NativeReader::read_top_level(const Header& header,
                                             const std::set<TxHash>& transactions) {
  const std::string params = quoted_hex(header.id.hash.bytes()) + ",true";
  Transfers transfers =
      decode_top_level_transfers(co_await node_.call("eth_getBlockByHash", params), header);
  std::erase_if(transfers,
                [&](const Transfer& one) { return !transactions.contains(one.tx_hash); });
  if (transfers.empty()) co_return transfers;

  const std::vector<Receipt> receipts = co_await node_.receipts(header, /*is_last_resort=*/true);
  std::set<TxHash> succeeded;
  for (const Receipt& receipt : receipts) {
    if (receipt.succeeded) succeeded.insert(receipt.tx_hash);
  }
  std::erase_if(transfers, [&](const Transfer& one) { return !succeeded.contains(one.tx_hash); });
  co_return transfers;
}

}  // namespace depositd::evm
