#include "chains/evm/blocks.hpp"

#include "chains/evm/fields.hpp"
#include "chains/token.hpp"

namespace depositd::evm {

const EvmDetail& detail_of(const Header& header) {
  return dynamic_cast<const EvmDetail&>(*header.detail);
}

Header decode_header(Reply reply) {
  return decode_result(reply, "eth_getBlockByNumber", [](json::Value result) {
    json::Object block = result.get_object();
    auto detail = std::make_shared<EvmDetail>();
    Header header{
        .id = {{quantity_of(digits_of(json::at(block, "number")))},
               block_hash_of(digits_of(json::at(block, "hash")))},
        .parent = block_hash_of(digits_of(json::at(block, "parentHash"))),
        .time = time_of(digits_of(json::at(block, "timestamp"))),
        .detail = detail,
        .has_block_detail = true,
    };
    detail->bloom = Bloom(from_hex(digits_of(json::at(block, "logsBloom"))).value_or(""));
    for (json::Value hash : json::at(block, "transactions").get_array()) {
      detail->tx_hashes.push_back(tx_hash_of(digits_of(hash)));
    }
    detail->may_log_coins = json::at(block, "blockAccessListHash").error() == simdjson::SUCCESS;
    return header;
  });
}

Transfers decode_top_level_transfers(Reply reply, const Header& header) {
  return decode_result(reply, "eth_getBlockByHash", [&](json::Value block) {
    Transfers transfers;
    std::vector<TxHash> hashes;
    for (json::Object transaction : json::at(block, "transactions").get_array()) {
      Transfer transfer = transfer_in(header, {});
      json::for_each_field(transaction, [&](auto key, json::Value value) {
        if (key == "hash") transfer.tx_hash = tx_hash_of(digits_of(value));
        if (key == "from") transfer.from = token::address_of(digits_of(value));
        if (key == "to" && !json::is_null(value)) transfer.to = token::address_of(digits_of(value));
        if (key == "value") transfer.amount = amount_of(digits_of(value));
      });
      hashes.push_back(transfer.tx_hash);
      if (!transfer.to.empty() && !transfer.amount.is_zero()) transfers.push_back(transfer);
    }
    if (hashes != detail_of(header).tx_hashes) {
      throw unavailable("the transactions of block {} differ from its header's",
                        header.id.height.value);
    }
    return transfers;
  });
}

std::optional<TxHash> decode_sent_transaction(Reply reply, const Address& sender,
                                              std::int64_t nonce) {
  const std::string sender_digits = to_hex(sender.bytes());
  return decode_result(
      reply, "eth_getBlockByNumber", [&](json::Value block) -> std::optional<TxHash> {
        for (json::Object transaction : json::at(block, "transactions").get_array()) {
          std::string_view from;
          std::string_view hash;
          std::string_view used;
          json::for_each_field(transaction, [&](auto key, json::Value value) {
            if (key == "from") from = digits_of(value);
            if (key == "hash") hash = digits_of(value);
            if (key == "nonce" && !json::is_null(value)) used = digits_of(value);
          });
          if (equal_ignoring_case(from, sender_digits) && quantity_of(used) == nonce)
            return tx_hash_of(hash);
        }
        return std::nullopt;
      });
}

std::optional<BlockHeight> decode_receipt_height(Reply reply) {
  constexpr std::string_view method = "eth_getTransactionReceipt";
  if (jsonrpc::has_null_result(reply, method)) return std::nullopt;
  return decode_result(reply, method, [](json::Value receipt) {
    return BlockHeight{quantity_of(digits_of(json::at(receipt, "blockNumber")))};
  });
}

std::string decode_digits(Reply reply, std::string_view method) {
  return decode_result(reply, method,
                       [](json::Value result) { return std::string(digits_of(result)); });
}

std::string decode_state(Reply reply, std::string_view method) {
  std::string digits;
  if (!jsonrpc::has_null_result(reply, method)) digits = decode_digits(std::move(reply), method);
  if (digits.empty())
    throw ProviderError(ProviderError::Kind::pruned, "{} has no value for that block", method);
  return digits;
}

Transfer transfer_in(const Header& header, const TxHash& tx_hash) {
  return {.block = header.id, .block_time = header.time, .tx_hash = tx_hash};
}

}  // namespace depositd::evm
