#include "core/deposits/witness.hpp"

#include <algorithm>

#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

using Witnesses = std::vector<WitnessAnswer>;

/// Returns every way in which one to three providers can answer.
std::vector<Witnesses> all_witness_answers() {
  using enum WitnessAnswer;
  std::vector<Witnesses> all = {{}};
  for (std::size_t i = 0; all[i].size() < 3; ++i) {
    for (const WitnessAnswer answer : {confirms, contradicts, not_yet, silent, cannot_tell}) {
      Witnesses longer = all[i];
      longer.push_back(answer);
      all.push_back(std::move(longer));
    }
  }
  all.erase(all.begin());
  return all;
}

}  // namespace

TEST_CASE("the providers' answers decide whether a deposit is credited") {
  using enum WitnessAnswer;
  using enum WitnessDecision;
  const auto [answers, at_first, after_dispute] =
      GENERATE(table<Witnesses, WitnessDecision, WitnessDecision>({
          {{confirms}, upheld, upheld},
          {{confirms, confirms}, upheld, upheld},
          {{confirms, confirms, silent}, upheld, WitnessDecision::wait},
          {{confirms, not_yet}, WitnessDecision::wait, WitnessDecision::wait},
          {{confirms, silent}, waived, WitnessDecision::wait},
          {{confirms, cannot_tell}, waived, WitnessDecision::wait},
          {{silent, silent}, WitnessDecision::wait, WitnessDecision::wait},
          {{confirms, contradicts}, disputed, disputed},
          {{confirms, confirms, contradicts}, disputed, disputed},
          {{silent, contradicts}, disputed, disputed},
          {{contradicts, contradicts}, refuted, refuted},
      }));
  CHECK(decide_credit(answers, WitnessState::unheard) == at_first);
  CHECK(decide_credit(answers, WitnessState::disputed) == after_dispute);
}

TEST_CASE("no credit passes a contradiction, and only full agreement ends a dispute") {
  for (Witnesses answers : all_witness_answers()) {
    const auto is_credited = [&](bool was_disputed) {
      const WitnessDecision decision =
          decide_credit(answers, was_disputed ? WitnessState::disputed : WitnessState::unheard);
      return decision == WitnessDecision::upheld || decision == WitnessDecision::waived;
    };
    if (std::ranges::contains(answers, WitnessAnswer::contradicts)) CHECK_FALSE(is_credited(false));
    CHECK(is_credited(true) ==
          (std::ranges::count(answers, WitnessAnswer::confirms) == std::ssize(answers)));

    const WitnessDecision decision = decide_credit(answers, WitnessState::unheard);
    std::ranges::reverse(answers);
    CHECK(decide_credit(answers, WitnessState::unheard) == decision);
  }
}

TEST_CASE("a provider without traces answers from the recipient's balances") {
  using enum WitnessAnswer;
  const Transfer payment{.tx_hash = TxHash("by a contract"), .to = address(1), .amount = Amount(5)};
  const Transfers plain = {{.tx_hash = TxHash("plain"), .to = address(1), .amount = Amount(2)}};
  const auto answer = [&](const CoinEvidence& evidence, const Transfers& visible) {
    return answer_without_traces(payment, visible, SignedAmount(payment.amount), evidence);
  };
  CHECK(answer({.at_least = Amount(7)}, plain) == confirms);
  CHECK(answer({.at_least = Amount(6)}, plain) == cannot_tell);
  CHECK(answer({.at_most = Amount(6)}, plain) == contradicts);
  CHECK(answer({.has_succeeded = false, .at_least = Amount(7)}, plain) == contradicts);
  CHECK(answer({.at_least = Amount(70)}, {payment}) == contradicts);
}

TEST_CASE("a deposit from a removed provider is held until a remaining provider confirms it") {
  using enum WitnessAnswer;
  CHECK(decide_credit({cannot_tell}, WitnessState::doubted) == WitnessDecision::disputed);
  CHECK(decide_credit({silent, cannot_tell}, WitnessState::doubted) == WitnessDecision::disputed);
  CHECK(decide_credit({silent, confirms}, WitnessState::doubted) == WitnessDecision::waived);
}

}  // namespace depositd::test
