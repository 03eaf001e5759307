#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/deposits/deposit.hpp"
#include "core/webhooks/delivery.hpp"

namespace depositd {

/// A step in an exception's history. depositd takes the first four actions, and staff take the
/// rest.
enum class Action {
  opened,
  reverted,
  accepted,
  balanced,
  credit,
  refund,
  refunded,
  notify,
  settled_externally,
  ignore,
  accept
};

constexpr auto names_of(Action /*tag*/) {
  return names("opened", "reverted", "accepted", "balanced", "credit", "refund", "refunded",
               "notify", "settled_externally", "ignore", "accept");
}

/// Returns no value for an action that does not settle the money.
std::optional<Settlement> settlement_of(Action action);

struct ExceptionStep {
  Action action = Action::opened;
  Time at;
  /// The name of the API key that took the step. It is empty if depositd itself took the step.
  std::optional<std::string> actor;
  std::optional<std::string> note;
  std::optional<std::string> user_id;
  /// The recipient of `refund`, the transaction hash of `refunded`, or the merchant's own
  /// reference.
  std::optional<std::string> reference;
  /// The step waits for approval by a second API key, and has changed nothing yet.
  bool is_proposal = false;
  /// For a refund, says whether a provider has shown the refund's transaction in a block.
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
  /// The balance on the chain minus the balance in the books, as decimal text.
  std::string difference;
  BlockHeight block;

  /// Returns true if the mismatch is a surplus, and the transfer may be part of that surplus.
  bool may_include(const Transfer& transfer, std::string_view symbol) const {
    return address == transfer.to && asset == symbol && !difference.starts_with('-') &&
           transfer.block.height <= block;
  }
};

/// A case for staff: money that depositd cannot handle by its rules. An exception stays open until
/// staff resolve it or its cause goes away, as when its deposit is reverted.
struct Exception {
  ExceptionId id;
  ExceptionKind kind = ExceptionKind::unmatched;
  std::string network;
  /// The hash is empty for a balance mismatch.
  TxHash tx_hash;
  std::optional<DepositId> deposit;
  std::optional<OrderId> order;
  std::optional<Rejection> rejection;
  std::optional<Mismatch> mismatch;
  std::int64_t sequence = 0;
  /// The exception is about money from before a restore. If staff had already dealt with the money,
  /// the restore has lost that record.
  bool predates_restore = false;
  /// Steps are only appended, and are never removed.
  std::vector<ExceptionStep> history;

  /// The network's chain name and family, which are used for display.
  std::string chain;
  std::string family;

  /// Returns the latest step that is not a proposal, or null if there is none.
  const ExceptionStep* latest() const;
  bool is_open() const { return latest() != nullptr && latest()->action == Action::opened; }

  /// Returns a value once the money is settled. Only a failed or canceled refund opens the
  /// exception again after that.
  std::optional<Settlement> settlement() const;

  /// Returns true if staff may have settled this transfer's money through this exception, before
  /// the transfer was recorded as a deposit.
  bool may_have_settled(const Transfer& transfer, std::string_view asset) const;
};

/// A deposit has at most one exception about its attribution, so the id derives from the deposit's
/// id.
ExceptionId exception_id(const DepositId& deposit);

/// Returns true if `step` repeats the waiting proposal. It does not compare who made the two steps.
bool repeats_proposal(const Exception& exception, const ExceptionStep& step);

}  // namespace depositd
