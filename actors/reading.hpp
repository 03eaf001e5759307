#pragma once

#include <vector>

#include "config/config.hpp"

namespace depositd {

/// What asking about each address has shown. Few indexes show what was sent.
struct Polled {
  Transfers received;
  Transfers sent;
};

/// The watched addresses, which the pollers hold between them.
class Watchers {
public:
  virtual ~Watchers() = default;

  /// Those of the transfers whose `party` may be a watched address.
  virtual Task<Transfers> match(std::shared_ptr<const Transfers> transfers,
                                Address Transfer::* party) = 0;
  virtual Task<Polled> poll(const Stretch& stretch) = 0;
  virtual Task<std::size_t> count_addresses() = 0;
};

/// Which blocks to read, and how.
struct Plan {
  BlockHeight first;
  BlockHeight last;
  ScanBy way = ScanBy::blocks;
  bool is_leap = false;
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
};

/// Behind a load balancer, nodes are up to about this many blocks apart.
BlockCount margin_of(const Network& network);

/// If the chain is to be read by address in rounds: how long one must last, so that it takes no
/// more calls than its blocks would. `auto` reads blocks once that is over two minutes.
std::optional<Duration> round_time(const Reader& reader, const Network& network,
                                   std::optional<ScanBy> scan, std::size_t addresses);

/// Throws ProviderError.
Task<Reading> read_plan(Reader& reader, Watchers& watchers, Plan plan);

/// Reads its block as the scan would, and keeps all its transfers, to whomever.
Task<Inspection> read_transaction(Reader& reader, TxHash tx_hash);

/// Drops what moves no money, and makes the rest ready to be stored or compared.
Task<Transfers> finish_matches(Reader& reader, Transfers matches);

}  // namespace depositd
