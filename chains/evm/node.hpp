#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "chains/evm/logs.hpp"
#include "chains/family.hpp"

namespace depositd::evm {

/// The JSON-RPC methods that we call, each with its answer checked against the question.
class Node {
public:
  Node(const Network& network, Rpc& rpc) : network_(network), rpc_(rpc) {}

  const Network& network() const { return network_; }

  /// `params` is the text between the brackets.
  Task<Reply> call(std::string_view method, std::string_view params);

  /// `tag` is such as "latest".
  Task<Header> header(std::string tag);
  Task<Header> header(BlockHeight height);

  /// A node that lacks the block fails, where it would answer a range with no logs.
  Task<Logs> logs(const Header& header, const std::vector<Address>& recipients);
  Task<Logs> logs(BlockHeight first, BlockHeight last, const std::vector<Address>& recipients);

  Task<Receipt> receipt(TxHash tx_hash, BlockHash block_hash);

  /// One for each of the block's transactions. Those that the block's list lacks are fetched
  /// singly. As a last resort, so are all of them after any error.
  Task<std::vector<Receipt>> receipts(const Header& header, bool is_last_resort);

  Task<Amount> balance(Holding holding, BlockHeight height);

  /// Whether no coins can have left the address in the blocks after `from`, up to `to`: it has sent
  /// no transaction, and has no code.
  Task<bool> is_idle(Address address, std::optional<BlockHeight> from, BlockHeight to);

private:
  Task<std::vector<Receipt>> listed_receipts(const Header& header, bool is_last_resort);
  Task<Amount> nonce(Address address, BlockHeight height);

  const Network& network_;
  Rpc& rpc_;
};

/// These give JSON strings, with their quotes.
std::string quoted_hex(std::string_view bytes);
std::string quoted_height(BlockHeight height);

}  // namespace depositd::evm
