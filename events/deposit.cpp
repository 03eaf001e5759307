#include "events/deposit.hpp"

namespace depositd {
namespace {

JsonObject with_ledger_amount(JsonObject object, const DepositView& view) {
  if (const auto decimals = view.chain.ledger_decimals) {
    object.emplace("ledger_amount",
                   view.deposit.transfer.amount.in_units_of(*decimals, view.deposit.decimals));
  }
  return object;
}

}  // namespace

JsonObject credit_json(const DepositView& view) {
  const Deposit& deposit = view.deposit;
  Fields credit(6);
  credit.add("deposit_id", deposit.id)
      .add("user_id", deposit.claim.user_id)
      .add("chain", view.chain.name)
      .add("asset", deposit.asset)
      .add("amount", deposit.transfer.amount.to_string(deposit.decimals));
  return with_ledger_amount(credit.take(), view);
}

JsonObject deposit_json(const DepositView& view) {
  const Deposit& deposit = view.deposit;
  const ChainView& chain = view.chain;
  const Claim& claim = deposit.claim;
  const Transfer& transfer = deposit.transfer;
  const Family& family = chain.family;
  const auto address = [&](const Address& one) {
    return one.empty() ? Json() : to_json(family.format_address(one));
  };
  Fields fields(27);
  fields.add("id", deposit.id)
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
      .add("user_id", claim.user_id)
      .add("payment_order_id", claim.purpose == Purpose::order ? claim.order : std::nullopt)
      .add("tx_hash", family.format_hash(transfer.tx_hash.bytes()))
      .add("transfer_index", transfer.index)
      .add("block_number", transfer.block.height)
      .add("block_hash", family.format_hash(transfer.block.hash.bytes()))
      .add("block_time", transfer.block_time)
      .add("confirmations", confirmations(deposit, chain.head))
      .add("ignored", claim.ignored)
      .add("settlement", deposit.settlement())
      .add("credited_at", deposit.credited_at)
      .put("credit_event_id", deposit.credited_at ? to_json(credit_event_id(deposit.id)) : Json())
      .add("ledger_reference", deposit.ledger_reference);
  return with_ledger_amount(fields.take(), view);
}

Event deposit_event(const DepositView& view, Time now) {
  const Deposit& deposit = view.deposit;
  JsonObject data = deposit_json(view);
  if (deposit.credited_at) data.emplace("credit", credit_json(view));
  return make_event(event_id(deposit), "deposit." + std::string(to_string(deposit.status)), now,
                    std::move(data));
}

}  // namespace depositd
