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

  /// Gives at least the token transfers to `addresses`. An index that runs late may add transfers
  /// from earlier blocks.
  virtual Task<Transfers> read_addresses(const BlockBatch& batch,
                                         std::vector<Address> addresses) = 0;

  /// Throws if the node lacks any of the blocks, which its index would not reveal.
  virtual Task<> check_ledger(const BlockBatch& /*batch*/) { co_return; }

  virtual BlockCount max_range_size() const = 0;

  /// Of `blocks` settled blocks, gives how many are cheaper and safe to read by address.
  virtual BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const = 0;

  /// Some families read by address in rounds. A round asks about every address, up to the newest
  /// final block. For such a family, this gives the calls that one round takes.
  virtual std::optional<std::size_t> calls_per_round(std::size_t /*addresses*/) const {
    return std::nullopt;
  }

  /// How long after its block a transfer may first appear in the index.
  virtual Duration delay() const { return {}; }
};

}  // namespace depositd
