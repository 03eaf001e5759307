#pragma once

#include <optional>
#include <vector>

#include "async/task.hpp"
#include "chains/header.hpp"
#include "core/transfer.hpp"

namespace depositd {

/// Asks a provider for the transfers to some addresses, which is cheaper than reading whole blocks
/// while the addresses are few.
class AddressIndex {
public:
  virtual ~AddressIndex() = default;

  /// Returns at least the token transfers to `addresses`. An index that runs late may add transfers
  /// from earlier blocks.
  virtual Task<Transfers> read_addresses(const BlockBatch& batch,
                                         std::vector<Address> addresses) = 0;

  /// Throws if the node lacks any block of the batch. The node's index would not reveal such a gap.
  virtual Task<> check_ledger(const BlockBatch& /*batch*/) { co_return; }

  virtual BlockCount max_range_size() const = 0;

  /// Returns how many of `blocks` settled blocks are both cheaper and safe to read by address.
  virtual BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const = 0;

  /// Some families read by address in rounds. A round asks about every address, up to the newest
  /// final block. For such a family, this method returns the number of calls in one round.
  virtual std::optional<std::size_t> calls_per_round(std::size_t /*addresses*/) const {
    return std::nullopt;
  }

  /// Returns the longest time that a transfer may take to appear in the index after its block.
  virtual Duration delay() const { return {}; }
};

}  // namespace depositd
