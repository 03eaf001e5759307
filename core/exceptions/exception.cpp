#include "core/exceptions/exception.hpp"

#include <algorithm>

namespace depositd {

std::optional<Settlement> settlement_of(Action action) {
  if (action == Action::credit || action == Action::accept) return Settlement::credited;
  if (action == Action::refund) return Settlement::refunding;
  if (action == Action::refunded) return Settlement::refunded;
  if (action == Action::settled_externally) return Settlement::settled_externally;
  return std::nullopt;
}

const ExceptionStep* Exception::latest() const {
  const auto found = std::ranges::find_last_if(
      history, [](const ExceptionStep& step) { return !step.is_proposal; });
  return found.empty() ? nullptr : &found.front();
}

std::optional<Settlement> Exception::settlement() const {
  return latest() != nullptr ? settlement_of(latest()->action) : std::nullopt;
}

bool Exception::may_have_settled(const Transfer& transfer, std::string_view asset) const {
  if (deposit || !settlement()) return false;
  return mismatch ? mismatch->may_include(transfer, asset) : tx_hash == transfer.tx_hash;
}

ExceptionId exception_id(const DepositId& deposit) {
  return ExceptionId(derive_id({"exception", deposit.bytes()}));
}

bool repeats_proposal(const Exception& exception, const ExceptionStep& step) {
  const ExceptionStep& last = exception.history.back();
  return last.is_proposal && last.action == step.action && last.user_id == step.user_id &&
         last.reference == step.reference;
}

}  // namespace depositd
