#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/block.hpp"
#include "core/enum_names.hpp"
#include "core/outgoing/transaction.hpp"
#include "core/reconciliation/account.hpp"
#include "core/transfer.hpp"

namespace depositd {

enum class SweepStatus { queued, waiting, sending, finalized, failed, skipped, canceled, planned };

constexpr auto names_of(SweepStatus /*tag*/) {
  return names("queued", "waiting", "sending", "finalized", "failed", "skipped", "canceled",
               "planned");
}

/// A sweep moves one asset from one deposit address to the treasury or the hot wallet.
struct Sweep : Holding {
  SweepId id;
  std::string network;
  std::string asset;
  int decimals = 0;
  /// `batch` and `actor` are both empty for an automatic sweep.
  std::optional<BatchId> batch;
  std::optional<std::string> actor;
  bool is_dry_run = false;
  /// The token is not one of the chain's assets, so the books know nothing about it.
  bool is_foreign = false;
  Amount min_amount;
  /// Until a transfer is signed, this is the address's final funds. After that, it is the
  /// transfer's amount.
  Amount amount;

  /// The status that the sweep will end with, once every transaction is final and the stake is
  /// back.
  std::optional<SweepStatus> outcome;
  /// The reason why the sweep is waiting, has failed or was skipped.
  std::string reason;
  std::vector<SignedTx> steps;
  Time created_at;
  std::optional<Time> ended_at;

  /// The recipient of the next transfer. It is chosen with each plan, and is not stored.
  Address destination;

  /// The store sets the fields below when it loads the sweep. `derivation_index` is only a hint to
  /// the signer.
  std::string chain;
  std::string family;
  Amount funds;
  std::optional<std::uint32_t> derivation_index;
  /// The address's unspent outputs, newest first. They are loaded only for a sweep that needs a
  /// plan.
  Coins coins;

  SweepStatus status() const;
  /// Returns the latest step of that kind that is mined or may still be mined, or null if there is
  /// none.
  const SignedTx* latest_live_step(StepKind kind) const;
};

/// The operator's settings for sweeps on one chain.
struct SweepRules : FeeRules {
  Address treasury;
  bool is_automatic = false;
  /// The minimum amount to sweep, by asset contract. Only these assets are swept automatically.
  std::map<Address, Amount> min_amounts;
  /// Sweeps fill the hot wallet up to the amounts in `keep`, which are by asset contract.
  Address hot_wallet;
  std::map<Address, Amount> keep;

  const Amount* min_amount(const Address& contract) const {
    const auto found = min_amounts.find(contract);
    return found == min_amounts.end() ? nullptr : &found->second;
  }
  bool may_send_to(const Address& destination, const Address& contract) const {
    return destination == treasury || (destination == hot_wallet && keep.contains(contract));
  }
};

}  // namespace depositd
