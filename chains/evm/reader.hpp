#pragma once

#include "chains/evm/native.hpp"
#include "chains/evm/node.hpp"
#include "core/pacing.hpp"

namespace depositd::evm {

/// An empty list of logs proves nothing, since a lagging node gives one for blocks that it lacks.
/// So near the head each read is tied to a block's hash, and wherever a header's bloom promises
/// logs that did not come, the receipts decide.
class EvmReader final : public Reader {
public:
  EvmReader(const Network& network, Rpc& rpc)
      : network_(network), node_(network, rpc), native_(network, rpc) {}

  Task<std::vector<std::string>> verify() override;
  Task<Header> head() override { return node_.header("latest"); }
  Task<Header> finalized() override { return node_.header("finalized"); }

  Task<Header> header(BlockHeight height, ScanBy /*way*/) override { return node_.header(height); }

  Task<std::optional<BlockHeight>> locate(TxHash tx_hash) override;
  Task<Inspection> inspect(TxHash tx_hash) override;
  Task<Contents> read_blocks(const Stretch& stretch) override;
  Task<Transfers> read_addresses(const Stretch& stretch, std::vector<Address> addresses) override;
  Task<Transfers> complete(Transfers matches) override;
  Task<> correct_by_receipt(const Header& header, TxHash tx_hash, Transfers& transfers) override;
  Task<CoinEvidence> coin_evidence(const Header& header, const Transfer& payment) override;
  Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) override;
  Task<std::optional<Amount>> past_balance(Holding holding, BlockHeight height) override;

  BlockCount reach(ScanBy way) const override;
  bool has_blooms() const override { return true; }
  BlockCount run_size() const override { return 16; }
  BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const override;
  std::string blind_spot() const override;
  std::string detour() const override { return detour_; }
  int calls_per_block() const override;
  double calls_per_final_block() const override { return 2.1; }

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
  Task<std::vector<Balance>> balances_at(std::string tag, const std::vector<Holding>& holdings);

  const Network& network_;
  Node node_;
  NativeReader native_;
  Stride range_{first_range, max_range};
  /// A range has lacked the logs of a block, and no ordinary read has succeeded since.
  bool ranges_lack_logs_ = false;
  std::string detour_;
};

}  // namespace depositd::evm
