#include "core/deposits/review.hpp"

#include <utility>

namespace depositd {
namespace {

std::optional<Ignored> reason_to_ignore(const Attribution& attribution, const ReviewFacts& facts) {
  if (facts.is_historical) return Ignored::historical;
  if (facts.origin != Origin::outsider) return Ignored::internal;
  if (facts.is_below_minimum && !facts.completes_order && attribution.purpose != Purpose::order)
    return Ignored::dust;
  return std::nullopt;
}

Attribution for_staff(Attribution attribution, ExceptionKind problem) {
  attribution.purpose = Purpose::exception;
  attribution.problem = problem;
  return attribution;
}

}  // namespace

Attribution review(Attribution attribution, const ReviewFacts& facts) {
  attribution.ignored = reason_to_ignore(attribution, facts);
  if (facts.may_be_settled)
    return for_staff(std::move(attribution), ExceptionKind::already_settled);
  if (attribution.ignored == Ignored::internal && facts.origin == Origin::merchant &&
      !facts.is_below_minimum)
    return for_staff(std::move(attribution), ExceptionKind::internal_transfer);
  if (attribution.ignored)
    return {Purpose::ignored, std::move(attribution.user_id), {}, {}, attribution.ignored};

  if (attribution.purpose == Purpose::order && facts.was_paid_before_restore)
    attribution.problem = ExceptionKind::paid_before_restore;
  if (attribution.purpose == Purpose::part && facts.was_paid_before_restore)
    return for_staff(std::move(attribution), ExceptionKind::paid_before_restore);
  if (attribution.purpose == Purpose::user && facts.is_unlisted)
    return for_staff(std::move(attribution), ExceptionKind::unlisted_asset);
  return attribution;
}

}  // namespace depositd
