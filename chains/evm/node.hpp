#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chains/evm/logs.hpp"
#include "chains/family.hpp"

namespace depositd::evm {

/// Wraps the JSON-RPC methods that we call, and checks that each reply matches its request.
class Node {
public:
  Node(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  const Network& network() const { return network_; }

  /// `params` is the content of the JSON array of parameters, without the brackets.
  Task<Reply> call(std::string_view method, std::string_view params);

  /// `tag` is a block tag, such as "latest".
  Task<Header> header(std::string tag);
  Task<Header> header(BlockHeight height);

  /// Asks by block hash, so a node that lacks the block returns an error. If asked for a range,
  /// such a node would return an empty list.
  Task<Logs> logs(const Header& header, const std::vector<Address>& recipients);
  Task<Logs> logs(BlockHeight first, BlockHeight last, const std::vector<Address>& recipients);

  Task<Receipt> receipt(TxHash tx_hash, BlockHash block_hash);

  /// Returns a receipt for each of the block's transactions. Receipts that eth_getBlockReceipts
  /// leaves out are fetched one by one. With `is_last_resort`, any error of that method makes all
  /// receipts be fetched one by one.
  Task<std::vector<Receipt>> receipts(const Header& header, bool is_last_resort);

  Task<Amount> balance(Holding holding, BlockHeight height);
  Task<Amount> nonce(Address address, BlockHeight height);
  /// `block` is a height or a tag, as a JSON string.
  Task<std::int64_t> transaction_count(Address address, std::string block);

  /// Returns true if no coins can have left the address in the blocks after `from`, up to `to`.
  /// That is the case if the address has sent no transaction in those blocks and has no code.
  Task<bool> is_idle(Address address, std::optional<BlockHeight> from, BlockHeight to);

private:
  Task<std::vector<Receipt>> listed_receipts(const Header& header, bool is_last_resort);

  const Network& network_;
  Rpc& rpc_;
};

/// These functions return JSON strings, including the quotes.
std::string quoted_hex(std::string_view bytes);
std::string quoted_height(BlockHeight height);

}  // namespace depositd::evm
