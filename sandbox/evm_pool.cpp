#include "sandbox/evm_pool.hpp"

#include <algorithm>

#include "chains/evm/transaction.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "keys/private_key.hpp"
#include "sandbox/rpc_node.hpp"

namespace depositd::sandbox {
namespace {

constexpr std::int64_t coin_gas = 21'000;
constexpr std::int64_t token_gas = 52'000;

RpcFailure pool_error(const char* message) {
  return {-32000, message};
}

std::int64_t rlp_integer(std::string_view bytes) {
  return parse_integer("0" + to_hex(bytes), 16).value();
}

/// Removes one RLP item from the start of `bytes`, and returns the item's payload.
std::string_view take_rlp(std::string_view& bytes) {
  const auto first = static_cast<unsigned char>(bytes.at(0));
  std::size_t start = 0;
  std::size_t size = 1;
  if (first >= 0x80) {
    size = first - (first < 0xc0 ? 0x80 : 0xc0);
    start = size < 56 ? 1 : size - 54;
    if (size >= 56) size = rlp_integer(bytes.substr(1, start - 1));
  }
  const std::string_view payload = bytes.substr(start, size);
  bytes = bytes.substr(start + size);
  return payload;
}

std::string padded_word(std::string_view bytes) {
  return std::string(sizeof(Word) - std::min(bytes.size(), sizeof(Word)), '\0').append(bytes);
}

Payment payment_of(const Address& to, std::string_view value, std::string_view data) {
  if (data.empty()) return {to, Amount(token::word_of(to_hex(padded_word(value))))};
  return {token::address_in(to_hex(data.substr(4, 32))),
          Amount(token::word_of(to_hex(data.substr(36)))), to};
}

}  // namespace

TxHash EvmPool::broadcast(std::string_view bytes) const {
  Payment payment = read(bytes);
  const BlockHeight head = chain_.head();
  if (payment.nonce < chain_.count_sent(payment.from, head)) throw pool_error("nonce too low");
  if (chain_.balance({payment.from}, head) <
      payment.fee + (payment.contract.empty() ? payment.amount : Amount()))
    throw pool_error("insufficient funds for gas * price + value");
  make_room_for(payment);
  payment.fails = chain_.balance({payment.from, payment.contract}, head) < payment.amount;
  return chain_.pay(payment).tx_hash;
}

std::int64_t EvmPool::estimate(const Address& from, const Address& to,
                               std::string_view data) const {
  if (data.empty()) return coin_gas;
  if (chain_.balance({from, to}, chain_.head()) < payment_of(to, "", data).amount)
    throw RpcFailure(3, "execution reverted: transfer amount exceeds balance");
  return token_gas;
}

std::int64_t EvmPool::pending_count(const Address& account) const {
  std::int64_t count = chain_.count_sent(account, chain_.head());
  const std::vector<Payment> pending = chain_.mempool();
  const auto is_next = [&](const Payment& one) {
    return one.from == account && one.nonce == count;
  };
  while (std::ranges::any_of(pending, is_next)) {
    ++count;
  }
  return count;
}

Payment EvmPool::read(std::string_view bytes) const {
  enum Item { chain_id, nonce, tip, price, gas, to, value, data, access_list, parity, r, s, count };
  std::string_view rest = bytes.substr(1);
  const std::string_view all = take_rlp(rest);
  std::array<std::string_view, count> items;
  rest = all;
  for (std::string_view& item : items) {
    item = take_rlp(rest);
  }
  if (rlp_integer(items[chain_id]) != chain_id_) throw pool_error("invalid chain id");

  const std::string signed_part =
      bytes[0] + depositd::evm::rlp_list({all.begin(), items[access_list].end()});
  const std::optional<std::string> key =
      recover_signer(keccak256(signed_part), padded_word(items[r]) + padded_word(items[s]) +
                                                 static_cast<char>(rlp_integer(items[parity])));
  if (!key) throw pool_error("invalid sender");

  Payment payment = payment_of(Address(items[to]), items[value], items[data]);
  payment.from = token::address_of_key(*key);
  payment.tx_hash = TxHash(keccak256(bytes));
  payment.nonce = rlp_integer(items[nonce]);
  payment.price = rlp_integer(items[price]);
  payment.tip = rlp_integer(items[tip]);
  payment.fee = Amount(payment.price) * (payment.contract.empty() ? coin_gas : token_gas);
  return payment;
}

void EvmPool::make_room_for(const Payment& payment) const {
  for (const Payment& other : chain_.mempool()) {
    if (other.from != payment.from || other.nonce != payment.nonce) continue;
    if (other.tx_hash == payment.tx_hash) throw pool_error("already known");
    if (payment.price * 10 < other.price * 11 || payment.tip * 10 < other.tip * 11)
      throw pool_error("replacement transaction underpriced");
    chain_.drop(other.tx_hash);
  }
}

}  // namespace depositd::sandbox
