#include "chains/bitcoin/reader.hpp"

#include <algorithm>
#include <format>

#include "async/gather.hpp"
#include "chains/bitcoin/fork.hpp"
#include "chains/bitcoin/replies.hpp"
#include "codec/text.hpp"

namespace depositd::bitcoin {
namespace {

std::string in_quotes(std::string_view bytes) {
  return '"' + to_hex(bytes) + '"';
}

}  // namespace

Task<Reply> BitcoinReader::call(std::string_view method, std::string_view params) {
  return rpc_.call(jsonrpc::query(method, params));
}

Task<std::vector<std::string>> BitcoinReader::verify() {
  const BlockHash genesis = decode_block_hash(co_await call("getblockhash", "0"));
  if (to_hex(genesis.bytes()) != network_.identity)
    throw ProviderError(ProviderError::Kind::mismatch,
                        "it serves the wrong network: genesis {}, not {}", to_hex(genesis.bytes()),
                        network_.identity);
  if (network_.identity == mainnet_genesis) co_await head();
  co_return {};
}

Task<> BitcoinReader::verify_fork() {
  const BlockHash found =
      decode_block_hash(co_await call("getblockhash", std::to_string(fork_height.value)));
  if (to_hex(found.bytes()) != fork_block_hash)
    throw ProviderError(ProviderError::Kind::mismatch,
                        "it serves the wrong network, such as Bitcoin Cash: block {} is {}, not {}",
                        fork_height.value, to_hex(found.bytes()), fork_block_hash);
  is_fork_verified_ = true;
}

Task<Header> BitcoinReader::head() {
  const BlockHash tip = decode_tip(co_await call("getblockchaininfo"));
  Header header = co_await header_of(tip);
  // Below the fork, the node has only blocks that are Bitcoin's too.
  if (network_.identity == mainnet_genesis && header.id.height >= fork_height && !is_fork_verified_)
    co_await verify_fork();
  co_return header;
}

/// By the tip's own parents, since a height could by now be of another branch.
Task<Header> BitcoinReader::finalized() {
  Header header = co_await head();
  for (BlockCount depth = 1; depth < network_.options.at("final_after") && !header.parent.empty();
       ++depth) {
    header = co_await header_of(header.parent);
  }
  co_return header;
}

Task<Header> BitcoinReader::header(BlockHeight height, ScanBy /*way*/) {
  const BlockHash hash =
      decode_block_hash(co_await call("getblockhash", std::to_string(height.value)));
  Header found = co_await header_of(hash);
  if (found.id.height != height)
    throw unavailable("block {} came in place of {}", found.id.height.value, height.value);
  co_return found;
}

Task<Header> BitcoinReader::header_of(BlockHash hash) {
  if (const auto known = headers_.find(hash); known != headers_.end()) co_return known->second;
  Header header = decode_header(co_await call("getblockheader", in_quotes(hash.bytes())));
  if (header.id.hash != hash)
    throw unavailable("another header came in place of {}", to_hex(hash.bytes()));
  if (headers_.size() == 2000) headers_.clear();
  co_return headers_[hash] = std::move(header);
}

Task<std::optional<BlockHeight>> BitcoinReader::locate(TxHash tx_hash) {
  const std::optional<BlockHash> block = decode_containing_block(
      co_await call("getrawtransaction", in_quotes(tx_hash.bytes()) + ",1"));
  if (!block) co_return std::nullopt;
  const Header header = co_await header_of(*block);
  co_return header.id.height;
}

Task<Contents> BitcoinReader::read_blocks(const Stretch& stretch) {
  const auto read_one = [&](const Header& header) { return read_block(header); };
  co_return concatenate(co_await gather(stretch.headers, read_one, /*width=*/2));
}

Task<Contents> BitcoinReader::read_block(const Header& header) {
  const std::string hash = in_quotes(header.id.hash.bytes());
  try {
    if (takes_raw_) co_return decode_block(co_await call("getblock", hash + ",0"), header);
  } catch (const ProviderError& error) {
    if (error.kind() != ProviderError::Kind::unsupported) throw;
  }
  Contents contents = decode_block(co_await call("getblock", hash + ",2"), header);
  takes_raw_ = false;
  co_return contents;
}

Task<Transfers> BitcoinReader::read_addresses(const Stretch& /*stretch*/,
                                              std::vector<Address> /*addresses*/) {
  throw ProviderError(ProviderError::Kind::unsupported, "a node has no index of addresses");
  co_return {};
}

/// An input can show the key of an address that it does not spend from, so each owner is taken from
/// the spent output. Where the node cannot give that output, the guess stays, because without the
/// guess the merchant's own change would be credited.
Task<> BitcoinReader::find_owners(Contents& matches) {
  std::map<TxHash, BlockHash> blocks;
  for (const Transfer& transfer : matches.transfers) {
    blocks[transfer.tx_hash] = transfer.block.hash;
  }
  std::map<TxHash, std::vector<Spend*>> paying;
  for (Spend& spend : matches.spends) {
    if (blocks.contains(spend.tx_hash)) paying[spend.tx_hash].push_back(&spend);
  }
  try {
    for (const auto& [tx_hash, spends] : paying) {
      co_await find_owners(tx_hash, blocks[tx_hash], spends);
    }
  } catch (const ProviderError& error) {
    if (error.kind() != ProviderError::Kind::unsupported) throw;
  }
}

/// From version 25, Core gives each input's script. An older node has it only in its txindex.
Task<> BitcoinReader::find_owners(TxHash tx_hash, BlockHash block, std::vector<Spend*> spends) {
  const std::optional<Transaction> spender = decode_transaction(co_await call(
      "getrawtransaction", in_quotes(tx_hash.bytes()) + ",2," + in_quotes(block.bytes())));
  if (!spender || spender->id != tx_hash)
    throw unavailable("a block's transaction {} is not found", to_hex(tx_hash.bytes()));

  for (Spend* const spend : spends) {
    const auto input = std::ranges::find_if(spender->inputs, [&](const Transaction::Input& one) {
      return one.source == spend->source && one.output == spend->output;
    });
    if (input != spender->inputs.end() && input->is_owner_proven) {
      spend->owner = input->owner;
      continue;
    }
    const std::optional<Transaction> source = decode_transaction(
        co_await call("getrawtransaction", in_quotes(spend->source.bytes()) + ",1"));
    if (!source || spend->output >= source->outputs.size()) co_return;
    spend->owner = source->outputs[spend->output].script;
  }
}

Task<std::vector<Balance>> BitcoinReader::balances(const std::vector<Holding>& holdings) {
  std::vector<std::string> descriptors;
  descriptors.reserve(holdings.size());
  for (const Holding& holding : holdings) {
    descriptors.push_back("\"raw(" + to_hex(holding.address.bytes()) + ")\"");
  }
  Query query =
      jsonrpc::query("scantxoutset", std::format(R"("start",[{}])", join(descriptors, ",")));
  query.timeout = std::chrono::minutes(15);
  co_return decode_unspent(co_await rpc_.call(query), holdings);
}

Task<std::vector<TxHash>> BitcoinReader::pending_transactions() {
  co_return decode_mempool(co_await call("getrawmempool"));
}

Task<Transfers> BitcoinReader::pending_transfers(TxHash tx_hash) {
  const std::optional<Transaction> transaction =
      decode_transaction(co_await call("getrawtransaction", in_quotes(tx_hash.bytes()) + ",1"));
  Contents contents;
  if (transaction && transaction->id == tx_hash) transaction->add_to(contents, Header());
  co_return std::move(contents.transfers);
}

Task<std::optional<Time>> BitcoinReader::pending_since(TxHash tx_hash) {
  co_return decode_entry_time(co_await call("getmempoolentry", in_quotes(tx_hash.bytes())));
}

}  // namespace depositd::bitcoin
