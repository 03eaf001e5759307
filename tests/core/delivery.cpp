#include "core/webhooks/delivery.hpp"

#include "core/pacing.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("a delivery is retried on schedule, and then becomes a dead letter") {
  const std::vector<Duration> schedule = {10s, 100s};
  const Time now;
  CHECK(evaluate_attempt({204}, 0, schedule, now, 0).status == DeliveryStatus::succeeded);
  CHECK(evaluate_attempt({302}, 0, schedule, now, 0).next_attempt_at == now + 9s);
  CHECK(evaluate_attempt({}, 1, schedule, now, 1).next_attempt_at == now + 110s);
  CHECK(evaluate_attempt({500}, 2, schedule, now, 0).status == DeliveryStatus::dead_letter);
  CHECK(evaluate_attempt({429, 60s}, 0, schedule, now, 0).next_attempt_at == now + 60s);
  CHECK(evaluate_attempt({429, 999h}, 0, schedule, now, 0).next_attempt_at == now + 24h);

  const AttemptResult gone = evaluate_attempt({410}, 2, schedule, now, 0);
  CHECK(gone.disable_endpoint);
  CHECK(gone.status == DeliveryStatus::failed);
}

TEST_CASE("an adaptive size settles below a limit that it does not know") {
  AdaptiveSize batch(8, 2000);
  int failures = 0;
  for (int call = 0; call < 1000; ++call) {
    const bool fits = batch.size() <= 100;
    failures += fits ? 0 : 1;
    fits ? batch.succeeded_at(batch.size()) : batch.failed_at(batch.size());
  }
  CHECK(batch.size() >= 50);
  CHECK(failures < 70);
}

}  // namespace depositd::test
