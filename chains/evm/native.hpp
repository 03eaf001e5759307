#pragma once

#include <optional>
#include <set>

#include "chains/evm/node.hpp"

namespace depositd::evm {

/// Finds the moves of the native coin in a block. Each block is read from exactly one source, which
/// is the first source in this list that works:
///
/// 1. The logs of EIP-7708, which need no traces.
/// 2. A trace of the block, by either of the two methods that nodes offer.
/// 3. As a last resort, a trace of each transaction. If a transaction cannot be traced, only its
///    top-level payment is read, and the block is listed as untraced.
///
/// Every source lists a transaction's moves in the order of its calls, so a deposit gets the same
/// id from every source.
class NativeReader {
public:
  NativeReader(const Network& network, Rpc& rpc);

  Task<BlockContents> read(const Header& header, bool is_last_resort);

  /// True if the provider could trace no part of the latest block that needed traces.
  bool is_blind() const { return is_blind_; }

private:
  enum class Tracer { call, flat };

  /// Returns none unless the block is known to log the moves of the native coin.
  Task<std::optional<Transfers>> read_logs(const Header& header, bool is_last_resort);

  Task<Transfers> trace_block(const Header& header, bool is_last_resort);
  Task<Transfers> trace_block_with(const Header& header, Tracer tracer);
  Task<std::optional<Transfers>> trace_transaction(const Header& header, TxHash tx_hash);
  /// Traces the transactions one by one, and removes each traced transaction from `untraced`.
  Task<Transfers> trace_singly(const Header& header, ProviderError::Kind cause,
                               std::set<TxHash>& untraced);
  Task<Transfers> read_top_level(const Header& header, const std::set<TxHash>& transactions);

  /// The network, with the emitter of EIP-7708 as its only token.
  Network coin_network_;
  Node node_;
  /// The lowest block in which an EIP-7708 log was seen.
  std::optional<BlockHeight> logs_since_;

  Tracer tracer_ = Tracer::call;
  bool is_blind_ = false;
  /// The latest block for which the provider said that it offers no traces at all.
  std::optional<BlockHeight> refused_at_;
  BlockHeight highest_asked_;
};

}  // namespace depositd::evm
