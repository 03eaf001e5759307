#include "core/reconciliation/account.hpp"

#include <utility>

namespace depositd {
namespace {

constexpr int max_reads = 6;

CheckResult conclude(Account& account, CheckResult checked) {
  if (checked.check == Check::again && ++account.readings == max_reads)
    checked.check = Check::impossible;
  if (checked.check == Check::agrees || checked.check == Check::differs)
    account.checked_block = account.balance->low;
  account.balance.reset();
  if (checked.check == Check::again) return checked;

  account.is_due = false;
  account.suspect.reset();
  account.readings = 0;
  return checked;
}

}  // namespace

std::vector<Balance> balances_of(const std::vector<Amount>& amounts, BlockHeight low,
                                 BlockHeight high) {
  std::vector<Balance> balances;
  balances.reserve(amounts.size());
  for (const Amount& amount : amounts) {
    balances.push_back({amount, low, high});
  }
  return balances;
}

CheckResult check_account(Account& account, const Books& books, bool sees_outflows) {
  if (books.is_inconclusive) return conclude(account, {Check::again});

  SignedAmount gap = SignedAmount(account.balance.value().amount) -
                     account.opening.value_or(SignedAmount()) - books.flows;
  const bool is_new_difference = !gap.is_zero() && gap != account.difference;
  if (is_new_difference && std::exchange(account.suspect, gap) != gap)
    return conclude(account, {Check::again});

  if (!account.opening) {
    account.is_opening_estimated = is_new_difference && !gap.is_negative();
    account.opening =
        account.is_opening_estimated ? std::exchange(gap, SignedAmount()) : SignedAmount();
  }

  const SignedAmount change = gap - account.difference;
  const bool is_fee = account.contract.empty() && books.has_sent;
  if (!gap.is_zero() && change.is_negative() && (is_fee || !sees_outflows)) {
    return conclude(account, {Check::agrees,
                              std::pair(is_fee ? MovementKind::fee : MovementKind::swept, change)});
  }
  account.difference = gap;
  return conclude(account, {change.is_zero() ? Check::agrees : Check::differs});
}

}  // namespace depositd
