#include "chains/evm/fees.hpp"

#include "chains/evm/fields.hpp"

namespace depositd::evm {

std::int64_t decode_base_fee(Reply reply) {
  return decode_result(reply, "eth_getBlockByNumber", [](json::Value block) {
    json::Value fee;
    if (json::at(block, "baseFeePerGas").get(fee) != simdjson::SUCCESS || json::is_null(fee))
      throw ProviderError(ProviderError::Kind::unsupported,
                          "sending needs EIP-1559, and its blocks have no base fee");
    return quantity_of(digits_of(fee));
  });
}

std::optional<PaidFee> decode_charge(Reply reply) {
  constexpr std::string_view method = "eth_getTransactionReceipt";
  if (jsonrpc::has_null_result(reply, method)) return std::nullopt;
  return decode_result(reply, method, [](json::Value result) -> std::optional<PaidFee> {
    PaidFee charge;
    std::int64_t gas = 0;
    std::int64_t price = 0;
    json::for_each_field(result.get_object(), [&](auto key, json::Value value) {
      if (json::is_null(value)) return;
      if (key == "blockNumber") charge.block.height = {quantity_of(digits_of(value))};
      if (key == "blockHash") charge.block.hash = block_hash_of(digits_of(value));
      if (key == "gasUsed") gas = quantity_of(digits_of(value));
      if (key == "effectiveGasPrice") price = quantity_of(digits_of(value));
      if (key == "l1Fee") charge.fee = amount_of(digits_of(value));
    });
    // Some nodes give a receipt for a block that they are still building.
    if (charge.block.hash.empty() || charge.block.hash.bytes() == bytes_of(Word{}))
      return std::nullopt;
    if (gas == 0 || charge.fee.to_string().size() > 30)
      throw unavailable("a receipt does not show its fee");
    charge.fee = charge.fee + Amount(price) * gas;
    return charge;
  });
}

}  // namespace depositd::evm
