#include "core/transfer.hpp"

#include <algorithm>
#include <tuple>

namespace depositd {

Transfers concatenate(std::vector<Transfers> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  Transfers all;
  for (const Transfers& part : parts) {
    all.append_range(part);
  }
  return all;
}

void number_transfers(Transfers& transfers) {
  const auto group = [](const Transfer& transfer) {
    return std::tie(transfer.block.height, transfer.tx_hash, transfer.contract, transfer.to);
  };
  std::ranges::stable_sort(transfers, [&](const Transfer& left, const Transfer& right) {
    const auto order = group(left) <=> group(right);
    return std::is_eq(order) ? left.position < right.position : std::is_lt(order);
  });
  for (std::size_t i = 0; i < transfers.size(); ++i) {
    const bool follows = i > 0 && group(transfers[i]) == group(transfers[i - 1]);
    transfers[i].index = follows ? transfers[i - 1].index + 1 : 0;
  }
}

}  // namespace depositd
