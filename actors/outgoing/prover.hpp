#pragma once

#include <map>
#include <span>

#include "chains/sender.hpp"

namespace depositd {

/// Asks a chain's providers about the hot wallet's transactions, for one round. A final outcome
/// needs two providers that agree, unless the chain has only one provider.
class Prover {
public:
  /// `senders` has a sender for each provider, and must outlive this object. The provider with the
  /// number `main` is asked first.
  Prover(std::span<const std::unique_ptr<Sender>> senders, std::size_t main)
      : senders_(senders), main_(main) {}

  Sender& main_sender() const { return *senders_[main_]; }

  /// Throws ProviderError.
  Task<FeeMarket> main_market();

  struct Question {
    const SignedTx* attempt = nullptr;
    /// If true, the other providers are asked even if the main provider calls the transaction
    /// pending.
    bool is_overdue = false;
  };

  /// Returns an answer to each question, or none if there is no usable answer.
  Task<std::vector<std::optional<ObservedTx>>> ask(std::vector<Question> questions);

  /// Returns true if a second provider has seen at least that many transactions of the account, or
  /// if there is no second provider.
  Task<bool> confirms_count(Address account, std::int64_t count);

  /// Returns the latest reason why a question has no answer, or empty text.
  const std::string& error() const { return error_; }

private:
  using Votes = std::vector<ObservedTx>;

  Task<FeeMarket> market_of(std::size_t provider);
  Task<std::optional<ObservedTx>> ask_one(std::size_t provider, const FeeMarket& market,
                                          const SignedTx& attempt);
  Task<> collect(std::size_t provider, const std::vector<Question>& questions,
                 std::vector<Votes>& votes);
  const ObservedTx* agreed(const Votes& votes) const;

  std::span<const std::unique_ptr<Sender>> senders_;
  std::size_t main_;
  std::map<std::size_t, FeeMarket> markets_;
  std::string error_;
};

}  // namespace depositd
