#include "events/deposit.hpp"

namespace depositd {
namespace {

JsonObject credit_json(const Deposit& deposit, const ChainView& chain) {
  return Fields(5)
      .add("deposit_id", deposit.id)
      .add("user_id", deposit.user_id)
      .add("chain", chain.name)
      .add("asset", deposit.asset)
      .add("amount", deposit.transfer.amount.to_string(deposit.decimals))
      .take();
}

}  // namespace

JsonObject deposit_json(const Deposit& deposit, const ChainView& chain) {
  const Transfer& transfer = deposit.transfer;
  const Family& family = chain.family;
  const auto address = [&](const Address& one) {
    return one.empty() ? Json() : to_json(family.format_address(one));
  };
  return Fields(24)
      .add("id", deposit.id)
      .add("status", deposit.status)
      .add("sequence", deposit.sequence)
      .add("chain", chain.name)
      .add("asset", deposit.asset)
      .put("contract", address(transfer.contract))
      .add("amount", transfer.amount.to_string(deposit.decimals))
      .add("amount_raw", transfer.amount.to_string())
      .add("decimals", deposit.decimals)
      .put("from_address", address(transfer.from))
      .put("to_address", address(transfer.to))
      .add("user_id", deposit.user_id)
      .put("payment_order_id", nullptr)
      .add("tx_hash", family.format_hash(transfer.tx_hash.bytes()))
      .add("transfer_index", transfer.index)
      .add("block_number", transfer.block.height)
      .add("block_hash", family.format_hash(transfer.block.hash.bytes()))
      .add("block_time", transfer.block_time)
      .add("confirmations", confirmations(deposit, chain.head))
      .add("ignored", deposit.ignored)
      .add("credited_at", deposit.credited_at)
      .put("credit_event_id", deposit.credited_at ? to_json(credit_event_id(deposit.id)) : Json())
      .take();
}

Event deposit_event(const Deposit& deposit, const ChainView& chain, Time now) {
  JsonObject data = deposit_json(deposit, chain);
  if (deposit.credited_at) data.emplace("credit", credit_json(deposit, chain));
  return make_event(event_id(deposit), "deposit." + std::string(to_string(deposit.status)), now,
                    std::move(data));
}

}  // namespace depositd
