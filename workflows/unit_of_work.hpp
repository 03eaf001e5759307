#pragma once

#include <map>
#include <set>
#include <vector>

#include "config/config.hpp"
#include "core/exceptions/exception.hpp"
#include "core/operations/restore.hpp"
#include "core/orders/order.hpp"
#include "events/deposit.hpp"
#include "store/deposits/deposits.hpp"

namespace depositd {

/// Returns a view of a stored deposit, for conversion to JSON. The record must outlive the view.
DepositView view_of(const store::DepositRecord& record, const Config& config);

/// Collects one database transaction's changes to orders and exceptions. Each change creates its
/// event, and `save` stores everything together at the end.
class UnitOfWork {
public:
  UnitOfWork(store::Transaction& transaction, const Config& config, Time now)
      : transaction_(transaction), config_(config), now_(now) {}

  /// These two methods load and lock the records to change. Lock the orders first.
  void lock_orders(const std::vector<OrderId>& ids);
  void lock_exceptions(const std::vector<ExceptionId>& ids);

  std::map<OrderId, Order>& orders() { return orders_; }
  Exception* find_exception(const ExceptionId& id);

  /// Reports a deposit's new state: creates the event for a user's deposit, or updates the
  /// deposit's order or exception.
  void apply_deposit_change(const DepositView& view, const std::string& network);

  /// If the order ends, opens an exception for each part that is not in its credit.
  void set_order_status(Order& order, OrderStatus status,
                        std::span<const DepositView> payments = {});

  /// Credits the final deposits as one payment, which finalizes the order. They must be on `chain`,
  /// and the caller must hold that chain's lock.
  void credit_order(Order& order, std::vector<OrderPayment> parts, const ChainView& chain);

  /// Opens an exception. If a locked exception has the same id, reopens that exception instead,
  /// unless it is already open or its money is settled.
  Exception& open(Exception exception, ExceptionStep step, const DepositView* deposit);
  void take_step(Exception& exception, ExceptionStep step, const DepositView* deposit);

  void add(Event event) { events_.push_back(std::move(event)); }

  /// This must be the transaction's last write that can wait for a lock. Returns the number of
  /// events.
  std::size_t save();

private:
  void apply_part(Order& order, const DepositView& part);
  void open_leftovers(const Order& order);
  const std::optional<Restore>& restore_of(const std::string& network);

  store::Transaction& transaction_;
  const Config& config_;
  Time now_;
  std::map<OrderId, Order> orders_;
  std::set<OrderId> changed_orders_;
  std::map<ExceptionId, Exception> exceptions_;
  std::set<ExceptionId> changed_exceptions_;
  std::vector<Event> events_;
  /// The deposits that `credit_order` has credited, by network.
  std::map<std::string, std::vector<Deposit>> credited_;
  std::map<std::string, std::optional<Restore>> restores_;
};

/// Returns a new exception about a deposit, with no history yet.
Exception exception_about(const DepositView& view, std::string network, ExceptionKind kind);

}  // namespace depositd
