#include "chains/evm/logs.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "chains/evm/fields.hpp"
#include "chains/token.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"

namespace depositd::evm {
namespace {

// Polygon's client logs each move of POL, top-level or internal, as LogTransfer.
constexpr std::string_view native_emitter = "0000000000000000000000000000000000001010";
constexpr std::string_view native_topic =
    "e6497e3ee548a3372136af2fcb0696db31fc6cf20260707645068bd3fe97f3c4";

std::vector<LogSource> log_sources(const Network& network) {
  std::vector<LogSource> sources = network.log_sources;
  for (const Asset& asset : network.assets) {
    if (!asset.is_native()) {
      sources.push_back({asset.contract, token::word_of(token::transfer_topic)});
    } else if (network.native_logs) {
      sources.push_back({token::address_of(native_emitter), token::word_of(native_topic)});
    }
  }
  return sources;
}

std::string as_topic(const Address& address) {
  return std::string(sizeof(Word) - token::address_size, '\0').append(address.bytes());
}

/// Reads a LogTransfer of POL. A call of transfer() on the emitter makes a second LogTransfer with
/// a different first topic, and that second log is ignored.
bool read_native_transfer(const token::Log& log, Transfer& transfer) {
  if (log.topic_count != 4 || log.emitter != native_emitter ||
      !equal_ignoring_case(log.topics[0], native_topic) ||
      token::address_in(log.topics[1]) != token::address_of(native_emitter)) {
    return false;
  }
  transfer.contract = {};
  transfer.is_malformed = false;
  transfer.from = token::address_in(log.topics[2]);
  transfer.to = token::address_in(log.topics[3]);
  transfer.amount = Amount(token::word_of(log.data.substr(0, 2 * sizeof(Word))));
  return true;
}

/// Some nodes return no hash for an older Polygon state-sync transaction. This function derives the
/// hash as Polygon's client, bor, does.
TxHash state_sync_hash(const BlockId& block) {
  return TxHash(keccak256("matic-bor-receipt-" + big_endian(block.height.value, 8) +
                          std::string(block.hash.bytes())));
}

class LogDecoder {
public:
  explicit LogDecoder(const Network& network)
      : network_(network), native_(network.native_logs && network.watches_native()) {}

  /// Adds the log to `contents` if the log is a transfer or a contract watch wants it. If
  /// `position` is not given, the log index is used.
  void read(json::Object object, BlockContents& contents,
            std::optional<std::uint32_t> position = {}) {
    const Fields fields = fields_of(object);
    const bool is_transfer = token::read_transfer(fields.log, network_.assets, transfer_) ||
                             (native_ && read_native_transfer(fields.log, transfer_));
    std::optional<ContractLog> watched = token::read_watched(fields.log, network_);
    if (!is_transfer && !watched) return;

    if (fields.removed) throw unavailable("a log is of a block that was replaced");
    if (block_digits_.empty() || fields.block_hash != block_digits_) enter_block(fields);
    transfer_.tx_hash = tx_hash_of(fields.tx_hash);
    if (transfer_.tx_hash == no_hash_) transfer_.tx_hash = state_sync_hash(transfer_.block);
    transfer_.position =
        position ? *position : static_cast<std::uint32_t>(quantity_of(fields.index));
    if (is_transfer) contents.transfers.push_back(transfer_);
    if (!watched) return;
    watched->block = transfer_.block;
    watched->block_time = transfer_.block_time;
    watched->tx_hash = transfer_.tx_hash;
    watched->position = transfer_.position;
    contents.logs.push_back(std::move(*watched));
  }

private:
  struct Fields {
    token::Log log;
    std::string_view block_hash, block_number, block_time, tx_hash, index;
    bool removed = false;
  };

  static Fields fields_of(json::Object object) {
    Fields fields;
    bool has_topics = false;
    json::for_each_field(object, [&](auto key, json::Value value) {
      if (key == "address") {
        fields.log.emitter = digits_of(value);
      } else if (key == "topics") {
        has_topics = true;
        for (json::Value topic : value.get_array()) {
          fields.log.add_topic(digits_of(topic));
        }
      } else if (key == "data") {
        fields.log.data = digits_of(value);
      } else if (key == "blockHash") {
        fields.block_hash = digits_of(value);
      } else if (key == "blockNumber") {
        fields.block_number = digits_of(value);
      } else if (key == "blockTimestamp" && value.raw_json_token().starts_with('"')) {
        fields.block_time = digits_of(value);
      } else if (key == "transactionHash") {
        fields.tx_hash = digits_of(value);
      } else if (key == "logIndex") {
        fields.index = digits_of(value);
      } else if (key == "removed") {
        fields.removed = value.raw_json_token().starts_with("true");
      }
    });
    if (!has_topics) throw unavailable("a log has no list of topics");
    return fields;
  }

