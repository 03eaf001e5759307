#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/deposits/deposit.hpp"
#include "core/webhooks/delivery.hpp"

namespace depositd {

/// The first four are ours, and the rest are a person's.
enum class Action {
  opened,
  reverted,
  accepted,
  balanced,
  credit,
  refunded,
  notify,
  settled_externally,
  ignore
};

constexpr auto names_of(Action /*tag*/) {
  return names("opened", "reverted", "accepted", "balanced", "credit", "refunded", "notify",
               "settled_externally", "ignore");
}

/// Gives none for an action that leaves the money where it is.
std::optional<Settlement> settlement_of(Action action);

struct ExceptionStep {
  Action action = Action::opened;
  Time at;
  /// The name of an API key; none for depositd itself.
  std::optional<std::string> actor;
  std::optional<std::string> note;
  std::optional<std::string> user_id;
  /// A refund's transaction hash, or the merchant's own record.
  std::optional<std::string> reference;
  /// It waits for a second key, and has changed nothing.
  bool is_proposal = false;
  /// Of a refund: whether a provider has shown its transaction in a block.
  std::optional<bool> is_verified;
};

/// A ledger's refusal of a credit event.
struct Rejection {
  DeliveryId delivery;
  std::int64_t code = 0;
  std::string message;
};

/// A balance that differs from the books.
struct Mismatch {
  Address address;
  std::string asset;
  /// The chain's less the books', as decimal text.
  std::string difference;
  BlockHeight block;

  /// Whether a transfer of that asset may be part of this surplus.
  bool may_include(const Transfer& transfer, std::string_view symbol) const {
    return address == transfer.to && asset == symbol && !difference.starts_with('-') &&
           transfer.block.height <= block;
  }
};

/// Money that fits no rule. It stays open until a person resolves it, or its deposit is reverted.
struct Exception {
  ExceptionId id;
  ExceptionKind kind = ExceptionKind::unmatched;
  std::string network;
  /// Empty for a mismatch.
  TxHash tx_hash;
  std::optional<DepositId> deposit;
  std::optional<OrderId> order;
  std::optional<Rejection> rejection;
  std::optional<Mismatch> mismatch;
  std::int64_t sequence = 0;
  /// A restore has lost what was done about it, if anything was.
  bool predates_restore = false;
  /// Only ever added to.
  std::vector<ExceptionStep> history;

  /// The network's, for showing it.
  std::string chain;
  std::string family;

  /// The latest step that took effect; null before the first.
  const ExceptionStep* latest() const;
  bool is_open() const { return latest() != nullptr && latest()->action == Action::opened; }

  /// Set once the money has been dealt with. The exception is then never opened again.
  std::optional<Settlement> settlement() const;

  /// Whether staff may have dealt with this transfer's money here, before it was a deposit.
  bool may_have_settled(const Transfer& transfer, std::string_view asset) const;
};

/// A deposit has at most one exception about whose it is.
ExceptionId exception_id(const DepositId& deposit);

/// Whether `step` repeats the proposal that is waiting, whoever made each.
bool repeats_proposal(const Exception& exception, const ExceptionStep& step);

}  // namespace depositd
