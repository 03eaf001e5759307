#pragma once

#include <vector>

#include "chains/block_reader.hpp"
#include "chains/rpc.hpp"

namespace depositd::tron {

struct TronDetail final : BlockDetail {
  /// From the header's root. A reply without detail lacks the transactions too.
  bool is_empty = false;
  /// For each transaction, its id and the TRX that it offers, which no receipt shows.
  Transfers offers;
};

const TronDetail& detail_of(const Header& header);

/// A block with or without its transactions. Throws ProviderError.
Header decode_block(Reply reply);
std::vector<Header> decode_blocks(Reply reply);

}  // namespace depositd::tron
