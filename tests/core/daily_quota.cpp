#include "core/scan/daily_quota.hpp"

#include "core/operations/alert.hpp"
#include "core/pacing.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("optional work never uses the quota that the day's blocks need") {
  const std::int64_t block_calls = GENERATE(100, 5000, 9400);
  const Day day = std::chrono::sys_days(std::chrono::days(20'000));
  DailyQuota quota(10'000, day, 0);
  std::int64_t spare = 0;
  for (std::int64_t call = 0; call < block_calls; ++call) {
    const Time now = day + Duration(24h) * call / block_calls;
    for (; quota.allows_spare(now); ++spare) {
      quota.count_call(now);
    }
    if (!quota.allows(now)) FAIL("call " << call << " is refused");
    quota.count_call(now);
  }
  CHECK(spare + block_calls > 8000);
  CHECK(quota.used(day + 24h) == 0);
}

TEST_CASE("a day's work that only just fits is all done, with no warning") {
  const Day day = std::chrono::sys_days(std::chrono::days(20'000));
  DailyQuota quota(10'000, day, 0);
  for (std::int64_t call = 0; call < 9600; ++call) {
    const Time now = day + Duration(24h) * call / 9600;
    if (!quota.allows_spare(now) || quota.is_nearly_spent(now)) FAIL("at call " << call);
    quota.count_call(now);
  }
  CHECK(quota.is_nearly_spent(day + 12h));
}

TEST_CASE("a rate limit allows one second's requests at once, and then only its steady rate") {
  RateLimit limit;
  const auto admitted = [&](Duration at) {
    int count = 0;
    while (limit.admit(Pacer::Instant(1h + at), 100)) {
      ++count;
    }
    return count;
  };
  CHECK(admitted(0ms) == 100);
  CHECK(admitted(100ms) == 10);
  CHECK(admitted(1min) == 100);
}

TEST_CASE("a time without deposits is unusual only compared with the chain's usual frequency") {
  CHECK_FALSE(DepositFrequency{500, Time(), 1min}.is_unusually_silent(Time(59min)));
  CHECK(DepositFrequency{500, Time(), 1min}.is_unusually_silent(Time(61min)));
  CHECK_FALSE(DepositFrequency{500, Time(), 9h}.is_unusually_silent(Time(20h)));
  CHECK_FALSE(DepositFrequency{5, Time(), 1min}.is_unusually_silent(Time(200h)));
}

}  // namespace depositd::test
