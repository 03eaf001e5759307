#pragma once

#include <unordered_map>
#include <vector>

#include "config/config.hpp"
#include "core/orders/matching.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Loads what the store knows about the addresses that some transfers went to.
class Recipients {
public:
  Recipients(store::Transaction& transaction, const ChainConfig& chain, const Transfers& transfers);

  /// Returns the orders that the transfers could pay.
  const std::vector<OrderId>& recent_orders() const { return recent_orders_; }

  /// Adds the order to the recipient at each of its addresses. The order must outlive this object.
  void add(const Order& order);

  /// Returns null if the address is not ours.
  const Recipient* find(const Address& address) const;

  /// Returns false if the transfer's block is from before the address was imported.
  bool counts(const Transfer& transfer) const;

private:
  struct Entry {
    Recipient recipient;
    BlockHeight counts_from;
    bool has_orders = false;
  };

  std::string_view family_;
  std::unordered_map<Address, Entry> entries_;
  std::vector<OrderId> recent_orders_;
};

}  // namespace depositd
