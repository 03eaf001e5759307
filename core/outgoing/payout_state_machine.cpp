#include "core/outgoing/payout_state_machine.hpp"

#include <algorithm>
#include <format>

#include "core/refusal.hpp"

namespace depositd {
namespace {

void end_as(Payout& payout, PayoutStatus status, std::string reason, Time now) {
  payout.status = status;
  payout.reason = std::move(reason);
  payout.hold.reset();
  payout.ended_at = now;
}

void require_that(bool is_possible, const Payout& payout, std::string_view rule) {
  if (is_possible) return;
  throw Refusal(Refusal::Kind::conflict, "action_not_possible", "{}, and {} is {}", rule,
                payout.merchant_payout_id, to_string(payout.status));
}

void queue_again(Payout& payout) {
  payout.status = payout.hold ? PayoutStatus::waiting : PayoutStatus::queued;
  payout.reason = payout.hold ? held_by_restore : "";
}

bool has_delivered(const Payout& payout, const SignedTx& attempt, const Transfers& logged) {
  const Transfers moved = moved_by(attempt, {}, payout.contract, logged);
  return std::ranges::any_of(moved, [&](const Transfer& one) {
    return one.to == payout.to && one.amount == payout.amount;
  });
}

}  // namespace

void apply_outcome(Payout& payout, std::size_t place, TxOutcome tx_outcome, const Transfers& logged,
                   Time now) {
  if (payout.ended_at || !record_outcome(payout.attempts, place, std::move(tx_outcome))) return;
  const SignedTx& attempt = payout.attempts[place];
  if (attempt.tx_outcome.state == StepState::succeeded) {
    if (has_delivered(payout, attempt, logged))
      return end_as(payout, PayoutStatus::finalized, "", now);
    payout.hold = PayoutHold::review;
    payout.reason = "its transaction succeeded, but the token did not log the exact payment";
    return;
  }
  if (payout.live_attempt() != nullptr) return;
  if (attempt.tx_outcome.state == StepState::dropped) return queue_again(payout);
  end_as(payout, PayoutStatus::failed, "its transaction failed: " + attempt.tx_outcome.failure,
         now);
}

void add_attempt(Payout& payout, SignedTx attempt) {
  const auto known = std::ranges::find(payout.attempts, attempt.tx_hash, &SignedTx::tx_hash);
  if (known == payout.attempts.end()) {
    payout.attempts.push_back(std::move(attempt));
  } else {
    *known = std::move(attempt);
  }
  payout.status = PayoutStatus::sending;
  payout.reason.clear();
}

bool is_ready_to_sign(const Payout& payout) {
  return (payout.status == PayoutStatus::queued || payout.status == PayoutStatus::waiting) &&
         !payout.hold && payout.live_attempt() == nullptr;
}

bool has_lost_too_often(const Payout& payout) {
  constexpr int max_dropped = 5;
  // A transaction and its replacements count as one try.
  std::vector<const SignedTx*> tries;
  for (const SignedTx& attempt : payout.attempts) {
    const auto is_replaced = [&](const SignedTx* one) { return one->conflicts_with(attempt); };
    if (std::ranges::none_of(tries, is_replaced)) tries.push_back(&attempt);
  }
  return std::ssize(tries) >= max_dropped;
}

void make_wait(Payout& payout, std::string reason) {
  if (payout.live_attempt() == nullptr) payout.status = PayoutStatus::waiting;
  payout.reason = std::move(reason);
}

void fail(Payout& payout, std::string reason, Time now) {
  if (is_ready_to_sign(payout)) end_as(payout, PayoutStatus::failed, std::move(reason), now);
}

void approve(Payout& payout, const std::string& actor, Time now) {
  require_that(payout.status == PayoutStatus::pending_approval, payout,
               "only a payout that is pending_approval can be approved");
  if (payout.requested_by == actor)
    throw Refusal(Refusal::Kind::forbidden, "second_key_required",
                  "this key asked for the payout, so another key must approve it");
  payout.approved_by = actor;
  payout.approved_at = now;
  queue_again(payout);
}

void cancel(Payout& payout, Time now) {
  require_that(!payout.ended_at && payout.live_attempt() == nullptr, payout,
               "a payout can be canceled only until it is signed");
  end_as(payout, PayoutStatus::canceled, "", now);
}

void release(Payout& payout) {
  require_that(payout.hold == PayoutHold::restored, payout,
               "only a payout that a restore holds can be released");
  payout.hold.reset();
  payout.reason.clear();
  if (payout.status == PayoutStatus::waiting) queue_again(payout);
}

void end_review(Payout& payout, bool was_paid, std::string note, Time now) {
  require_that(payout.hold == PayoutHold::review, payout,
               "only a payout in review can be resolved");
  end_as(payout, was_paid ? PayoutStatus::finalized : PayoutStatus::failed, std::move(note), now);
}

void adopt_payment(Payout& payout, SignedTx payment, Time now) {
  require_that(
      !payout.ended_at && payout.live_attempt() == nullptr, payout,
      "a payment can be matched only with an unfinished payout that has no open transaction");
  payout.attempts.push_back(std::move(payment));
  end_as(payout, PayoutStatus::finalized, "", now);
}

}  // namespace depositd
