#include "core/deposits/witness.hpp"

#include <algorithm>

namespace depositd {

WitnessDecision decide_credit(const std::vector<WitnessAnswer>& answers, WitnessState state) {
  const bool was_disputed = state == WitnessState::disputed;
  const auto count = [&](WitnessAnswer kind) { return std::ranges::count(answers, kind); };
  const auto all = std::ssize(answers);
  const auto confirming = count(WitnessAnswer::confirms);
  if (count(WitnessAnswer::contradicts) == all) return WitnessDecision::refuted;
  if (count(WitnessAnswer::contradicts) > 0) return WitnessDecision::disputed;
  if (confirming == all || (confirming >= 2 && !was_disputed)) return WitnessDecision::upheld;
  const bool stands_alone =
      count(WitnessAnswer::not_yet) == 0 && count(WitnessAnswer::silent) < all;
  if (!stands_alone || was_disputed) return WitnessDecision::wait;
  // The only provider that has shown this deposit may be the provider that the operator has
  // removed.
  return state == WitnessState::doubted && confirming == 0 ? WitnessDecision::disputed
                                                           : WitnessDecision::waived;
}

WitnessAnswer answer_without_traces(const Transfer& payment, const Transfers& visible,
                                    const SignedAmount& unseen, const CoinEvidence& evidence) {
  if (!evidence.has_succeeded) return WitnessAnswer::contradicts;
  SignedAmount claimed = unseen;
  for (const Transfer& plain : visible) {
    // The transaction calls the recipient directly, so it cannot also pay through another contract.
    if (is_same_group(plain, payment)) return WitnessAnswer::contradicts;
    if (plain.to == payment.to && plain.contract.empty()) claimed += SignedAmount(plain.amount);
  }
  if (evidence.at_most && (SignedAmount(*evidence.at_most) - claimed).is_negative())
    return WitnessAnswer::contradicts;
  return (SignedAmount(evidence.at_least) - claimed).is_negative() ? WitnessAnswer::cannot_tell
                                                                   : WitnessAnswer::confirms;
}

bool shows(const Transfers& transfers, const Transfer& transfer) {
  return std::ranges::any_of(transfers, [&](Transfer other) {
    // The store does not keep these two fields as the node gave them, so they are not compared.
    other.position = transfer.position;
    other.is_own = transfer.is_own;
    return other == transfer;
  });
}

}  // namespace depositd
