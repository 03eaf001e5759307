#include "core/testimony.hpp"

#include <algorithm>

namespace depositd {

Ruling rule_on(const std::vector<Testimony>& testimonies, bool was_disputed) {
  const auto count = [&](Testimony kind) { return std::ranges::count(testimonies, kind); };
  const auto all = std::ssize(testimonies);
  const auto confirming = count(Testimony::confirms);
  if (count(Testimony::contradicts) == all) return Ruling::refuted;
  if (count(Testimony::contradicts) > 0) return Ruling::disputed;
  if (confirming == all || (confirming >= 2 && !was_disputed)) return Ruling::upheld;
  const bool stands_alone = count(Testimony::not_yet) == 0 && count(Testimony::silent) < all;
  return stands_alone && !was_disputed ? Ruling::waived : Ruling::wait;
}

Testimony testify_without_traces(const Transfer& payment, const Transfers& visible,
                                 const Sum& unseen, const CoinEvidence& evidence) {
  if (!evidence.has_succeeded) return Testimony::contradicts;
  Sum claimed = unseen;
  for (const Transfer& plain : visible) {
    // The transaction calls the recipient itself, so it has no other contract to pay through.
    if (is_same_group(plain, payment)) return Testimony::contradicts;
    if (plain.to == payment.to && plain.contract.empty()) claimed += Sum(plain.amount);
  }
  if (evidence.at_most && (Sum(*evidence.at_most) - claimed).is_negative())
    return Testimony::contradicts;
  return (Sum(evidence.at_least) - claimed).is_negative() ? Testimony::cannot_tell
                                                          : Testimony::confirms;
}

bool shows(const Transfers& transfers, const Transfer& transfer) {
  return std::ranges::any_of(transfers, [&](Transfer other) {
    // Neither is stored as the node gave it.
    other.order = transfer.order;
    other.is_own = transfer.is_own;
    return other == transfer;
  });
}

}  // namespace depositd
