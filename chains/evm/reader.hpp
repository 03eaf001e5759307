#pragma once

#include "chains/evm/native.hpp"
#include "chains/evm/node.hpp"
#include "core/pacing.hpp"

namespace depositd::evm {

/// An empty list of logs proves nothing, since a lagging node gives one for blocks that it lacks.
/// So near the head each read is tied to a block's hash, and wherever a header's bloom promises
/// logs that did not come, the receipts decide.
class EvmReader final : public Reader, public AddressIndex {
public:
  EvmReader(const Network& network, Rpc& rpc)
      : network_(network), node_(network, rpc), native_(network, rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override { return node_.header("latest"); }
  Task<Header> finalized() override { return node_.header("finalized"); }

  Task<Header> header(BlockHeight height, ScanBy /*way*/) override { return node_.header(height); }

  Task<Contents> read_blocks(const Stretch& stretch) override;
  Task<Transfers> complete(Transfers matches) override;

  ReadLimits limits() const override;
  std::string blind_spot() const override;
  std::string detour() const override { return detour_; }

  /// A read by address is the same read of logs, with a filter on the recipients.
  AddressIndex* address_index() override { return this; }
  Task<Transfers> read_addresses(const Stretch& stretch, std::vector<Address> addresses) override;
  /// A poller's reader learns the provider's real limit, and splits the range to suit it.
  BlockCount max_range_size() const override { return max_range; }
  BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const override;

private:
  /// No addresses stand for all of them.
  using Recipients = std::vector<Address>;

  static constexpr BlockCount first_range = 8;
  static constexpr BlockCount max_range = 2000;

  bool needs_traces() const { return network_.watches_native() && !network_.native_logs; }

  Task<Contents> read(const Stretch& stretch, const Recipients& recipients);
  Task<Contents> read_coins(const Stretch& stretch);
  Task<Contents> read_each(const Stretch& stretch, const Recipients& recipients);
  Task<Contents> read_logs(const Stretch& stretch, const Header& header,
                           const Recipients& recipients);
  Task<Contents> read_range(const Stretch& stretch, const Recipients& recipients);
  Task<BlockHeight> read_part(const Stretch& stretch, BlockRange blocks,
                              const Recipients& recipients, std::vector<Contents>& parts);
  Task<> check_against(const Stretch& stretch, const Header& header, const Recipients& recipients,
                       Contents& found);
  Task<> settle_repeats(Transfers& matches);
  Task<> add_times(Contents& contents);

  const Network& network_;
  Node node_;
  NativeReader native_;
  Stride range_{first_range, max_range};
  /// A range has lacked the logs of a block, and no ordinary read has succeeded since.
  bool ranges_lack_logs_ = false;
  std::string detour_;
};

}  // namespace depositd::evm
