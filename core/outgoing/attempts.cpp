#include "core/outgoing/attempts.hpp"

#include <algorithm>

namespace depositd {

std::vector<const SignedTx*> counted(const Attempts& attempts) {
  std::vector<const SignedTx*> found;
  for (const SignedTx& attempt : attempts) {
    if (attempt.tx_outcome.state == StepState::dropped) continue;
    const auto rival = std::ranges::find_if(
        found, [&](const SignedTx* one) { return one->conflicts_with(attempt); });
    if (rival == found.end()) {
      found.push_back(&attempt);
    } else if (!(*rival)->is_on_chain()) {
      *rival = &attempt;
    }
  }
  return found;
}

std::vector<const SignedTx*> awaited(const Attempts& attempts) {
  std::vector<const SignedTx*> found = counted(attempts);
  std::erase_if(found, [](const SignedTx* attempt) { return attempt->is_on_chain(); });
  return found;
}

const SignedTx* latest_live(const Attempts& attempts, StepKind kind) {
  const auto found = std::ranges::find_last_if(attempts, [&](const SignedTx& attempt) {
    return attempt.kind == kind &&
           (attempt.is_open() || attempt.tx_outcome.state == StepState::succeeded);
  });
  return found.empty() ? nullptr : &found.front();
}

bool may_replace(const Attempts& attempts, const SignedTx& pending, Time now,
                 Duration replace_after) {
  constexpr int max_replacements = 8;
  const auto signings = std::ranges::count_if(
      attempts, [&](const SignedTx& one) { return one.conflicts_with(pending); });
  return pending.is_replaceable() && !pending.tx_outcome.block &&
         now - pending.signed_at >= replace_after && signings <= max_replacements;
}

std::ptrdiff_t count_losses(const Attempts& attempts) {
  return std::ranges::count_if(attempts, [](const SignedTx& attempt) {
    return attempt.tx_outcome.state != StepState::succeeded && !attempt.tx_outcome.failure.empty();
  });
}

bool record_outcome(Attempts& attempts, std::size_t place, TxOutcome tx_outcome) {
  SignedTx& attempt = attempts.at(place);
  if (!attempt.is_open()) return false;
  const auto is_mined_rival = [&](const SignedTx& other) {
    return &other != &attempt && other.conflicts_with(attempt) && other.is_on_chain();
  };
  // Another of our transactions has taken the place of this one. This attempt is dropped when that
  // transaction becomes final.
  if (tx_outcome.state == StepState::dropped && std::ranges::any_of(attempts, is_mined_rival))
    return false;
  attempt.tx_outcome = std::move(tx_outcome);
  if (attempt.is_open()) return false;

  for (SignedTx& other : attempts) {
    if (attempt.is_on_chain() && other.is_open() && other.conflicts_with(attempt))
      other.tx_outcome = {StepState::dropped};
  }
  return true;
}

Amount total_fees(const Attempts& attempts) {
  Amount total;
  for (const SignedTx& attempt : attempts) {
    total = total + attempt.tx_outcome.fee.value_or(Amount());
  }
  return total;
}

Transfers moved_by(const SignedTx& sent, BlockHeight block, const Address& contract,
                   const Transfers& logged) {
  Transfers moved;
  if (contract.empty()) moved.push_back({.from = sent.from, .to = sent.to, .amount = sent.amount});
  std::ranges::copy_if(logged, std::back_inserter(moved), [&](const Transfer& one) {
    return !contract.empty() && one.contract == contract && one.from == sent.from &&
           moves_money(one);
  });
  for (Transfer& transfer : moved) {
    transfer.block = {block};
    transfer.tx_hash = sent.tx_hash;
  }
  return moved;
}

}  // namespace depositd
