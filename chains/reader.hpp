#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "async/task.hpp"
#include "core/account.hpp"
#include "core/contents.hpp"
#include "core/inspection.hpp"
#include "core/read_planner.hpp"
#include "core/testimony.hpp"
#include "core/transfer.hpp"

namespace depositd {

/// What a family keeps from a header in order to read that block and check the answer.
struct BlockDetail {
  virtual ~BlockDetail() = default;
};

/// Every height has one. Where a slot has no block, it has the hash of the block before it.
struct Header {
  BlockId id;
  BlockHash parent;
  Time time;
  std::shared_ptr<const BlockDetail> detail;
  /// How much earlier than this block a later one may be timed.
  Duration looseness{};
  /// From `newest`: it has the detail that reading its block needs.
  bool is_whole = false;

  /// No later block is timed before this.
  Time clock() const { return time - looseness; }
};

/// Consecutive blocks that are read together.
struct Stretch {
  /// Every block's header; or for a leap, only the first and the last.
  std::vector<Header> headers;
  /// A leap covers blocks that have long been final, and so may be asked for by number.
  bool is_leap = false;
  /// The time of the newest block that the chain calls final.
  Time final_time;
  /// The blocks have been read before, so this reading spends calls on checks that the first
  /// spares.
  bool is_second = false;
  /// Nothing else is left to try. The reader answers any error by trying another method, and lists
  /// the blocks that it cannot trace in `Contents::untraced` where it would otherwise throw.
  bool is_last_resort = false;

  const Header& first() const { return headers.front(); }
  const Header& last() const { return headers.back(); }
};

/// Reads one network through an Rpc. Each method gives a whole answer or throws ProviderError.
///
/// Transfers are successful and of configured assets, but may be of nothing, and are not numbered.
/// Arguments passed by reference must outlive the task.
class Reader {
public:
  virtual ~Reader() = default;

  /// Checks the network and each token's decimals. Gives what could not be checked.
  virtual Task<std::vector<std::string>> verify() = 0;

  virtual Task<Header> head() = 0;
  /// The newest block that the chain itself calls final.
  virtual Task<Header> finalized() = 0;
  /// The header, with the detail that reading its block that way will need.
  virtual Task<Header> header(BlockHeight height, ScanBy way) = 0;

  /// The head, with that detail too where it costs no further call.
  virtual Task<Header> newest(ScanBy /*way*/) { return head(); }

  /// Those of consecutive blocks.
  virtual Task<std::vector<Header>> headers(BlockHeight first, BlockHeight last, ScanBy way);

  /// The height of a transaction's block; none if the node does not know it.
  virtual Task<std::optional<BlockHeight>> locate(TxHash tx_hash) = 0;

  /// The same, with whether it failed, and its transfers of tokens that are not configured.
  virtual Task<Inspection> inspect(TxHash tx_hash) {
    Inspection inspection;
    inspection.block = co_await locate(tx_hash);
    co_return inspection;
  }

  /// All transfers and spends in the blocks, and the logs of the network's `log_sources`.
  virtual Task<Contents> read_blocks(const Stretch& stretch) = 0;

  /// Throws if the node lacks any of the blocks, which its index of addresses would not reveal.
  virtual Task<> check_ledger(const Stretch& /*stretch*/) { co_return; }

  /// At least the token transfers to `addresses`. An index may add late news of earlier blocks.
  virtual Task<Transfers> read_addresses(const Stretch& stretch,
                                         std::vector<Address> addresses) = 0;

  /// Does the work that is worth doing only for transfers to us, such as finding their times.
  virtual Task<Transfers> complete(Transfers matches) { co_return matches; }

  /// Finds the owners that the spends of those transfers' transactions do not show.
  virtual Task<> find_owners(Contents& /*matches*/) { co_return; }

  /// Replaces what `read_blocks` gave for one transaction with what its receipt shows, for a family
  /// whose list of logs can lack what the same node's receipt has.
  virtual Task<> correct_by_receipt(const Header& /*header*/, TxHash /*tx_hash*/,
                                    Transfers& /*transfers*/) {
    co_return;
  }

  /// For a payment of the native coin in a block that this reader has left untraced.
  virtual Task<CoinEvidence> coin_evidence(const Header& /*header*/, const Transfer& /*payment*/) {
    co_return {};
  }

  /// A balance for each holding, in a final block if the node keeps that state, or else a later
  /// one.
  virtual Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) = 0;
  /// How many holdings to ask about at once.
  virtual std::size_t balances_at_once() const { return 50; }
  /// The balance after an old block; none if the node cannot tell.
  virtual Task<std::optional<Amount>> past_balance(Holding /*holding*/, BlockHeight /*height*/) {
    co_return std::nullopt;
  }

  /// For a family that has a mempool: its transactions; the transfers of one, with no block, or
  /// none if
  /// it has left; and since when it has been there.
  virtual Task<std::vector<TxHash>> pending_transactions() { co_return {}; }
  virtual Task<Transfers> pending_transfers(TxHash /*tx_hash*/) { co_return {}; }
  virtual Task<std::optional<Time>> pending_since(TxHash /*tx_hash*/) { co_return std::nullopt; }

  /// The most blocks for the next leap; 1 if they must be read one by one.
  virtual BlockCount reach(ScanBy way) const = 0;

  /// Whether each header tells if its block holds logs, so that headers can expose a short list.
  virtual bool has_blooms() const { return false; }

  /// How many final blocks to read at once, if it is one by one.
  virtual BlockCount run_size() const { return 8; }

  /// How many of `blocks` settled blocks are cheaper, and safe, to read by address; perhaps none.
  virtual BlockCount cheaper_by_address(BlockCount blocks, std::size_t addresses) const = 0;

  /// Set for a family that reads by address in rounds, each a leap to the newest final block: the
  /// calls
  /// that one takes.
  virtual std::optional<std::size_t> calls_per_round(std::size_t /*addresses*/) const {
    return std::nullopt;
  }
  /// How long after its block a transfer may first show when reading by address.
  virtual Duration index_delay() const { return {}; }

  /// What the latest read could not see, because of what the provider lacks; usually nothing.
  virtual std::string blind_spot() const { return {}; }

  /// How the latest read made up, at a cost, for what the provider lacks; usually nothing.
  virtual std::string detour() const { return {}; }
  /// The calls that it takes to follow one block.
  virtual int calls_per_block() const = 0;

  /// The same for each of a run of final blocks.
  virtual double calls_per_final_block() const { return calls_per_block(); }
};

}  // namespace depositd
