#include "core/deposits/deposit.hpp"

#include <algorithm>

#include "codec/bytes.hpp"
#include "core/rates/currency.hpp"

namespace depositd {

void mark_credited(Deposit& deposit, const Valuation& valuation, Time now) {
  deposit.credited_at = now;
  const auto rate = valuation.rates.find(deposit.asset);
  // A token that anyone can mint must not stop the scan with an amount that overflows.
  constexpr std::size_t max_digits = 40;
  if (rate == valuation.rates.end() || deposit.transfer.amount.to_string().size() > max_digits)
    return;
  const Decimal value = Decimal::of(deposit.transfer.amount, deposit.decimals) * rate->second;
  deposit.fiat_value = value.rounded(minor_decimals(valuation.currency)).to_string();
  deposit.fiat_currency = valuation.currency;
}

DepositId deposit_id(std::string_view network, const Transfer& transfer) {
  return DepositId(
      derive_id({"deposit", network, transfer.tx_hash.bytes(), transfer.contract.bytes(),
                 transfer.to.bytes(), big_endian(transfer.index, 4)}));
}

EventId credit_event_id(const DepositId& deposit) {
  return EventId(derive_id({"credit", deposit.bytes()}));
}

EventId event_id(const Deposit& deposit) {
  if (deposit.status == DepositStatus::finalized) return credit_event_id(deposit.id);
  return EventId(
      derive_id({to_string(deposit.status), deposit.id.bytes(), big_endian(deposit.sequence, 8)}));
}

BlockCount confirmations(const Deposit& deposit, BlockHeight head) {
  if (has_lost_block(deposit)) return 0;
  return std::max<BlockCount>(1, head - deposit.transfer.block.height + 1);
}

}  // namespace depositd
