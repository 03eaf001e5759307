#pragma once

#include <vector>

#include "core/outgoing/attempts.hpp"
#include "core/outgoing/coin.hpp"

namespace depositd {

/// One payment within a transaction. Each leg is stored and followed as a `SignedTx` of its own
/// sweep or payout, so the legs of one transaction share a hash. The `max_fee` of the legs adds up
/// to that of the transaction.
struct Leg : SignedTx {
  /// The contract is empty for the native coin.
  Address contract;
  /// The id is empty unless the leg pays a payout.
  PayoutId payout;
  /// The token account that pays. If it is empty, the sender's associated token account pays.
  Address source_account;
};

/// A transaction that is ready to sign. On TRON and the EVM chains it has exactly one leg.
struct TxDraft {
  std::vector<Leg> legs;
  /// The inputs, on a chain that has outputs.
  Coins coins;
  /// The amounts of the outputs that go back to `fee_payer`.
  std::vector<Amount> change;
  /// The address is empty if each leg's sender pays that leg's fee.
  Address fee_payer;
};

/// The inputs and the recipients of a signed transaction, on a chain that has outputs.
struct TxOutline {
  std::vector<OutPoint> inputs;
  std::vector<Address> recipients;
};

}  // namespace depositd
