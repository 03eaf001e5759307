#include "events/transaction.hpp"

namespace depositd {

JsonObject transaction_json(const SignedTx& step, const Family& family, int decimals) {
  const int coin_decimals = family.traits().native_decimals;
  const bool is_signed = !step.tx_hash.empty();
  return Fields(13)
      .add("kind", step.kind)
      .add("status", step.tx_outcome.state)
      .put("tx_hash", is_signed ? to_json(family.format_hash(step.tx_hash.bytes())) : Json())
      .add("from_address", family.format_address(step.from))
      .add("to_address", family.format_address(step.to))
      .add("amount", step.amount.to_string(step.is_from_gas_wallet() ? coin_decimals : decimals))
      .add("max_fee", step.parameters.max_fee().to_string(coin_decimals))
      .put("fee",
           step.tx_outcome.fee ? to_json(step.tx_outcome.fee->to_string(coin_decimals)) : Json())
      .add("nonce", step.parameters.nonce)
      .add("output_index", step.output)
      .put("block_number",
           step.tx_outcome.state == StepState::pending ? Json() : to_json(step.tx_outcome.block))
      .put("error", text_or_null(step.tx_outcome.failure))
      .put("signed_at", is_signed ? to_json(step.signed_at) : Json())
      .take();
}

}  // namespace depositd
