#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace depositd {

/// The transfers that a read by address has found. Few address indexes show sent transfers.
struct AddressTransfers {
  Transfers received;
  Transfers sent;
};

/// A reader for each of a chain's providers, by the provider's number.
class BlockReaders {
public:
  virtual ~BlockReaders() = default;

  virtual std::size_t size() const = 0;
  virtual BlockReader& at(std::size_t provider) = 0;
  virtual const ProviderConfig& config(std::size_t provider) const = 0;

  /// Returns the error text with the provider's name in front.
  std::string describe_error(std::size_t provider, std::string_view error_text) const;
};

/// The watched addresses, which are divided among the pollers.
class WatchedAddresses {
public:
  virtual ~WatchedAddresses() = default;

  /// Returns the transfers whose `party` may be a watched address.
  virtual Task<Transfers> match(std::shared_ptr<const Transfers> transfers,
                                Address Transfer::* party) = 0;
  virtual Task<AddressTransfers> poll(const BlockBatch& batch, std::size_t provider) = 0;
  virtual Task<std::size_t> count_addresses() = 0;
};

/// A planned read, together with what the caller knows about the chain.
struct Plan : ReadPlan {
  /// The highest settled block, as it was known before the headers were requested.
  BlockHeight settled;
  Time final_time;
  /// A reread by blocks also finds the transfers that have left our addresses.
  bool is_reread = false;
  /// The last block's header, if it is already known and need not be requested.
  std::optional<Header> known;
};

struct ReadResult {
  Plan plan;
  BlockBatch batch;
  /// Holds the transfers to watched addresses and the logs, both numbered. Also holds the spends of
  /// those transfers' transactions, or all spends in a reread.
  BlockContents matches;
  Transfers outflows;
  /// Transfers to watched addresses whose logs hold no amount.
  Transfers malformed;

  std::int64_t match_count() const {
    return std::ssize(matches.transfers) + std::ssize(matches.logs);
  }
};

inline ReadFailure failure_of(const ProviderError& error) {
  return error.is_permanent() ? ReadFailure::lasting : ReadFailure::transient;
}

/// Throws ProviderError if the reader has no address index.
AddressIndex& index_of(BlockReader& reader);

/// Behind a load balancer, nodes are up to about this many blocks apart.
BlockCount max_node_lag(const Network& network);

/// Returns how long a round must last, if the chain is to be read by address in rounds. A round of
/// that length takes no more calls than reading its blocks would take. Returns nothing if the chain
/// is to be read by blocks, which `auto` chooses when a round would last over two minutes.
std::optional<Duration> round_time(BlockReader& reader, const Network& network,
                                   std::optional<ScanBy> scan, std::size_t addresses);

/// Every call goes to the plan's provider. Throws ProviderError.
Task<ReadResult> read_plan(BlockReaders& readers, WatchedAddresses& watched, Plan plan);

/// Prepares a reread of one block. The reread goes on without traces if the provider has none.
Task<BlockBatch> single_block(BlockReader& reader, BlockHeight height);

/// Reads the transaction's block as the scan would. The result has all the transaction's transfers,
/// whoever receives them.
Task<Inspection> read_transaction(TransactionInspector& inspector, BlockReader& reader,
                                  TxHash tx_hash);

/// Drops the transfers that move no money. Completes and numbers the other transfers, so that they
/// can be stored or compared.
Task<Transfers> finish_matches(BlockReader& reader, Transfers matches);

}  // namespace depositd
