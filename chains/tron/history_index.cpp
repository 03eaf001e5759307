#include "chains/tron/history_index.hpp"

#include <format>

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "async/gather.hpp"
#include "chains/tron/fields.hpp"
#include "chains/tron/node.hpp"
#include "chains/tron/receipts.hpp"

namespace depositd::tron {
namespace {

constexpr int max_history_pages = 500;

/// The history also lists approvals, which look like transfers and must be skipped.
void read_row(json::Object row, std::map<TxHash, Time>& hints) {
  if (json::raw_text(json::at(row, "type")) != "Transfer" ||
      json::raw_text(json::at(row, "value")) == "0")
    return;
  const TxHash tx_hash = tx_hash_of(json::at(row, "transaction_id"));
  hints[tx_hash] = time_of(json::at(row, "block_timestamp"));
}

/// Adds the page's rows to `hints`. Returns the fingerprint (the cursor) of the next page, or empty
/// text after the last page.
std::string decode_page(Reply reply, std::map<TxHash, Time>& hints) {
  return decode_reply(reply, "TronGrid's account history", [&](json::Document& document) {
    if (!json::at(document, "success").get_bool())
      throw unavailable("TronGrid's account history failed");
    for (json::Object row : json::at(document, "data").get_array()) {
      read_row(row, hints);
    }
    std::string next;
    json::for_each_field(json::at(document, "meta").get_object(), [&](auto key, json::Value value) {
      if (key == "fingerprint" && !json::is_null(value))
        next = std::string_view(value.get_string());
    });
    return next;
  });
}

}  // namespace

Task<Transfers> HistoryIndex::read_addresses(const BlockBatch& batch,
                                             std::vector<Address> addresses) {
  std::erase_if(
      known_, [&](const auto& entry) { return entry.second.time < batch.first().time - overlap; });
  const auto ask_one = [&](const Address& address) { return ask(batch, address); };
  std::vector<Hints> answers = co_await gather(addresses, ask_one, /*width=*/4);
  Hints hints;
  for (Hints& answer : answers) {
    hints.merge(answer);
  }
  const auto confirm_one = [&](const auto& hint) {
    return confirm(batch, hint.first, hint.second);
  };
  Transfers transfers = concatenate(co_await gather(hints, confirm_one, /*width=*/4));
  std::erase_if(transfers, [&](const Transfer& transfer) {
    return transfer.block.height > batch.last().id.height;
  });
  co_return transfers;
}

Task<HistoryIndex::Hints> HistoryIndex::ask(const BlockBatch& batch, Address address) {
  // TronGrid does not document whether the time bounds are inclusive.
  const Time from = std::max(batch.first().time - overlap, Time{});
  const Time to = batch.last().time + Duration(1);
  Hints hints;
  for (const Asset& asset : network_.assets) {
    const std::string path = std::format(
        "/v1/accounts/{}/transactions/trc20?only_to=true&limit=200&contract_address={}"
        "&min_timestamp={}&max_timestamp={}",
        network_.family->format_address(address), network_.family->format_address(asset.contract),
        from.time_since_epoch().count(), to.time_since_epoch().count());
    Query query{.path = path};
    for (int page = 1;; ++page) {
      const std::string next = decode_page(co_await rpc_.call(query), hints);
      if (next.empty()) break;
      if (page == max_history_pages) throw unavailable("an account's history does not end");
      query.path =
          path + "&fingerprint=" + boost::urls::encode(next, boost::urls::unreserved_chars);
    }
  }
  co_return hints;
}

Task<Transfers> HistoryIndex::confirm(const BlockBatch& batch, TxHash tx_hash, Time time) {
  if (const auto known = known_.find(tx_hash); known != known_.end()) {
    co_return known->second.transfers;
  }
  const std::string id = to_hex(tx_hash.bytes());
  const View view = time <= batch.final_time ? View::solid : View::latest;
  const std::optional<Receipt> receipt = co_await fetch_receipt(rpc_, view, network_, tx_hash);

  Transfers transfers;
  if (receipt && receipt->tx_hash == tx_hash) {
    const Header header = co_await fetch_block(rpc_, view, receipt->height, false);
    if (receipt->is_in(header)) {
      transfers = contents_in_block(*receipt, header).transfers;
      if (view == View::solid) known_[tx_hash] = {header.time, transfers};
      co_return transfers;
    }
  }
  if (!receipt && view == View::solid) {
    // This node's solid block may lag behind the solid block that `final_time` came from.
    const auto latest = co_await fetch_receipt(rpc_, View::latest, network_, tx_hash);
    if (latest && latest->height <= batch.last().id.height)
      throw unavailable("transaction {} is in a final block, but has no solid receipt yet", id);
  }
  // A recent hint without a receipt may come from an abandoned fork. If the hint is real, a later
  // query returns it again. An old hint may not be returned again, so the read must fail.
  if (time < batch.last().time - overlap / 2) {
    throw unavailable("transaction {} is in an account's history, but has no receipt", id);
  }
  co_return transfers;
}

/// The index is trusted only for blocks that are older than `overlap`, because no later query asks
/// about these blocks again.
BlockCount HistoryIndex::cheaper_by_address(BlockCount blocks, std::size_t addresses) const {
  const BlockCount indexed = blocks - overlap / network_.block_time;
  const auto calls = static_cast<BlockCount>(addresses * network_.assets.size());
  const bool is_cheaper = calls < std::min(indexed, blocks_a_day);
  return is_cheaper && !network_.watches_native() ? indexed : 0;
}

}  // namespace depositd::tron
