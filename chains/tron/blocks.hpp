#pragma once

#include <vector>

#include "chains/block_reader.hpp"
#include "chains/rpc.hpp"

namespace depositd::tron {

struct TronDetail final : BlockDetail {
  /// True if the header's transaction root shows an empty block. An empty `transactions` does not
  /// prove that, because a reply without detail has no transactions either.
  bool is_empty = false;
  /// One entry for each transaction, with its id and the TRX that it tries to send. Receipts do not
  /// show that amount.
  Transfers transactions;
};

const TronDetail& detail_of(const Header& header);

/// Decodes a block, with or without its transactions. Throws ProviderError.
Header decode_block(Reply reply);
std::vector<Header> decode_blocks(Reply reply);

}  // namespace depositd::tron
