#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "chains/family.hpp"

// Code that ERC-20 and TRC-20 tokens share. Hex here has no "0x" prefix, and invalid hex throws
// ProviderError.
namespace depositd::token {

constexpr std::size_t address_size = 20;
constexpr std::string_view transfer_topic =
    "ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";
/// Under EIP-7708, this address logs each move of the native coin as a Transfer.
constexpr std::string_view coin_emitter = "fffffffffffffffffffffffffffffffffffffffe";
constexpr std::string_view decimals_selector = "313ce567";
constexpr std::string_view balance_selector = "70a08231";
constexpr std::string_view transfer_selector = "a9059cbb";
/// This is the selector of isBlackListed(address). USDT lets a blacklisted address receive tokens,
/// which are then frozen. So a payer must ask first.
constexpr std::string_view blacklist_selector = "e47d6060";

/// A log's fields, as undecoded text from the reply.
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

/// Returns the address in the last 20 bytes of a 32-byte word.
Address address_in(std::string_view word_hex);

/// `hex` must hold exactly 20 bytes.
Address address_of(std::string_view hex);

/// Returns the last 20 bytes of the Keccak-256 hash of an uncompressed public key.
Address address_of_key(std::string_view key);

/// Returns the call data for the token's transfer(), as raw bytes.
std::string transfer_call(const Address& to, const Amount& amount);

/// Throws InputError unless `script` is empty, because only Bitcoin wallets have that setting.
AddressMaker address_maker(std::string_view script);

/// Returns the log's contract, topics and data if a contract watch wants the log.
std::optional<ContractLog> read_watched(const Log& log, const Network& network);

/// Sets the contract, the parties and the amount if the log is a Transfer of one of `assets`. Any
/// contract can emit that event, so the emitter must match exactly. If the log has an unexpected
/// number of topics or size of data, the transfer gets a zero amount and is marked as malformed.
[[nodiscard]] bool read_transfer(const Log& log, const std::vector<Asset>& assets,
                                 Transfer& transfer);

/// Throws unless `result_hex`, the result of calling decimals(), matches the asset's decimals.
void check_decimals(const Network& network, const Asset& asset, std::string_view result_hex);

/// Reads a transaction hash as a user gives it, with or without "0x". Throws InputError.
TxHash parse_tx_hash(std::string_view text);

/// Returns a copy of the network for which decoded receipts keep the Transfer logs of every
/// contract.
Network with_all_tokens(Network network);

/// Takes logs that were decoded with `with_all_tokens`, and returns the transfers of tokens that
/// are not configured.
Transfers unconfigured_token_transfers(const std::vector<ContractLog>& logs,
                                       const Network& network);

/// Takes a receipt that was decoded with `with_all_tokens`, and returns its transfers of every
/// token.
Transfers all_transfers(const BlockContents& receipt, const Network& network);

/// Returns true if the token may have the function of `blacklist_selector`.
bool may_freeze_recipients(const Network& network, const Address& contract);

}  // namespace depositd::token
