#include "chains/tron/reader.hpp"

#include <algorithm>
#include <format>

#include "async/gather.hpp"
#include "chains/token.hpp"
#include "chains/tron/blocks.hpp"
#include "chains/tron/node.hpp"
#include "chains/tron/receipts.hpp"

namespace depositd::tron {

Task<std::vector<std::string>> TronReader::verify() {
  const Header genesis = co_await fetch_block(rpc_, View::latest, BlockHeight(), false);
  const std::string identity = to_hex(genesis.id.hash.bytes());
  if (identity != network_.identity) {
    throw ProviderError(ProviderError::Kind::mismatch,
                        "it serves the wrong network: genesis {}, not {}", identity,
                        network_.identity);
  }

  std::vector<std::string> unchecked;
  for (const Asset& asset : network_.assets) {
    if (asset.is_native()) continue;
    const std::string body = std::format(
        R"json({{"owner_address":"41{0}","contract_address":"41{0}","function_selector":"decimals()"}})json",
        to_hex(asset.contract.bytes()));
    try {
      token::check_decimals(
          network_, asset,
          decode_call_result(co_await call(rpc_, View::latest, "triggerconstantcontract", body)));
    } catch (const ProviderError& error) {
      if (error.kind() != ProviderError::Kind::unsupported) throw;
      unchecked.push_back(std::format("the decimals of {}: {}", asset.symbol, error.what()));
    }
  }
  co_return unchecked;
}

Task<Header> TronReader::head() {
  return fetch_newest(rpc_, View::latest);
}

Task<Header> TronReader::finalized() {
  return fetch_newest(rpc_, View::solid);
}

Task<Header> TronReader::header(BlockHeight height, ScanBy scan_by) {
  return fetch_block(rpc_, View::latest, height, scan_by == ScanBy::blocks);
}

Task<Header> TronReader::newest(ScanBy scan_by) {
  return fetch_newest(rpc_, View::latest, scan_by == ScanBy::blocks);
}

Task<std::vector<Header>> TronReader::headers(BlockHeight first, BlockHeight last, ScanBy scan_by) {
  try {
    if (scan_by == ScanBy::blocks && first < last)
      co_return co_await fetch_blocks(rpc_, first, last);
  } catch (const ProviderError&) {
    // A provider that refuses such a large reply may still return the blocks one by one.
  }
  co_return co_await BlockReader::headers(first, last, scan_by);
}

Task<BlockContents> TronReader::read_blocks(const BlockBatch& batch) {
  const auto read_one = [&](const Header& header) { return read_block(header); };
  co_return concatenate(co_await gather(batch.headers, read_one));
}

Task<BlockContents> TronReader::read_block(const Header& header) {
  const TronDetail& detail = detail_of(header);
  const std::int64_t number = header.id.height.value;
  if (detail.transactions.empty()) {
    if (!detail.is_empty) throw unavailable("block {} came without its transactions", number);
    co_return {};
  }
  const std::vector<Receipt> receipts =
      decode_block_receipts(co_await call(rpc_, View::latest, "gettransactioninfobyblocknum",
                                          std::format(R"({{"num":{}}})", number)),
                            network_);
  const auto belong = [&](const Receipt& receipt, const Transfer& offer) {
    return receipt.tx_hash == offer.tx_hash && receipt.is_in(header);
  };
  if (!std::ranges::equal(receipts, detail.transactions, belong)) {
    throw unavailable("the receipts of block {} do not match its transactions ({} for {})", number,
                      receipts.size(), detail.transactions.size());
  }

  BlockContents contents;
  const bool watches_trx = network_.watches_native();
  for (std::size_t i = 0; i < receipts.size(); ++i) {
    if (watches_trx && !receipts[i].failed && !detail.transactions[i].amount.is_zero()) {
      Transfer& paid = contents.transfers.emplace_back(detail.transactions[i]);
      paid.block = header.id;
      paid.block_time = header.time;
    }
    contents.add(contents_in_block(receipts[i], header));
  }
  co_return contents;
}

}  // namespace depositd::tron
