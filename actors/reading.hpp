#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"

namespace depositd {

/// What asking about each address has shown. Few indexes show what was sent.
struct Polled {
  Transfers received;
  Transfers sent;
};

/// A reader for each of a chain's providers, by the provider's number.
class Readers {
public:
  virtual ~Readers() = default;

  virtual std::size_t size() const = 0;
  virtual Reader& at(std::size_t provider) = 0;
  virtual const ProviderConfig& config(std::size_t provider) const = 0;

  /// Says which provider had what trouble.
  std::string blame(std::size_t provider, std::string_view trouble) const;
};

/// The watched addresses, which the pollers hold between them.
class Watchers {
public:
  virtual ~Watchers() = default;

  /// Those of the transfers whose `party` may be a watched address.
  virtual Task<Transfers> match(std::shared_ptr<const Transfers> transfers,
                                Address Transfer::* party) = 0;
  virtual Task<Polled> poll(const Stretch& stretch, std::size_t provider) = 0;
  virtual Task<std::size_t> count_addresses() = 0;
};

/// A planned read, with what its caller knows of the chain.
struct Plan : ReadPlan {
  /// As known before the headers were asked for.
  BlockHeight settled;
  Time final_time;
  /// A second reading also finds what has left our addresses, if it is by block.
  bool is_second = false;
  /// The last block's header, if that need not be asked for.
  std::optional<Header> known;
};

struct Reading {
  Plan plan;
  Stretch stretch;
  /// Numbered: the transfers to watched addresses, the logs, and the spends of those transfers'
  /// transactions, or in a second reading all spends.
  Contents matches;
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
AddressIndex& index_of(Reader& reader);

/// Behind a load balancer, nodes are up to about this many blocks apart.
BlockCount margin_of(const Network& network);

/// If the chain is to be read by address in rounds: how long one must last, so that it takes no
/// more calls than its blocks would. `auto` reads blocks once that is over two minutes.
std::optional<Duration> round_time(Reader& reader, const Network& network,
                                   std::optional<ScanBy> scan, std::size_t addresses);

/// Every call goes to the plan's provider. Throws ProviderError.
Task<Reading> read_plan(Readers& readers, Watchers& watchers, Plan plan);

/// A second reading of one block, which does without traces if the provider gives none.
Task<Stretch> single_block(Reader& reader, BlockHeight height);

/// Reads its block as the scan would, and keeps all its transfers, to whomever.
Task<Inspection> read_transaction(TransactionInspector& inspector, Reader& reader, TxHash tx_hash);

/// Drops what moves no money, and makes the rest ready to be stored or compared.
Task<Transfers> finish_matches(Reader& reader, Transfers matches);

}  // namespace depositd
