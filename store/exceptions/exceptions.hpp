#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/exceptions/exception.hpp"
#include "store/listing.hpp"

namespace depositd::store {

struct ExceptionFilter {
  std::optional<bool> is_open;
  std::optional<ExceptionKind> kind;
  std::optional<std::string> network;
  std::optional<OrderId> order;
  std::optional<DepositId> deposit;
};

/// Inserts or updates the exceptions, and adds the new steps of their histories.
void save_exceptions(Transaction& transaction, const std::vector<Exception>& exceptions);

/// Returns the exceptions that have these ids, and locks them until the transaction ends. Unknown
/// ids are skipped.
std::vector<Exception> lock_exceptions(Transaction& transaction,
                                       const std::vector<ExceptionId>& ids);

std::optional<Exception> find_exception(Transaction& transaction, const ExceptionId& id);

/// Returns those of the deposits that have an exception, and no open exception.
std::vector<DepositId> find_reviewed_deposits(Transaction& transaction,
                                              const std::vector<DepositId>& ids);

/// Returns the resolved exceptions that have no deposit, and that are about the transaction or the
/// recipient of any of these transfers.
std::vector<Exception> find_resolved_without_deposit(Transaction& transaction,
                                                     std::string_view network,
                                                     const Transfers& transfers);

Page<Exception> list_exceptions(Transaction& transaction, const ExceptionFilter& filter,
                                const Paging& paging);

}  // namespace depositd::store
