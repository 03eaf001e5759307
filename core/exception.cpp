#include "core/exception.hpp"

#include <algorithm>

#include "core/refusal.hpp"

namespace depositd {

const ExceptionStep* Exception::latest() const {
  const auto found = std::ranges::find_last_if(
      history, [](const ExceptionStep& step) { return !step.is_proposal; });
  return found.empty() ? nullptr : &found.front();
}

bool Exception::is_settled() const {
  using enum Action;
  const Action last = latest() != nullptr ? latest()->action : opened;
  return last == credit || last == refunded || last == settled_externally;
}

bool Exception::may_have_settled(const Transfer& transfer, std::string_view asset) const {
  if (deposit || !is_settled()) return false;
  return mismatch ? mismatch->may_include(transfer, asset) : tx_hash == transfer.tx_hash;
}

ExceptionId exception_id(const DepositId& deposit) {
  return ExceptionId(derive_id({"exception", deposit.bytes()}));
}

void check_resolution(const Exception& exception, const Deposit* deposit, Action action) {
  const auto refuse = [](const char* code, std::string_view reason) {
    throw Refusal(Refusal::Kind::conflict, code, "{}", reason);
  };
  if (!exception.is_open()) refuse("already_resolved", "the exception is resolved already");
  if (action == Action::ignore) return;
  if (action == Action::notify) {
    if (!exception.rejection)
      refuse("action_not_possible", "only a rejected event can be sent again");
    return;
  }
  if (deposit == nullptr) {
    if (action == Action::credit) refuse("action_not_possible", "no deposit is recorded to credit");
    return;
  }
  if (deposit->status != DepositStatus::finalized)
    refuse("not_final", "the deposit is not final yet");
  if (deposit->credited_at && (action == Action::credit || !exception.rejection)) {
    refuse("already_credited", "the deposit is in a credit event already");
  }
  if (action == Action::credit && deposit->claim.ignored == Ignored::internal) {
    refuse("action_not_possible", "the money came from one of own_senders");
  }
}

bool repeats_proposal(const Exception& exception, const ExceptionStep& step) {
  const ExceptionStep& last = exception.history.back();
  return last.is_proposal && last.action == step.action && last.user_id == step.user_id &&
         last.reference == step.reference;
}

}  // namespace depositd
