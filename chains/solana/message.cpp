#include "chains/solana/message.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "chains/solana/token_accounts.hpp"
#include "codec/bytes.hpp"

namespace depositd::solana {
namespace {

constexpr std::size_t key_size = 32;
constexpr std::size_t signature_size = 64;
constexpr std::size_t max_transaction_size = 1232;

/// Every list in our transactions has fewer than 128 items, so its size takes one byte.
char count_byte(std::size_t count) {
  if (count >= 128) throw std::length_error("a transaction has a list that is too long");
  return static_cast<char>(count);
}

/// Collects the instructions of a message, and what they do with each account.
class MessageBuilder {
public:
  MessageBuilder(const Address& fee_payer, const TxParameters& parameters)
      : message_{{fee_payer}, parameters.anchor.hash}, writable_{fee_payer} {
    // `gas` counts thousands of compute units, and `price` is in lamports for a thousand units.
    add({programs().compute_budget,
         {},
         '\x02' + little_endian(1000 * parameters.gas - parameters.salt, 4)});
    add({programs().compute_budget, {}, '\x03' + little_endian(1000 * parameters.price, 8)});
  }

  void add_leg(const Leg& leg) {
    if (!std::ranges::contains(message_.signers, leg.from)) message_.signers.push_back(leg.from);
    if (!leg.contract.empty()) return add_token_transfer(leg);
    add_memo(leg);
    writable_.insert({leg.from, leg.to});
    add({programs().system,
         {leg.from, leg.to},
         little_endian(2, 4) + little_endian(leg.amount.saturated(), 8)});
  }

  /// Returns the accounts in the order that the format requires. The signers come first, and within
  /// the signers and the other accounts, the writable accounts come first.
  std::vector<Address> accounts() const {
    std::vector<Address> all = message_.signers;
    const auto list = [&](const Address& account) {
      if (!std::ranges::contains(all, account)) all.push_back(account);
    };
    for (const Instruction& instruction : message_.instructions) {
      std::ranges::for_each(instruction.accounts, list);
      list(instruction.program);
    }
    const auto is_writable = [&](const Address& account) { return writable_.contains(account); };
    const auto others = all.begin() + std::ssize(message_.signers);
    std::stable_partition(all.begin(), others, is_writable);
    std::stable_partition(others, all.end(), is_writable);
    return all;
  }

  std::size_t signer_count() const { return message_.signers.size(); }

  std::string encode() const {
    const std::vector<Address> all = accounts();
    const auto is_read_only = [&](const Address& account) { return !writable_.contains(account); };
    const auto index_of = [&](const Address& account) {
      return count_byte(std::ranges::find(all, account) - all.begin());
    };
    const auto others = all.begin() + std::ssize(message_.signers);
    std::string bytes = {
        count_byte(signer_count()), count_byte(std::count_if(all.begin(), others, is_read_only)),
        count_byte(std::count_if(others, all.end(), is_read_only)), count_byte(all.size())};
    for (const Address& account : all) {
      bytes += account.bytes();
    }
    bytes.append(message_.blockhash.bytes()).push_back(count_byte(message_.instructions.size()));
    for (const auto& [program, listed, data] : message_.instructions) {
      bytes += {index_of(program), count_byte(listed.size())};
      bytes.append_range(listed | std::views::transform(index_of));
      bytes += count_byte(data.size()) + data;
    }
    return bytes;
  }

private:
  void add(Instruction instruction) { message_.instructions.push_back(std::move(instruction)); }

  /// An account that requires a memo looks for it directly before the transfer.
  void add_memo(const Leg& leg) {
    if (!leg.payout.empty()) add({programs().memo, {}, to_string(leg.payout)});
  }

  void add_token_transfer(const Leg& leg) {
    const Address& program =
        leg.parameters.is_token_2022 ? programs().token_2022 : programs().token;
    const Address source = leg.source_account.empty()
                               ? associated_account(leg.from, leg.contract, program)
                               : leg.source_account;
    const Address target = associated_account(leg.to, leg.contract, program);
    if (writable_.insert(target).second)
      add({programs().associated_token,
           {message_.signers[0], target, leg.to, leg.contract, programs().system, program},
           "\x01"});
    add_memo(leg);
    writable_.insert(source);
    add({program,
         {source, leg.contract, target, leg.from},
         '\x0c' + little_endian(leg.amount.saturated(), 8) +
             little_endian(leg.parameters.token_decimals, 1)});
  }

  Message message_;
  std::set<Address> writable_;
};

class MessageReader {
public:
  explicit MessageReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw unavailable("a signed transaction is cut short");
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  std::size_t count() {
    const std::size_t value = byte_data(take(1))[0];
    if (value >= 128) throw unavailable("a signed transaction is not one of ours");
    return value;
  }

  Address account(const std::vector<Address>& all) {
    const std::size_t index = count();
    if (index >= all.size())
      throw unavailable("a signed transaction names an account that it lacks");
    return all[index];
  }

private:
  std::string_view rest_;
};

}  // namespace

RawTx sign_transaction(const TxDraft& draft, const SigningKeys& keys) {
  MessageBuilder builder(draft.fee_payer, draft.legs.at(0).parameters);
  for (const Leg& leg : draft.legs) {
    builder.add_leg(leg);
  }
  const std::string message = builder.encode();
  std::string bytes(1, count_byte(builder.signer_count()));
  for (const Address& signer : builder.accounts() | std::views::take(builder.signer_count())) {
    bytes += keys.at(signer).sign(message);
  }
  bytes += message;
  if (bytes.size() > max_transaction_size) throw std::length_error("a transaction is too large");
  return {TxHash(bytes.substr(1, signature_size)), bytes};
}

SignedMessage read_signed_message(std::string_view bytes) {
  MessageReader reader(bytes);
  SignedMessage message;
  for (std::size_t left = reader.count(); left > 0; --left) {
    message.signatures.emplace_back(reader.take(signature_size));
  }

  const std::size_t signer_count = reader.count();
  reader.take(2);
  std::vector<Address> accounts(reader.count());
  std::ranges::generate(accounts, [&] { return Address(reader.take(key_size)); });
  if (signer_count == 0 || signer_count != message.signatures.size() ||
      signer_count > accounts.size())
    throw unavailable("a signed transaction has the wrong number of signatures");
  message.signers.assign_range(accounts | std::views::take(signer_count));
  message.blockhash = BlockHash(reader.take(key_size));
  message.instructions.resize(reader.count());
  for (Instruction& instruction : message.instructions) {
    instruction.program = reader.account(accounts);
    instruction.accounts.resize(reader.count());
    std::ranges::generate(instruction.accounts, [&] { return reader.account(accounts); });
    instruction.data = reader.take(reader.count());
  }
  return message;
}

}  // namespace depositd::solana
