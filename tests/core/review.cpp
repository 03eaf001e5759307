#include "core/deposits/review.hpp"

#include <format>

#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

/// Returns the purpose, then the reason to ignore, then the kind of exception.
std::string reviewed(Purpose purpose, const ReviewFacts& facts) {
  const Attribution attribution = review({purpose, "7"}, facts);
  CHECK(attribution.user_id == "7");
  return std::format("{} {} {}", to_string(attribution.purpose),
                     attribution.ignored ? to_string(*attribution.ignored) : "-",
                     attribution.problem ? to_string(*attribution.problem) : "-");
}

}  // namespace

TEST_CASE("a deposit's age, origin, size and history can override its match") {
  using enum Purpose;
  using enum Origin;
  CHECK(reviewed(user, {}) == "user - -");
  CHECK(reviewed(user, {.is_historical = true}) == "ignored historical -");
  CHECK(reviewed(user, {.origin = merchant, .is_historical = true}) == "ignored historical -");
  CHECK(reviewed(user, {.is_below_minimum = true}) == "ignored dust -");
  CHECK(reviewed(order, {.is_below_minimum = true}) == "order - -");
  CHECK(reviewed(user, {.origin = routine}) == "ignored internal -");
  CHECK(reviewed(user, {.origin = merchant}) == "exception internal internal_transfer");
  CHECK(reviewed(order, {.origin = merchant}) == "exception internal internal_transfer");
  CHECK(reviewed(user, {.origin = merchant, .is_below_minimum = true}) == "ignored internal -");
  CHECK(reviewed(user, {.may_be_settled = true}) == "exception - already_settled");
  CHECK(reviewed(user, {.is_below_minimum = true, .may_be_settled = true}) ==
        "exception dust already_settled");
  CHECK(reviewed(user, {.is_unlisted = true}) == "exception - unlisted_asset");
  CHECK(reviewed(order, {.is_unlisted = true}) == "order - -");
  CHECK(reviewed(order, {.was_paid_before_restore = true}) == "order - paid_before_restore");
  CHECK_FALSE(review({order}, {.was_paid_before_restore = true}).is_automatic());
}

}  // namespace depositd::test