  void enter_block(const Fields& fields) {
    block_digits_ = fields.block_hash;
    transfer_.block = {{quantity_of(fields.block_number)}, block_hash_of(fields.block_hash)};
    transfer_.block_time = fields.block_time.empty() ? Time{} : time_of(fields.block_time);
  }

  const Network& network_;
  bool native_;
  TxHash no_hash_{bytes_of(Word{})};
  /// The hash of the previous log's block. Consecutive logs often share a block, which is then
  /// decoded only once.
  std::string_view block_digits_;
  Transfer transfer_;
};

Receipt read_receipt(json::Object object, LogDecoder& decoder) {
  Receipt receipt;
  bool has_logs = false;
  json::for_each_field(object, [&](auto key, json::Value value) {
    if (key == "transactionHash") receipt.tx_hash = tx_hash_of(digits_of(value));
    if (key == "blockHash") receipt.block_hash = block_hash_of(digits_of(value));
    if (key == "status") receipt.succeeded = quantity_of(digits_of(value)) == 1;
    if (key == "logs") {
      has_logs = true;
      std::uint32_t position = 0;
      for (json::Object log : value.get_array()) {
        decoder.read(log, receipt, position++);
      }
    }
  });
  if (!has_logs) throw unavailable("a receipt has no list of logs");
  return receipt;
}

}  // namespace

bool uses_logs(const Network& network) {
  return !log_sources(network).empty();
}

std::string log_filter(const Network& network, const std::vector<Address>& recipients) {
  std::set<std::string> emitters;
  std::set<std::string> topics;
  for (const LogSource& source : log_sources(network)) {
    emitters.insert(to_hex(source.contract.bytes()));
    topics.insert(to_hex(bytes_of(source.topic)));
  }
  std::vector<std::string> parties;
  parties.reserve(recipients.size());
  for (const Address& recipient : recipients) {
    parties.push_back(to_hex(as_topic(recipient)));
  }
  const auto list = [](const auto& items) {
    return std::format(R"(["0x{}"])", join(items, R"(","0x)"));
  };
  return std::format(R"("address":{},"topics":[{}{}])", list(emitters), list(topics),
                     parties.empty() ? "" : ",null," + list(parties));
}

bool may_have_logs(const Bloom& bloom, const Network& network,
                   const std::vector<Address>& recipients) {
  const auto has_source = [&](const LogSource& source) {
    return bloom.may_hold(source.contract.bytes()) && bloom.may_hold(bytes_of(source.topic));
  };
  const auto has_party = [&](const Address& address) { return bloom.may_hold(as_topic(address)); };
  return std::ranges::any_of(log_sources(network), has_source) &&
         (recipients.empty() || std::ranges::any_of(recipients, has_party));
}

Logs decode_logs(Reply reply, const Network& network) {
  constexpr std::size_t usual_log_size = 560;
  return decode_result(reply, "eth_getLogs", [&](json::Value result) {
    Logs logs;
    logs.transfers.reserve(reply.body.size() / usual_log_size);
    LogDecoder decoder(network);
    for (json::Object log : result.get_array()) {
      decoder.read(log, logs);
      ++logs.count;
    }
    return logs;
  });
}

Receipt decode_receipt(Reply reply, const Network& network) {
  return decode_result(reply, "eth_getTransactionReceipt", [&](json::Value result) {
    LogDecoder decoder(network);
    return read_receipt(result.get_object(), decoder);
  });
}

std::vector<Receipt> decode_block_receipts(Reply reply, const Network& network) {
  return decode_result(reply, "eth_getBlockReceipts", [&](json::Value result) {
    std::vector<Receipt> receipts;
    LogDecoder decoder(network);
    for (json::Object receipt : result.get_array()) {
      receipts.push_back(read_receipt(receipt, decoder));
    }
    return receipts;
  });
}

}  // namespace depositd::evm
