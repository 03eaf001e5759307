#include "actors/outgoing/prover.hpp"

#include <algorithm>

#include "async/gather.hpp"

namespace depositd {
namespace {

bool claims_finality(const ObservedTx& observed) {
  return observed.tx_outcome.state != StepState::pending &&
         observed.tx_outcome.state != StepState::mined;
}

/// Nodes report fees in different ways, so the fee is not compared.
bool is_same_outcome(const ObservedTx& left, const ObservedTx& right) {
  const auto payment = [](const Transfer& one) {
    return std::tie(one.contract, one.from, one.to, one.amount);
  };
  const auto tokens = [](const ObservedTx& observed) {
    Transfers transfers = observed.transfers;
    std::erase_if(transfers, [](const Transfer& one) { return one.contract.empty(); });
    return transfers;
  };
  return left.tx_outcome.state == right.tx_outcome.state &&
         left.tx_outcome.block == right.tx_outcome.block &&
         std::ranges::equal(tokens(left), tokens(right), {}, payment, payment);
}

}  // namespace

Task<FeeMarket> Prover::main_market() {
  return market_of(main_);
}

Task<std::vector<std::optional<ObservedTx>>> Prover::ask(std::vector<Question> questions) {
  std::vector<Votes> votes(questions.size());
  for (std::size_t turn = 0; turn < senders_.size(); ++turn) {
    co_await collect((main_ + turn) % senders_.size(), questions, votes);
  }
  std::vector<std::optional<ObservedTx>> answers(questions.size());
  for (std::size_t i = 0; i < questions.size(); ++i) {
    if (const ObservedTx* const outcome = agreed(votes[i])) {
      answers[i] = *outcome;
      continue;
    }
    if (std::ranges::any_of(votes[i], claims_finality))
      error_ = "a second provider has not confirmed the outcome of a payout";
    // The most cautious answer counts, so a transaction that any provider lacks is sent again.
    std::erase_if(votes[i], claims_finality);
    if (!votes[i].empty())
      answers[i] = std::ranges::min(votes[i], {},
                                    [](const ObservedTx& one) { return one.tx_outcome.state; });
  }
  co_return answers;
}

Task<bool> Prover::confirms_count(Address account, std::int64_t count) {
  for (std::size_t provider = 0; provider < senders_.size(); ++provider) {
    if (provider == main_) continue;
    try {
      const FeeMarket market = co_await market_of(provider);
      const std::optional<std::int64_t> seen =
          co_await senders_[provider]->mined_count(market, account);
      if (seen >= count) co_return true;
    } catch (const ProviderError& error) {
      error_ = error.what();
    }
  }
  co_return senders_.size() == 1;
}

Task<FeeMarket> Prover::market_of(std::size_t provider) {
  if (!markets_.contains(provider)) {
    FeeMarket market = co_await senders_[provider]->fee_market();
    markets_.emplace(provider, std::move(market));
  }
  co_return markets_.at(provider);
}

/// A bad answer about one transaction must not hide the answers about the others.
Task<std::optional<ObservedTx>> Prover::ask_one(std::size_t provider, const FeeMarket& market,
                                                const SignedTx& attempt) {
  try {
    ObservedTx observed = co_await senders_[provider]->prove(market, attempt);
    // The next round's head will show whether that block exists.
    if (observed.tx_outcome.block > market.head.id.height)
      observed.tx_outcome = {StepState::pending};
    co_return observed;
  } catch (const ProviderError& error) {
    error_ = error.what();
  }
  co_return std::nullopt;
}

Task<> Prover::collect(std::size_t provider, const std::vector<Question>& questions,
                       std::vector<Votes>& votes) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < questions.size(); ++i) {
    const bool needs_more =
        votes[i].empty() || claims_finality(votes[i].front()) ||
        (questions[i].is_overdue && votes[i].front().tx_outcome.state == StepState::pending);
    if (needs_more && agreed(votes[i]) == nullptr) open.push_back(i);
  }
  if (open.empty()) co_return;
  try {
    const FeeMarket market = co_await market_of(provider);
    const auto start = [&](std::size_t i) {
      return ask_one(provider, market, *questions[i].attempt);
    };
    const std::vector<std::optional<ObservedTx>> answers =
        co_await gather(open, start, senders_[provider]->follow_width());
    for (const auto& [i, answer] : std::views::zip(open, answers)) {
      if (answer) votes[i].push_back(*answer);
    }
  } catch (const ProviderError& error) {
    error_ = error.what();
  }
}

const ObservedTx* Prover::agreed(const Votes& votes) const {
  const auto needed = std::min<std::ptrdiff_t>(2, std::ssize(senders_));
  const auto found = std::ranges::find_if(votes, [&](const ObservedTx& vote) {
    const auto is_same = [&](const ObservedTx& other) { return is_same_outcome(vote, other); };
    return claims_finality(vote) && std::ranges::count_if(votes, is_same) >= needed;
  });
  return found == votes.end() ? nullptr : &*found;
}

}  // namespace depositd
