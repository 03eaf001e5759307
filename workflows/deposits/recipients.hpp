#pragma once

#include <unordered_map>
#include <vector>

#include "config/config.hpp"
#include "core/orders/matching.hpp"
#include "store/connection.hpp"

namespace depositd {

/// What the store knows of the addresses that some transfers went to.
class Recipients {
public:
  Recipients(store::Transaction& transaction, const ChainConfig& chain, const Transfers& transfers);

  /// The orders that the transfers could be for.
  const std::vector<OrderId>& recent_orders() const { return recent_orders_; }

  /// Lists the order at each of its addresses. It must outlive this.
  void add(const Order& order);

  /// Null if the address is not ours.
  const Recipient* find(const Address& address) const;

  /// False for a block from before the address's import.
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
