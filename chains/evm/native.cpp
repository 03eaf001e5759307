#include "chains/evm/native.hpp"

#include <set>

#include "chains/evm/blocks.hpp"
#include "chains/evm/traces.hpp"

namespace depositd::evm {
namespace {

constexpr BlockCount blocks_between_probes = 100;

}  // namespace

Task<Transfers> NativeReader::read(const Header& header) {
  if (detail_of(header).tx_hashes.empty()) co_return {};
  if (!is_blind_ || header.id.height >= next_probe_) {
    Tracer tracer = working_.value_or(Tracer::call);
    std::optional<Transfers> transfers = co_await trace(header, tracer);
    if (!transfers) {
      tracer = tracer == Tracer::call ? Tracer::flat : Tracer::call;
      transfers = co_await trace(header, tracer);
    }
    if (transfers) {
      working_ = tracer;
      is_blind_ = false;
      co_return std::move(*transfers);
    }
    // Waiting for the node that has traces loses nothing. Going on without them could.
    if (working_) throw unavailable("call traces are no longer offered");
    is_blind_ = true;
    next_probe_ = header.id.height + blocks_between_probes;
  }
  co_return co_await read_top_level(header);
}

Task<Transfers> NativeReader::read_again(const Header& header) {
  try {
    co_return co_await read(header);
  } catch (const ProviderError& error) {
    if (error.kind() != ProviderError::Kind::pruned) throw;
  }
  is_blind_ = true;
  co_return co_await read_top_level(header);
}

Task<std::optional<Transfers>> NativeReader::trace(const Header& header, Tracer tracer) {
  try {
    if (tracer == Tracer::flat) {
      co_return decode_flat_traces(
          co_await node_.call("trace_block", quoted_height(header.id.height)), header);
    }
    const std::string params = quoted_hex(header.id.hash.bytes()) + R"(,{"tracer":"callTracer"})";
    co_return decode_call_traces(co_await node_.call("debug_traceBlockByHash", params), header);
  } catch (const ProviderError& error) {
    if (error.kind() != ProviderError::Kind::unsupported) throw;
  }
  co_return std::nullopt;
}

Task<Transfers> NativeReader::read_top_level(const Header& header) {
  const std::string params = quoted_hex(header.id.hash.bytes()) + ",true";
  Transfers transfers =
      decode_offered_values(co_await node_.call("eth_getBlockByHash", params), header);
  if (transfers.empty()) co_return transfers;

  const std::vector<Receipt> receipts = co_await node_.receipts(header);
  std::set<TxHash> succeeded;
  for (const Receipt& receipt : receipts) {
    if (receipt.succeeded) succeeded.insert(receipt.tx_hash);
  }
  std::erase_if(transfers, [&](const Transfer& one) { return !succeeded.contains(one.tx_hash); });
  co_return transfers;
}

}  // namespace depositd::evm
