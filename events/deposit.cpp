#include "events/deposit.hpp"

#include <utility>

namespace depositd {
namespace {

EventType event_type(DepositStatus status) {
  switch (status) {
    case DepositStatus::detected:
      return EventType::deposit_detected;
    case DepositStatus::confirmed:
      return EventType::deposit_confirmed;
    case DepositStatus::finalized:
      return EventType::deposit_finalized;
    case DepositStatus::reverted:
      return EventType::deposit_reverted;
  }
  std::unreachable();
}

/// Writes addresses and hashes in the format of their chain family.
struct FamilyJson {
  const Family& family;

  Json operator()(const Address& address) const {
    return address.empty() ? Json() : to_json(family.format_address(address));
  }
  Json operator()(const TxHash& hash) const { return to_json(family.format_hash(hash.bytes())); }
  Json operator()(const BlockHash& hash) const { return to_json(family.format_hash(hash.bytes())); }
  auto operator()(const auto& value) const -> decltype(to_json(value)) { return to_json(value); }
};

JsonObject with_ledger_amount(JsonObject object, const DepositView& view, const Amount& amount) {
  if (const auto decimals = view.chain.ledger_decimals)
    object.emplace("ledger_amount", amount.in_units_of(*decimals, view.deposit.decimals));
  return object;
}

JsonObject credit_of(const DepositView& view, const Amount& amount) {
  const Deposit& deposit = view.deposit;
  Fields credit(6);
  credit.add("deposit_id", deposit.id)
      .add("user_id", deposit.attribution.user_id)
      .add("chain", view.chain.name)
      .add("asset", deposit.asset)
      .add("amount", amount.to_string(deposit.decimals));
  return with_ledger_amount(credit.take(), view, amount);
}

}  // namespace

JsonObject credit_json(const DepositView& view) {
  return credit_of(view, view.deposit.transfer.amount);
}

JsonObject credit_json(std::span<const DepositView> parts) {
  Amount total;
  JsonArray list;
  for (const auto& [deposit, chain] : parts) {
    total = total + deposit.transfer.amount;
    list.emplace_back(Fields(2)
                          .add("deposit_id", deposit.id)
                          .add("amount", deposit.transfer.amount.to_string(deposit.decimals))
                          .take());
  }
  JsonObject credit = credit_of(parts.back(), total);
  credit.emplace("parts", std::move(list));
  return credit;
}

JsonObject deposit_json(const DepositView& view) {
  const Deposit& deposit = view.deposit;
  Fields fields(29);
  fields.add_shown(deposit, FamilyJson{view.chain.family})
      .add("chain", view.chain.name)
      .add("amount", deposit.transfer.amount.to_string(deposit.decimals))
      .add("amount_raw", deposit.transfer.amount.to_string())
      .add("payment_order_id", deposit.paid_order())
      .add("confirmations", confirmations(deposit, view.chain.head))
      .add("settlement", deposit.settlement())
      .put("credit_event_id", deposit.credited_at ? to_json(credit_event_id(deposit)) : Json())
      .add("ledger_reference", deposit.ledger_reference);
  return with_ledger_amount(fields.take(), view, deposit.transfer.amount);
}

Event deposit_event(const DepositView& view, Time now) {
  const Deposit& deposit = view.deposit;
  JsonObject data = deposit_json(view);
  if (deposit.credited_at) data.emplace("credit", credit_json(view));
  return make_event(event_id(deposit), event_type(deposit.status), now, std::move(data));
}

}  // namespace depositd
