#include "chains/bitcoin/reader.hpp"

#include <algorithm>

#include "async/gather.hpp"
#include "chains/bitcoin/fork.hpp"
#include "chains/bitcoin/node.hpp"
#include "chains/bitcoin/replies.hpp"

namespace depositd::bitcoin {

Task<std::vector<std::string>> BitcoinReader::verify() {
  const BlockHash genesis = decode_block_hash(co_await call(rpc_, "getblockhash", "0"));
  if (to_hex(genesis.bytes()) != network_.identity)
    throw ProviderError(ProviderError::Kind::mismatch,
                        "it serves the wrong network: genesis {}, not {}", to_hex(genesis.bytes()),
                        network_.identity);
  if (network_.identity == mainnet_genesis) co_await head();
  co_return {};
}

Task<> BitcoinReader::verify_fork() {
  const BlockHash found =
      decode_block_hash(co_await call(rpc_, "getblockhash", std::to_string(fork_height.value)));
  if (to_hex(found.bytes()) != fork_block_hash)
    throw ProviderError(ProviderError::Kind::mismatch,
                        "it serves the wrong network, such as Bitcoin Cash: block {} is {}, not {}",
                        fork_height.value, to_hex(found.bytes()), fork_block_hash);
  is_fork_verified_ = true;
}

Task<Header> BitcoinReader::head() {
  const BlockHash tip = decode_tip(co_await call(rpc_, "getblockchaininfo"));
  Header header = co_await header_of(tip);
  // A node whose head is below the fork has only blocks that Bitcoin has too, so the check can
  // wait.
  if (network_.identity == mainnet_genesis && header.id.height >= fork_height && !is_fork_verified_)
    co_await verify_fork();
  co_return header;
}

Task<Header> BitcoinReader::finalized() {
  const Header tip = co_await head();
  co_return co_await finalized_under(tip);
}

/// Follows parent hashes down from the tip, because a lookup by height could return a block of
/// another branch after a reorg.
Task<Header> BitcoinReader::finalized_under(Header head) {
  Header header = std::move(head);
  for (BlockCount depth = 1; depth < network_.options.at("final_after") && !header.parent.empty();
       ++depth) {
    header = co_await header_of(header.parent);
  }
  co_return header;
}

Task<Header> BitcoinReader::header(BlockHeight height, ScanBy /*scan_by*/) {
  const BlockHash hash =
      decode_block_hash(co_await call(rpc_, "getblockhash", std::to_string(height.value)));
  Header found = co_await header_of(hash);
  if (found.id.height != height)
    throw unavailable("block {} came in place of {}", found.id.height.value, height.value);
  co_return found;
}

Task<Header> BitcoinReader::header_of(BlockHash hash) {
  if (const auto known = headers_.find(hash); known != headers_.end()) co_return known->second;
  Header header = co_await fetch_header(rpc_, hash);
  if (headers_.size() == 2000) headers_.clear();
  co_return headers_[hash] = std::move(header);
}

Task<BlockContents> BitcoinReader::read_blocks(const BlockBatch& batch) {
  const auto read_one = [&](const Header& header) { return read_block(header); };
  co_return concatenate(co_await gather(batch.headers, read_one, /*width=*/2));
}

Task<BlockContents> BitcoinReader::read_block(const Header& header) {
  const std::string hash = in_quotes(header.id.hash.bytes());
  try {
    if (takes_raw_) co_return decode_block(co_await call(rpc_, "getblock", hash + ",0"), header);
  } catch (const ProviderError& error) {
    if (error.kind() != ProviderError::Kind::unsupported) throw;
  }
  BlockContents contents = decode_block(co_await call(rpc_, "getblock", hash + ",2"), header);
  takes_raw_ = false;
  co_return contents;
}

/// An input can show the key of an address that it does not spend from, so each owner is taken from
/// the spent output. If the node cannot return that output, the guessed owner stays, because
/// without the guess the merchant's own change would be credited.
Task<> BitcoinReader::find_owners(BlockContents& matches) {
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

/// From version 25, Bitcoin Core returns the script that each input spends. An older node can find
/// that script only through its txindex.
Task<> BitcoinReader::find_owners(TxHash tx_hash, BlockHash block, std::vector<Spend*> spends) {
  const std::optional<Transaction> spender = decode_transaction(co_await call(
      rpc_, "getrawtransaction", in_quotes(tx_hash.bytes()) + ",2," + in_quotes(block.bytes())));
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
        co_await call(rpc_, "getrawtransaction", in_quotes(spend->source.bytes()) + ",1"));
    if (!source || spend->output >= source->outputs.size()) co_return;
    spend->owner = source->outputs[spend->output].script;
  }
}

}  // namespace depositd::bitcoin
