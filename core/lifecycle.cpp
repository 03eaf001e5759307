#include "core/lifecycle.hpp"

#include <stdexcept>
#include <utility>

namespace depositd {

Lifecycle::Lifecycle(const CreditRules& rules, Position position, Time now, Report report)
    : rules_(rules), position_(position), now_(now), report_(std::move(report)) {}

Deposit Lifecycle::detect(DepositId id, const Transfer& transfer, std::string user_id) const {
  const Asset* asset = find_asset(rules_.assets, transfer.contract);
  if (asset == nullptr) throw std::logic_error("a transfer of an asset that is not configured");
  Deposit deposit{
      .id = id,
      .transfer = transfer,
      .asset = asset->symbol,
      .decimals = asset->decimals,
      .user_id = std::move(user_id),
      .ignored = rules_.reason_to_ignore(transfer),
  };
  enter(deposit, DepositStatus::detected);
  return deposit;
}

void Lifecycle::see_again(Deposit& deposit, const Transfer& transfer) const {
  if (deposit.status == DepositStatus::finalized) return;
  const bool was_reverted = deposit.status == DepositStatus::reverted;
  if (!was_reverted && !deposit.orphaned_until && deposit.transfer.block == transfer.block) return;

  const std::optional<Ignored> ignored = rules_.reason_to_ignore(transfer);
  const bool same_money = deposit.transfer.amount == transfer.amount && deposit.ignored == ignored;
  deposit.orphaned_until.reset();
  // The receiver will hear no more of it, and so must not be left waiting.
  if (ignored && !deposit.ignored && !was_reverted) enter(deposit, DepositStatus::reverted);

  deposit.transfer = transfer;
  deposit.ignored = ignored;
  if (same_money && !was_reverted) {
    ++deposit.sequence;
  } else {
    enter(deposit, DepositStatus::detected);
  }
}

void Lifecycle::advance(Deposit& deposit) const {
  if (deposit.orphaned_until) {
    if (position_.scanned < *deposit.orphaned_until) return;
    deposit.orphaned_until.reset();
    enter(deposit, DepositStatus::reverted);
  }
  if (confirmations(deposit, position_.head) < rules_.confirmations_needed(deposit.transfer))
    return;
  if (deposit.status == DepositStatus::detected) enter(deposit, DepositStatus::confirmed);

  const bool is_final = deposit.transfer.block.height <= position_.finalized;
  if (deposit.status == DepositStatus::confirmed && is_final) {
    if (!deposit.ignored) deposit.credited_at = now_;
    enter(deposit, DepositStatus::finalized);
  }
}

void Lifecycle::enter(Deposit& deposit, DepositStatus status) const {
  deposit.status = status;
  ++deposit.sequence;
  if (!deposit.ignored) report_(deposit);
}

}  // namespace depositd
