#pragma once

#include "chains/block_reader.hpp"
#include "chains/rpc.hpp"

// Finds the moves of the native coin in a block's call traces. A frame that failed undoes all of
// its nested frames, even though they look successful. Every decoder throws ProviderError.
namespace depositd::evm {

/// Decodes the reply to debug_traceBlockByHash with callTracer.
Transfers decode_call_traces(Reply reply, const Header& header);

/// Decodes the reply to debug_traceTransaction with callTracer. The reply does not name its block.
Transfers decode_transaction_trace(Reply reply, const Header& header, const TxHash& tx_hash);

/// Decodes the reply to trace_block.
Transfers decode_flat_traces(Reply reply, const Header& header);

}  // namespace depositd::evm
