#include "chains/solana/reader.hpp"

#include "codec/text.hpp"

namespace depositd::solana {

Task<std::vector<std::string>> SolanaReader::verify() {
  const std::string genesis = decode_genesis(co_await node_.call("getGenesisHash", ""));
  if (genesis != network_.identity)
    throw ProviderError(ProviderError::Kind::mismatch,
                        "it serves the wrong network: genesis {}, not {}", excerpt(genesis),
                        network_.identity);
  for (const Asset& asset : network_.assets) {
    if (asset.is_native()) continue;
    const Mint mint = co_await node_.mint(asset);
    if (mint.decimals != asset.decimals)
      throw ProviderError(ProviderError::Kind::mismatch,
                          "{} has {} decimals, but {} are configured", asset.symbol, mint.decimals,
                          asset.decimals);
  }
  co_return {};
}

Task<Header> SolanaReader::header(BlockHeight height, ScanBy scan_by) {
  return node_.header(height, scan_by == ScanBy::blocks);
}

Task<BlockContents> SolanaReader::read_blocks(const BlockBatch& batch) {
  BlockContents contents;
  for (const Header& header : batch.headers) {
    const std::optional<Transfers>& transfers = detail_of(header).transfers;
    if (!transfers)
      throw unavailable("slot {} came without its transactions", header.id.height.value);
    contents.transfers.append_range(*transfers);
  }
  co_return contents;
}

}  // namespace depositd::solana
