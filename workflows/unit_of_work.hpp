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

/// A stored deposit, ready to be shown. The record must outlive the view.
DepositView view_of(const store::DepositRecord& record, const Config& config);

/// The changes of one transaction to orders and exceptions. Each change makes its event, and all
/// are stored together at the end.
class UnitOfWork {
public:
  UnitOfWork(store::Transaction& transaction, const Config& config, Time now)
      : transaction_(transaction), config_(config), now_(now) {}

  /// These load and lock what is to be changed. Call each once, and orders first.
  void lock_orders(const std::vector<OrderId>& ids);
  void lock_exceptions(const std::vector<ExceptionId>& ids);

  std::map<OrderId, Order>& orders() { return orders_; }
  Exception* find_exception(const ExceptionId& id);

  /// Passes on a deposit's new state to whatever it is for.
  void report(const DepositView& view, const std::string& network);

  void move(Order& order, OrderStatus status, const DepositView* payment = nullptr);

  /// Opens an exception, or opens again the locked one with its id, unless that is settled.
  Exception& open(Exception exception, ExceptionStep step, const DepositView* deposit);
  void take_step(Exception& exception, ExceptionStep step, const DepositView* deposit);

  void add(Event event) { events_.push_back(std::move(event)); }

  /// Must be the transaction's last write that can wait for a lock. Gives the number of events.
  std::size_t save();

private:
  const std::optional<Restore>& restore_of(const std::string& network);

  store::Transaction& transaction_;
  const Config& config_;
  Time now_;
  std::map<OrderId, Order> orders_;
  std::set<OrderId> changed_orders_;
  std::map<ExceptionId, Exception> exceptions_;
  std::set<ExceptionId> changed_exceptions_;
  std::vector<Event> events_;
  std::map<std::string, std::optional<Restore>> restores_;
};

/// An exception about a deposit, with no history yet.
Exception exception_about(const DepositView& view, std::string network, ExceptionKind kind);

}  // namespace depositd
