#include "chains/tron/receipts.hpp"

#include "chains/token.hpp"
#include "chains/tron/fields.hpp"

namespace depositd::tron {
namespace {

// The notes "call" and "suicide" in hex. Staking entries have other notes, and they show a large
// value although they pay nothing.
constexpr std::string_view call_note = "63616c6c";
constexpr std::string_view self_destruct_note = "73756963696465";

void read_logs(json::Array logs, const Network& network, BlockContents& contents) {
  Transfer transfer;
  for (json::Object object : logs) {
    token::Log log;
    json::for_each_field(object, [&](auto key, json::Value value) {
      if (key == "address") log.emitter = json::raw_text(value);
      if (key == "data") log.data = json::raw_text(value);
      if (key == "topics") {
        for (json::Value topic : value.get_array()) {
          log.add_topic(json::raw_text(topic));
        }
      }
    });
    if (token::read_transfer(log, network.assets, transfer)) contents.transfers.push_back(transfer);
    if (auto watched = token::read_watched(log, network)) {
      watched->position = transfer.position;
      contents.logs.push_back(std::move(*watched));
    }
    ++transfer.position;
  }
}

/// Returns the TRX in a list of call values. An entry with a token id is a TRC-10 token, and is
/// skipped.
Amount trx_in(json::Array values) {
  Amount trx;
  for (json::Object entry : values) {
    Amount amount;
    bool is_token = false;
    json::for_each_field(entry, [&](auto key, json::Value value) {
      if (key == "callValue") amount = amount_of(value);
      if (key == "tokenId") is_token = !json::raw_text(value).empty();
    });
    if (!is_token && !amount.is_zero()) trx = amount;
  }
  return trx;
}

void read_internal_payments(json::Array calls, Transfers& transfers) {
  // Order 0 belongs to the TRX that the transaction itself sends.
  std::uint32_t position = 1;
  for (json::Object call : calls) {
    Transfer transfer{.position = position++};
    std::string_view note;
    std::string_view from;
    std::string_view to;
    bool rejected = false;
    json::for_each_field(call, [&](auto key, json::Value value) {
      if (key == "caller_address") from = json::raw_text(value);
      if (key == "transferTo_address") to = json::raw_text(value);
      if (key == "callValueInfo") transfer.amount = trx_in(value.get_array());
      if (key == "note") note = json::raw_text(value);
      if (key == "rejected") rejected = value.get_bool();
    });
    if (rejected || transfer.amount.is_zero()) continue;
    if (note != call_note && note != self_destruct_note) continue;
    transfer.from = account_of(from);
    transfer.to = account_of(to);
    transfers.push_back(transfer);
  }
}

Receipt read_receipt(json::Object object, const Network& network) {
  Receipt receipt;
  // A plain TRX transfer has no outcome here. A contract call counts only if its outcome is
  // explicitly SUCCESS.
  std::string_view outcome;
  const auto read_outcome = [&](auto key, json::Value value) {
    if (key == "result") outcome = json::raw_text(value);
  };
  json::for_each_field(object, [&](auto key, json::Value value) {
    if (key == "id") receipt.tx_hash = tx_hash_of(value);
    if (key == "fee") receipt.fee = amount_of(value);
    if (key == "blockNumber") receipt.height = height_of(value);
    if (key == "blockTimeStamp") receipt.block_time = time_of(value);
    if (key == "result") receipt.failed = json::raw_text(value) == "FAILED";
    if (key == "receipt") json::for_each_field(value.get_object(), read_outcome);
    if (key == "log") read_logs(value.get_array(), network, receipt);
    if (key == "internal_transactions" && network.watches_native()) {
      read_internal_payments(value.get_array(), receipt.transfers);
    }
  });
  receipt.outcome = outcome;
  receipt.failed = receipt.failed || (!outcome.empty() && outcome != "SUCCESS");
  if (receipt.failed) static_cast<BlockContents&>(receipt) = {};
  if (outcome.empty() && !receipt.empty()) {
    throw unavailable("the receipt of {} has no outcome", to_hex(receipt.tx_hash.bytes()));
  }
  return receipt;
}

}  // namespace

std::vector<Receipt> decode_block_receipts(Reply reply, const Network& network) {
  return decode_reply(reply, "gettransactioninfobyblocknum", [&](json::Document& document) {
    std::vector<Receipt> receipts;
    for (json::Object receipt : document.get_array()) {
      receipts.push_back(read_receipt(receipt, network));
    }
    return receipts;
  });
}

std::optional<Receipt> decode_receipt(Reply reply, const Network& network) {
  Receipt receipt = decode_reply(reply, "gettransactioninfobyid", [&](json::Document& document) {
    return read_receipt(document.get_object(), network);
  });
  if (receipt.tx_hash.empty()) return std::nullopt;
  return receipt;
}

std::string decode_call_result(Reply reply) {
  return decode_reply(reply, "triggerconstantcontract", [](json::Document& document) {
    std::string result;
    std::string problem;
    const auto read_problem = [&](auto key, json::Value value) {
      if (key == "message") problem = from_hex(json::raw_text(value)).value_or("");
    };
    json::for_each_field(document.get_object(), [&](auto key, json::Value value) {
      if (key == "result") json::for_each_field(value.get_object(), read_problem);
      if (key == "constant_result") {
        for (json::Value word : value.get_array()) {
          result = json::raw_text(word);
        }
      }
    });
    if (problem.empty() && !result.empty()) return result;
    if (contains_any(lower_case(problem), {"not exist", "no contract"})) return std::string();
    // In java-tron's default configuration, constant calls are switched off.
    const bool lasting = contains_any(lower_case(problem), {"not support", "revert"});
    throw ProviderError(
        lasting ? ProviderError::Kind::unsupported : ProviderError::Kind::unavailable,
        "triggerconstantcontract failed: {}", excerpt(problem, 200));
  });
}

Amount decode_account_balance(Reply reply) {
  return decode_reply(reply, "getaccount", [](json::Document& document) {
    Amount balance;
    json::for_each_field(document.get_object(), [&](auto key, json::Value value) {
      if (key == "balance") balance = amount_of(value);
    });
    return balance;
  });
}

BlockContents contents_in_block(const Receipt& receipt, const Header& header) {
  BlockContents contents = static_cast<const BlockContents&>(receipt);
  for_each_entry(contents, [&](auto& entry) {
    entry.block = header.id;
    entry.block_time = header.time;
    entry.tx_hash = receipt.tx_hash;
  });
  return contents;
}

}  // namespace depositd::tron
