#include "core/deposits/read_conflict.hpp"

#include <algorithm>
#include <iterator>

namespace depositd {

bool ReadConflict::covers(const Transfer& transfer) const {
  return is_same_group(transfer, deposit.transfer);
}

bool contradicts(const Transfer& transfer, const Deposit& deposit) {
  if (transfer.amount == deposit.transfer.amount) return false;
  return deposit.status == DepositStatus::finalized ||
         (!has_lost_block(deposit) && transfer.block == deposit.transfer.block);
}

ReadConflict conflict_over(const Deposit& deposit, const Transfers& transfers) {
  ReadConflict conflict{deposit};
  std::ranges::copy_if(transfers, std::back_inserter(conflict.transfers),
                       [&](const Transfer& transfer) { return conflict.covers(transfer); });
  return conflict;
}

}  // namespace depositd
