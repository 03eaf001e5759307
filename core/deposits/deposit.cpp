#include "core/deposits/deposit.hpp"

#include <algorithm>

#include "codec/bytes.hpp"

namespace depositd {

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
