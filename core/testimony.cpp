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

bool shows(const Transfers& transfers, const Transfer& transfer) {
  return std::ranges::any_of(transfers, [&](Transfer other) {
    // Neither is stored as the node gave it.
    other.order = transfer.order;
    other.is_own = transfer.is_own;
    return other == transfer;
  });
}

}  // namespace depositd
