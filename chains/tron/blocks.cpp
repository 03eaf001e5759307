#include "chains/tron/blocks.hpp"

#include "chains/token.hpp"
#include "chains/tron/fields.hpp"

namespace depositd::tron {
namespace {

/// Several contract types have a recipient and an amount, such as TRC-10 transfers. Only two of the
/// types move TRX.
void read_contract(json::Object contract, Transfer& offer) {
  const std::string_view type = json::raw_text(json::at(contract, "type"));
  if (type != "TransferContract" && type != "TriggerSmartContract") return;
  json::for_each_field(json::at(contract, "parameter", "value").get_object(),
                       [&](auto key, json::Value value) {
                         if (key == "owner_address") offer.from = account_of(json::raw_text(value));
                         if (key == "to_address" || key == "contract_address")
                           offer.to = account_of(json::raw_text(value));
                         if (key == "amount" || key == "call_value")
                           offer.amount = amount_of(value);
                       });
}

Transfer read_transaction(json::Object transaction) {
  Transfer offer;
  bool failed = false;
  const auto read_outcome = [&](auto key, json::Value value) {
    if (key == "contractRet") failed = failed || json::raw_text(value) != "SUCCESS";
  };
  json::for_each_field(transaction, [&](auto key, json::Value value) {
    if (key == "txID") offer.tx_hash = tx_hash_of(value);
    if (key == "ret") {
      for (json::Object outcome : value.get_array()) {
        json::for_each_field(outcome, read_outcome);
      }
    }
    if (key == "raw_data") {
      for (json::Object contract : json::at(value, "contract").get_array()) {
        read_contract(contract, offer);
      }
    }
  });
  if (failed) offer.amount = {};
  return offer;
}

void read_header(json::Object fields, Header& header, TronDetail& detail) {
  std::string_view parent;
  json::for_each_field(fields, [&](auto key, json::Value value) {
    if (key == "number") header.id.height = height_of(value);
    if (key == "timestamp") header.time = time_of(value);
    if (key == "parentHash") parent = json::raw_text(value);
    if (key == "txTrieRoot") {
      detail.is_empty = json::raw_text(value).find_first_not_of('0') == std::string_view::npos;
    }
  });
  if (header.id.height.value > 0) header.parent = BlockHash(bytes_of(token::word_of(parent)));
}

Header read_block(json::Object block) {
  auto detail = std::make_shared<TronDetail>();
  Header header{.detail = detail};
  json::for_each_field(block, [&](auto key, json::Value value) {
    if (key == "blockID") header.id.hash = block_hash_of(value);
    if (key == "block_header")
      read_header(json::at(value, "raw_data").get_object(), header, *detail);
    if (key == "transactions") {
      for (json::Object transaction : value.get_array()) {
        detail->transactions.push_back(read_transaction(transaction));
      }
    }
  });
  if (header.id.hash.empty()) throw unavailable("getblock found nothing");
  header.has_block_detail = detail->is_empty || !detail->transactions.empty();
  return header;
}

}  // namespace

const TronDetail& detail_of(const Header& header) {
  return dynamic_cast<const TronDetail&>(*header.detail);
}

Header decode_block(Reply reply) {
  return decode_reply(reply, "getblock",
                      [](json::Document& document) { return read_block(document.get_object()); });
}

std::vector<Header> decode_blocks(Reply reply) {
  return decode_reply(reply, "getblockbylimitnext", [](json::Document& document) {
    std::vector<Header> headers;
    for (json::Object block : json::at(document, "block").get_array()) {
      headers.push_back(read_block(block));
    }
    return headers;
  });
}

}  // namespace depositd::tron
