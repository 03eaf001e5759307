#include "workflows/deposits/read_conflicts.hpp"

#include <format>

#include "codec/text.hpp"

namespace depositd {

ExceptionId conflict_exception_id(const ReadConflict& conflict) {
  const Transfer& transfer = conflict.deposit.transfer;
  return ExceptionId(derive_id(
      {"conflict", transfer.tx_hash.bytes(), transfer.contract.bytes(), transfer.to.bytes()}));
}

void report_conflict(UnitOfWork& unit_of_work, const ChainConfig& chain,
                     const ReadConflict& conflict) {
  const ExceptionId id = conflict_exception_id(conflict);
  if (unit_of_work.find_exception(id) != nullptr) return;

  const Deposit& deposit = conflict.deposit;
  std::vector<std::string> amounts;
  amounts.reserve(conflict.transfers.size());
  for (const Transfer& transfer : conflict.transfers) {
    amounts.push_back(transfer.amount.to_string(deposit.decimals));
  }
  const std::string note = std::format(
      "{} is final with {} {}, but a later read shows that its transaction paid {} to {}.",
      to_string(deposit.id), deposit.transfer.amount.to_string(deposit.decimals), deposit.asset,
      join(amounts, " and "), chain.family().format_address(deposit.transfer.to));
  unit_of_work.open({.id = id,
                     .kind = ExceptionKind::contradicted_credit,
                     .network = chain.network.key(),
                     .tx_hash = deposit.transfer.tx_hash,
                     .chain = chain.name,
                     .family = std::string(chain.family().name())},
                    {.note = note}, nullptr);
}

}  // namespace depositd
