#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace depositd {

/// What asking about each address has shown. Few indexes show what was sent.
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

  /// Says which provider had what trouble.
  std::string describe_error(std::size_t provider, std::string_view error_text) const;
};

/// The watched addresses, which the pollers hold between them.
class WatchedAddresses {
public:
  virtual ~WatchedAddresses() = default;

  /// Those of the transfers whose `party` may be a watched address.
  virtual Task<Transfers> match(std::shared_ptr<const Transfers> transfers,
                                Address Transfer::* party) = 0;
  virtual Task<AddressTransfers> poll(const BlockBatch& batch, std::size_t provider) = 0;
  virtual Task<std::size_t> count_addresses() = 0;
};

/// A planned read, with what its caller knows of the chain.
struct Plan : ReadPlan {
  /// As known before the headers were asked for.
  BlockHeight settled;
  Time final_time;
  /// A second reading also finds what has left our addresses, if it is by block.
  bool is_reread = false;
  /// The last block's header, if that need not be asked for.
  std::optional<Header> known;
};

struct ReadResult {
  Plan plan;
  BlockBatch batch;
  /// Numbered: the transfers to watched addresses, the logs, and the spends of those transfers'
  /// transactions, or in a second reading all spends.
  BlockContents matches;
  Transfers outflows;
  /// Transfers to watched addresses whose logs give no amount.
  Transfers malformed;

  std::int64_t match_count() const {
    return std::ssize(matches.transfers) + std::ssize(matches.logs);
  }
};

inline ReadFailure failure_of(const ProviderError& error) {
  return error.is_lasting() ? ReadFailure::lasting : ReadFailure::transient;
}

/// Throws ProviderError if the reader has no index.
AddressIndex& index_of(BlockReader& reader);

/// Behind a load balancer, nodes are up to about this many blocks apart.
BlockCount max_node_lag(const Network& network);

/// If the chain is to be read by address in rounds: how long one must last, so that it takes no
/// more calls than its blocks would. `auto` reads blocks once that is over two minutes.
std::optional<Duration> round_time(BlockReader& reader, const Network& network,
                                   std::optional<ScanBy> scan, std::size_t addresses);

/// Every call goes to the plan's provider. Throws ProviderError.
Task<ReadResult> read_plan(BlockReaders& readers, WatchedAddresses& watched, Plan plan);

/// A second reading of one block, which does without traces if the provider gives none.
Task<BlockBatch> single_block(BlockReader& reader, BlockHeight height);

/// Reads its block as the scan would, and keeps all its transfers, to whomever.
Task<Inspection> read_transaction(TransactionInspector& inspector, BlockReader& reader,
                                  TxHash tx_hash);

/// Drops what moves no money, and makes the rest ready to be stored or compared.
Task<Transfers> finish_matches(BlockReader& reader, Transfers matches);

}  // namespace depositd
