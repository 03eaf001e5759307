#include "core/outgoing/sweep_state_machine.hpp"

#include <algorithm>
#include <random>

#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

/// A token sweep on a chain with nonces. A transaction counts as stuck after three minutes.
struct SweepRun {
  std::size_t sign(StepKind kind, std::int64_t nonce) {
    SignedTx& step = sweep.steps.emplace_back();
    step.kind = kind;
    step.amount = Amount(7);
    step.parameters.nonce = nonce;
    step.from = address(kind == StepKind::transfer ? 1 : 2);
    step.signed_at = now;
    step.tx_outcome.state = StepState::pending;
    return sweep.steps.size() - 1;
  }

  void learn(std::size_t step, StepState state, std::string failure = "") {
    apply_outcome(sweep, step, {state, BlockHeight{100}, Amount(1), std::move(failure)});
  }

  SweepAction::Kind next() const { return next_action(sweep, now, 3min).kind; }

  Sweep sweep;
  Time now{1000s};
};

}  // namespace

TEST_CASE_METHOD(SweepRun, "a sweep signs one transaction at a time, and ends when all are final") {
  using enum SweepAction::Kind;
  CHECK(next() == plan);
  const std::size_t top_up = sign(StepKind::top_up, 0);
  CHECK(next() == await);
  learn(top_up, StepState::mined);
  CHECK(next() == plan);
  const std::size_t transfer = sign(StepKind::transfer, 0);
  learn(transfer, StepState::mined);
  CHECK(next() == await);
  learn(transfer, StepState::succeeded);
  CHECK(sweep.outcome == SweepStatus::finalized);
  CHECK(next() == await);
  learn(top_up, StepState::succeeded);
  CHECK(next() == SweepAction::Kind::end);
}

TEST_CASE_METHOD(SweepRun, "a stuck transaction is replaced eight times at most") {
  sign(StepKind::transfer, 0);
  now += 179s;
  CHECK(next() == SweepAction::Kind::await);
  now += 1s;
  for (; next() == SweepAction::Kind::replace; now += 3min) {
    sign(StepKind::transfer, 0);
  }
  CHECK(sweep.steps.size() == 9);
  CHECK(awaited(sweep.steps) == std::vector<const SignedTx*>{&sweep.steps.back()});
}

TEST_CASE_METHOD(SweepRun, "a failure on the chain fails the sweep, and so does a third loss") {
  const auto [state, tries] =
      GENERATE(table<StepState, int>({{StepState::failed, 1}, {StepState::dropped, 3}}));
  for (int nonce = 0; nonce < tries; ++nonce) {
    CHECK(next() == SweepAction::Kind::plan);
    learn(sign(StepKind::transfer, nonce), state, "out of gas");
  }
  CHECK(sweep.outcome == SweepStatus::failed);
  CHECK_THAT(sweep.reason, Contains("out of gas"));
  CHECK(next() == SweepAction::Kind::end);
}

TEST_CASE_METHOD(SweepRun, "a sweep takes its lent stake back before it ends") {
  learn(sign(StepKind::delegation, 0), StepState::succeeded);
  learn(sign(StepKind::transfer, 0), GENERATE(StepState::succeeded, StepState::failed));
  CHECK(next() == SweepAction::Kind::reclaim);
  learn(sign(StepKind::reclaim, 1), StepState::succeeded);
  CHECK(next() == SweepAction::Kind::end);
}

TEST_CASE_METHOD(SweepRun, "whichever replacement is mined, the others are dropped") {
  std::mt19937 random(GENERATE(range(0U, 50U)));
  const std::size_t count = 2 + random() % 4;
  for (std::size_t i = 0; i < count; ++i) {
    sign(StepKind::transfer, 0);
  }
  const std::size_t winner = random() % count;
  learn(winner, StepState::mined);
  // A node calls the other transactions dropped before the winner is final.
  learn(random() % count, StepState::mined);
  for (std::size_t i = 0; i < count; ++i) {
    if (i != winner) learn(i, StepState::dropped, "its nonce is used");
  }
  CHECK_FALSE(sweep.outcome);
  CHECK(next() == SweepAction::Kind::await);

  learn(winner, StepState::succeeded);
  learn(winner, StepState::failed, "a final outcome never changes");
  CHECK(sweep.outcome == SweepStatus::finalized);
  CHECK(std::ranges::count(sweep.steps, StepState::dropped, [](const SignedTx& step) {
          return step.tx_outcome.state;
        }) == std::ssize(sweep.steps) - 1);
  CHECK(next() == SweepAction::Kind::end);
}

}  // namespace depositd::test
