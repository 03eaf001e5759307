#pragma once

#include <algorithm>
#include <ranges>
#include <string>

#include "chains/token.hpp"
#include "sandbox/chain.hpp"

// Functions that the simulated nodes share for writing their replies.
namespace depositd::sandbox {

template <class Tag, std::size_t Capacity>
std::string hex(const Id<Tag, Capacity>& id) {
  return to_hex(id.bytes());
}

inline Word as_word(const Address& address) {
  Word word{};
  address.bytes().copy(&word[word.size() - token::address_size], token::address_size);
  return word;
}

/// Returns a JSON array with `write(place)` for the index of each payment in the block.
template <class Write>
std::string list_of(const Block& block, Write write) {
  std::string json = "[";
  for (std::size_t place = 0; place < block.payments.size(); ++place) {
    json.append(place == 0 ? "" : ",").append(write(place));
  }
  return json + "]";
}

/// Returns the payments of each transaction.
inline auto by_transaction(const std::vector<Payment>& payments) {
  return payments | std::views::chunk_by([](const Payment& left, const Payment& right) {
           return left.is_signed && left.tx_hash == right.tx_hash;
         });
}

inline std::size_t index_of(const Block& block, const TxHash& tx_hash) {
  return std::ranges::find(block.payments, tx_hash, &Payment::tx_hash) - block.payments.begin();
}

}  // namespace depositd::sandbox
