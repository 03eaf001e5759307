#include "core/deposits/lifecycle.hpp"

#include <stdexcept>
#include <utility>

namespace depositd {

DepositLifecycle::DepositLifecycle(const CreditRules& rules, ScanPosition position, Time now,
                                   Report report)
    : rules_(rules), position_(position), now_(now), report_(std::move(report)) {}

Deposit DepositLifecycle::detect(DepositId id, const Transfer& transfer, Attribution attribution,
                                 std::optional<Settlement> staff_settlement) const {
  const Asset* asset = find_asset(rules_.assets, transfer.contract);
  if (asset == nullptr) throw std::logic_error("a transfer of an asset that is not configured");
  Deposit deposit{
      .id = id,
      .transfer = transfer,
      .asset = asset->symbol,
      .decimals = asset->decimals,
      .attribution = std::move(attribution),
      .sequence = rules_.sequence_floor,
      .recorded_at = now_,
      .staff_settlement = staff_settlement,
      .settled_at = staff_settlement ? std::optional(now_) : std::nullopt,
  };
  enter(deposit, DepositStatus::detected);
  return deposit;
}

void DepositLifecycle::see_again(Deposit& deposit, const Transfer& transfer,
                                 Attribution attribution,
                                 std::optional<Settlement> staff_settlement) const {
  if (deposit.status == DepositStatus::finalized ||
      (!has_lost_block(deposit) && deposit.transfer.block == transfer.block))
    return;

  deposit.orphaned_until.reset();
  // An order counts the amount, so it must forget the earlier amount first.
  const bool has_changed =
      attribution != deposit.attribution ||
      (attribution.counts_for_order() && deposit.transfer.amount != transfer.amount);
  if (has_changed && deposit.status != DepositStatus::reverted)
    enter(deposit, DepositStatus::reverted);

  const bool has_only_moved =
      deposit.status != DepositStatus::reverted && deposit.transfer.amount == transfer.amount;
  deposit.transfer = transfer;
  if (deposit.witness == WitnessState::upheld) deposit.witness = WitnessState::unheard;
  deposit.attribution = std::move(attribution);
  if (staff_settlement && !deposit.settlement()) {
    deposit.staff_settlement = staff_settlement;
    deposit.settled_at = now_;
  }
  if (has_only_moved) {
    ++deposit.sequence;
  } else {
    enter(deposit, DepositStatus::detected);
  }
}

void DepositLifecycle::change_user(Deposit& deposit, const std::string& user_id) const {
  const bool is_on_chain = !has_lost_block(deposit);
  deposit.orphaned_until.reset();
  if (deposit.status != DepositStatus::reverted) enter(deposit, DepositStatus::reverted);
  deposit.attribution.user_id = user_id;
  if (is_on_chain) enter(deposit, DepositStatus::detected);
}

void DepositLifecycle::apply_decision(Deposit& deposit, WitnessDecision decision) const {
  if (!awaits_witness(deposit) || decision == WitnessDecision::wait) return;
  deposit.witness = decision == WitnessDecision::upheld || decision == WitnessDecision::waived
                        ? WitnessState::upheld
                        : WitnessState::disputed;
  if (decision == WitnessDecision::refuted) enter(deposit, DepositStatus::reverted);
}

bool DepositLifecycle::awaits_witness(const Deposit& deposit) const {
  const bool is_unheard = rules_.needs_witness && deposit.witness == WitnessState::unheard &&
                          deposit.attribution.purpose != Purpose::ignored;
  return (is_unheard || deposit.witness == WitnessState::doubted ||
          deposit.witness == WitnessState::disputed) &&
         deposit.status == DepositStatus::confirmed && !deposit.orphaned_until &&
         deposit.transfer.block.height <= position_.finalized;
}

void DepositLifecycle::advance(Deposit& deposit) const {
  if (deposit.orphaned_until) {
    if (position_.scanned < *deposit.orphaned_until) return;
    deposit.orphaned_until.reset();
    enter(deposit, DepositStatus::reverted);
  }
  if (confirmations(deposit, position_.head) < rules_.confirmations_needed(deposit.transfer))
    return;
  if (deposit.status == DepositStatus::detected) enter(deposit, DepositStatus::confirmed);

  const bool is_final = deposit.transfer.block.height <= position_.finalized;
  if (deposit.status == DepositStatus::confirmed && is_final && !awaits_witness(deposit)) {
    deposit.finalized_at = now_;
    if (deposit.attribution.is_automatic()) mark_credited(deposit, rules_.valuation, now_);
    enter(deposit, DepositStatus::finalized);
  }
}

void DepositLifecycle::enter(Deposit& deposit, DepositStatus status) const {
  deposit.status = status;
  ++deposit.sequence;
  report_(deposit);
}

}  // namespace depositd
