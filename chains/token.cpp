#include "chains/token.hpp"

#include "codec/hash.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::token {
namespace {

constexpr std::size_t word_digits = 64;
constexpr std::size_t address_padding = sizeof(Word) - token::address_size;

}  // namespace

Word word_of(std::string_view hex) {
  Word word;
  if (!word_from_hex(hex, word)) {
    throw unavailable(R"(a reply has "{}" in place of 32 bytes of hex)", excerpt(hex));
  }
  return word;
}

Address address_in(std::string_view word_hex) {
  const Word word = word_of(word_hex);
  return Address(bytes_of(word).substr(address_padding));
}

Address address_of(std::string_view hex) {
  if (hex.size() != 2 * token::address_size) {
    throw unavailable(R"(a reply has "{}" in place of an address)", excerpt(hex));
  }
  std::array<char, word_digits> padded{};
  padded.fill('0');
  hex.copy(&padded[2 * address_padding], hex.size());
  return address_in({padded.data(), padded.size()});
}

Address address_of_key(std::string_view key) {
  return Address(keccak256(key.substr(1)).substr(address_padding));
}

std::string transfer_call(const Address& to, const Amount& amount) {
  return from_hex(transfer_selector)
      .value()
      .append(address_padding, '\0')
      .append(to.bytes())
      .append(bytes_of(amount.word()));
}

AddressMaker address_maker(std::string_view script) {
  if (!script.empty()) throw InputError("script is only for Bitcoin");
  return address_of_key;
}

std::optional<ContractLog> read_watched(const Log& log, const Network& network) {
  if (network.log_sources.empty() || log.topic_count == 0 || log.topic_count > log.topics.size())
    return std::nullopt;
  ContractLog watched;
  watched.contract = address_of(log.emitter);
  if (!network.wants_log(watched.contract, word_of(log.topics[0]))) return std::nullopt;
  for (std::size_t i = 0; i < log.topic_count; ++i) {
    watched.topics.push_back(word_of(log.topics[i]));
  }
  std::optional<std::string> data = from_hex(log.data);
  if (!data) throw unavailable("a log's data is not hex");
  watched.data = std::move(*data);
  return watched;
}

bool read_transfer(const Log& log, const std::vector<Asset>& assets, Transfer& transfer) {
  if (log.topic_count < 3) return false;
  static const Word topic = word_of(transfer_topic);
  if (log.topics[0] != transfer_topic && word_of(log.topics[0]) != topic) return false;
  transfer.contract = address_of(log.emitter);
  if (find_asset(assets, transfer.contract) == nullptr) return false;
  transfer.from = address_in(log.topics[1]);
  transfer.to = address_in(log.topics[2]);
  transfer.is_malformed = log.topic_count != 3 || log.data.size() != word_digits;
  transfer.amount = transfer.is_malformed ? Amount() : Amount(word_of(log.data));
  return true;
}

void check_decimals(const Network& network, const Asset& asset, std::string_view result_hex) {
  const std::string contract = network.family->format_address(asset.contract);
  if (result_hex.size() != word_digits) {
    throw ProviderError(ProviderError::Kind::mismatch, "{}: there is no token at {}", asset.symbol,
                        contract);
  }
  const Amount decimals(word_of(result_hex));
  if (decimals != Amount(asset.decimals)) {
    throw ProviderError(ProviderError::Kind::mismatch,
                        "{} at {} has {} decimals, but {} are configured", asset.symbol, contract,
                        decimals.to_string(), asset.decimals);
  }
}

TxHash parse_tx_hash(std::string_view text) {
  Word word;
  if (!word_from_hex(text.substr(lower_case(text).starts_with("0x") ? 2 : 0), word)) {
    throw InputError(R"("{}" is not a transaction hash of 64 hex digits)", excerpt(text));
  }
  return TxHash(bytes_of(word));
}

Network with_all_tokens(Network network) {
  network.log_sources = {{Address(), word_of(transfer_topic)}};
  return network;
}

Transfers unconfigured_token_transfers(const std::vector<ContractLog>& logs,
                                       const Network& network) {
  const auto party = [](const Word& topic) {
    return Address(bytes_of(topic).substr(address_padding));
  };
  Transfers transfers;
  for (const ContractLog& log : logs) {
    if (log.topics.size() != 3 || log.data.size() != sizeof(Word) ||
        find_asset(network.assets, log.contract) != nullptr ||
        log.contract == address_of(coin_emitter))
      continue;
    transfers.push_back({.contract = log.contract,
                         .from = party(log.topics[1]),
                         .to = party(log.topics[2]),
                         .amount = Amount(word_of(to_hex(log.data)))});
  }
  return transfers;
}

Transfers all_transfers(const BlockContents& receipt, const Network& network) {
  Transfers transfers = receipt.transfers;
  transfers.append_range(unconfigured_token_transfers(receipt.logs, network));
  return transfers;
}

bool may_freeze_recipients(const Network& network, const Address& contract) {
  const Asset* const asset = find_asset(network.assets, contract);
  return asset != nullptr && !contract.empty() && asset->symbol.starts_with("USDT");
}

}  // namespace depositd::token
