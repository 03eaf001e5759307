#include "core/review.hpp"

#include <utility>

namespace depositd {
namespace {

std::optional<Ignored> reason_to_ignore(const Claim& claim, const Circumstances& facts) {
  if (facts.is_historical) return Ignored::historical;
  if (facts.origin != Origin::outsider) return Ignored::internal;
  if (facts.is_below_minimum && claim.purpose != Purpose::order) return Ignored::dust;
  return std::nullopt;
}

Claim for_staff(Claim claim, ExceptionKind problem) {
  claim.purpose = Purpose::exception;
  claim.problem = problem;
  return claim;
}

}  // namespace

Claim review(Claim claim, const Circumstances& facts) {
  claim.ignored = reason_to_ignore(claim, facts);
  if (facts.may_be_settled) return for_staff(std::move(claim), ExceptionKind::already_settled);
  if (claim.ignored == Ignored::internal && facts.origin == Origin::merchant &&
      !facts.is_below_minimum)
    return for_staff(std::move(claim), ExceptionKind::internal_transfer);
  if (claim.ignored) return {Purpose::ignored, std::move(claim.user_id), {}, {}, claim.ignored};

  if (claim.purpose == Purpose::order && facts.was_paid_before_restore)
    claim.problem = ExceptionKind::paid_before_restore;
  if (claim.purpose == Purpose::user && facts.is_unlisted)
    return for_staff(std::move(claim), ExceptionKind::unlisted_asset);
  return claim;
}

}  // namespace depositd
