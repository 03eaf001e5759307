#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "chains/family.hpp"

// What ERC-20 and TRC-20 share. Hex here has no prefix, and bad hex throws ProviderError.
namespace depositd::token {

constexpr std::size_t address_size = 20;
constexpr std::string_view transfer_topic =
    "ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
/// Under EIP-7708, this address logs each move of the native coin as a Transfer.
constexpr std::string_view coin_emitter = "fffffffffffffffffffffffffffffffffffffffe";
constexpr std::string_view decimals_selector = "313ce567";
constexpr std::string_view balance_selector = "70a08231";

/// A log's fields, as they stand in the reply.
struct Log {
  std::string_view emitter;
  std::array<std::string_view, 4> topics;
  std::size_t topic_count = 0;
  std::string_view data;

  void add_topic(std::string_view topic) {
    if (topic_count < topics.size()) topics[topic_count] = topic;
    ++topic_count;
  }
};

Word word_of(std::string_view hex);

/// The last 20 bytes of a word.
Address address_in(std::string_view word_hex);

/// Exactly 20 bytes.
Address address_of(std::string_view hex);

/// The last 20 bytes of an uncompressed public key's Keccak-256.
Address address_of_key(std::string_view key);

/// The data of a call of transfer(), as bytes.
std::string transfer_call(const Address& to, const Amount& amount);

/// Throws InputError if there is a script.
AddressMaker address_maker(std::string_view script);

/// The log with its contract, topics and data, if a contract watch wants it.
std::optional<ContractLog> read_watched(const Log& log, const Network& network);

/// Sets the contract, the parties and the amount if the log is a Transfer of one of `assets`.
/// Anyone can emit that event, so the emitter must be exact. A log of another shape gives a
/// transfer of nothing that is marked as malformed.
[[nodiscard]] bool read_transfer(const Log& log, const std::vector<Asset>& assets,
                                 Transfer& transfer);

/// Throws unless `result_hex`, from a call of decimals(), agrees with the asset.
void check_decimals(const Network& network, const Asset& asset, std::string_view result_hex);

/// Reads a transaction hash as a user gives it, with or without "0x". Throws InputError.
TxHash parse_tx_hash(std::string_view text);

/// The network, such that its receipts show every contract's Transfer logs.
Network with_all_tokens(Network network);

/// Those of such logs that are transfers of tokens which are not configured.
Transfers foreign_transfers(const std::vector<ContractLog>& logs, const Network& network);

}  // namespace depositd::token
