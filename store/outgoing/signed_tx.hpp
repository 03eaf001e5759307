#pragma once

#include "core/outgoing/transaction.hpp"
#include "store/connection.hpp"

namespace depositd::store {

/// The columns in which `sweep_steps` and `payout_attempts` both hold a signed transaction.
constexpr std::string_view signed_tx_columns = R"(
  kind, amount, needed, gas, price, tip, surcharge, nonce, anchor, valid_until, from_address,
  to_address, tx_hash, signed_bytes, signed_at, state, block_number, fee, failure, first_input, output)";

inline SignedTx read_signed_tx(Row& row) {
  SignedTx one;
  TxParameters& parameters = one.parameters;
  row.take_into(one.kind, one.amount, one.needed, parameters.gas, parameters.price, parameters.tip,
                parameters.surcharge, parameters.nonce, parameters.anchor.height,
                parameters.valid_until, one.from, one.to, one.tx_hash);
  one.signed_bytes = row.take<Bytes>().value;
  row.take_into(one.signed_at, one.tx_outcome.state, one.tx_outcome.block, one.tx_outcome.fee,
                one.tx_outcome.failure, parameters.first_input, one.output);
  return one;
}

}  // namespace depositd::store
