#pragma once

#include "async/task.hpp"
#include "chains/header.hpp"
#include "core/deposits/witness.hpp"

namespace depositd {

/// Gives the witness further evidence, for a family whose block reads can miss a transfer.
class EvidenceReader {
public:
  virtual ~EvidenceReader() = default;

  /// Replaces one transaction's entries in `transfers` with the transfers that its receipt shows. A
  /// node's list of logs can lack a log that the same node's receipt has.
  virtual Task<> correct_by_receipt(const Header& header, TxHash tx_hash, Transfers& transfers) = 0;

  /// Checks a payment of the native coin in a block that the provider cannot trace.
  virtual Task<CoinEvidence> coin_evidence(const Header& header, const Transfer& payment) = 0;
};

}  // namespace depositd
