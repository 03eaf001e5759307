#include "chains/solana/transactions.hpp"

#include <algorithm>

#include "chains/solana/fields.hpp"

namespace depositd::solana {
namespace {

constexpr std::string_view wrapped_sol_mint = "So11111111111111111111111111111111111111112";

void read_texts(json::Value list, std::vector<std::string_view>& texts) {
  for (json::Value text : list.get_array()) {
    texts.push_back(json::raw_text(text));
  }
}

void read_lamports(json::Value list, std::vector<std::uint64_t>& balances) {
  for (json::Value balance : list.get_array()) {
    balances.push_back(balance.get_uint64());
  }
}

}  // namespace

TransactionReader::TransactionReader(const Network& network)
    : wants_coin_(network.watches_native()) {
  for (const Asset& asset : network.assets) {
    if (!asset.is_native()) mints_.emplace_back(to_base58(asset.contract.bytes()), asset.contract);
  }
}

void TransactionReader::read_field(simdjson::ondemand::raw_json_string key, json::Value value) {
  if (key == "transaction") read_message(value.get_object());
  if (key == "meta" && !json::is_null(value)) read_meta(value.get_object());
}

void TransactionReader::read_keys(json::Value list) {
  for (json::Value key : list.get_array()) {
    const bool is_text = key.type() == simdjson::ondemand::json_type::string;
    keys_.push_back(is_text ? json::raw_text(key) : json::raw_text(json::at(key, "pubkey")));
  }
}

void TransactionReader::read_message(json::Object transaction) {
  json::for_each_field(transaction, [&](auto key, json::Value value) {
    if (key == "signatures") read_texts(value, signatures_);
    if (key == "accountKeys") read_keys(value);
    if (key == "message") read_keys(json::at(value, "accountKeys"));
  });
}

void TransactionReader::read_meta(json::Object meta) {
  const auto read_loaded = [&](auto key, json::Value value) {
    if (key == "writable") read_texts(value, writable_);
    if (key == "readonly") read_texts(value, readonly_);
  };
  json::for_each_field(meta, [&](auto key, json::Value value) {
    if (key == "err") failed_ = !json::is_null(value);
    if (key == "fee") fee_ = value.get_uint64();
    if (key == "preBalances") read_lamports(value, before_);
    if (key == "postBalances") read_lamports(value, after_);
    if (key == "preTokenBalances") read_tokens(value, tokens_before_);
    if (key == "postTokenBalances") read_tokens(value, tokens_after_);
    if (key == "loadedAddresses" && !json::is_null(value))
      json::for_each_field(value.get_object(), read_loaded);
  });
}

void TransactionReader::read_tokens(json::Value list, std::vector<TokenBalance>& balances) const {
  if (json::is_null(list)) return;
  for (json::Object entry : list.get_array()) {
    TokenBalance balance{std::numeric_limits<std::size_t>::max(), mints_.size()};
    json::for_each_field(entry, [&](auto key, json::Value value) {
      if (key == "accountIndex") balance.account = value.get_uint64();
      if (key == "mint") {
        const std::string_view name = json::raw_text(value);
        const auto name_of = [](const auto& mint) { return std::string_view(mint.first); };
        balance.mint = std::ranges::find(mints_, name, name_of) - mints_.begin();
        balance.is_wrapped_sol = name == wrapped_sol_mint;
      }
      if (key == "owner") balance.owner = json::raw_text(value);
      if (key == "uiTokenAmount") balance.units = units_of(value);
    });
    balances.push_back(balance);
  }
}

void TransactionReader::finish(Transfers& transfers) {
  // Only the `json` encoding leaves the lookup tables' keys out of the list.
  if (keys_.size() < before_.size()) {
    keys_.append_range(writable_);
    keys_.append_range(readonly_);
  }
  const auto is_listed = [&](const TokenBalance& one) { return one.account < keys_.size(); };
  const bool is_whole = failed_ && !signatures_.empty() && signatures_.size() <= keys_.size() &&
                        keys_.size() == before_.size() && keys_.size() == after_.size() &&
                        std::ranges::all_of(tokens_before_, is_listed) &&
                        std::ranges::all_of(tokens_after_, is_listed);
  if (!is_whole) throw unavailable("a transaction lacks its outcome, keys or balances");

  count_rent_as_fee();
  cost_ = fee_;
  if (!*failed_) {
    if (wants_coin_) add_transfers(coin_changes(), Address(), transfers);
    for (std::size_t mint = 0; mint < mints_.size(); ++mint) {
      add_transfers(token_changes(mint), mints_[mint].second, transfers);
    }
  }
  clear();
}

void TransactionReader::count_rent_as_fee() {
  // More than this is not rent, but a payment in disguise.
  constexpr Change max_rent = 10'000'000;
  for (const TokenBalance& token : tokens_after_) {
    std::uint64_t& balance = after_[token.account];
    // An account of wrapped SOL holds its tokens as lamports, on top of its rent.
    const Change rent =
        Change{balance} - before_[token.account] - (token.is_wrapped_sol ? token.units : 0);
    const Change paid = Change{before_[0]} - after_[0] - fee_;
    if (rent <= 0 || rent > max_rent || rent > paid || token.account == 0 ||
        std::ranges::contains(tokens_before_, token.account, &TokenBalance::account))
      continue;
    fee_ += static_cast<std::uint64_t>(rent);
    balance -= static_cast<std::uint64_t>(rent);
  }
}

TransactionReader::Changes TransactionReader::coin_changes() const {
  Changes changes;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const Change change = Change{after_[i]} - before_[i] + (i == 0 ? fee_ : 0);
    if (change != 0) changes.emplace_back(keys_[i], change);
  }
  return changes;
}

TransactionReader::Changes TransactionReader::token_changes(std::size_t mint) const {
  Changes changes;
  const auto add = [&](const TokenBalance& balance, Change change) {
    // Blocks from before 2022 name no owner.
    const std::string_view wallet = balance.owner.empty() ? keys_[balance.account] : balance.owner;
    const auto known = std::ranges::find(changes, wallet, &Changes::value_type::first);
    (known == changes.end() ? changes.emplace_back(wallet, 0) : *known).second += change;
  };
  for (const TokenBalance& before : tokens_before_) {
    if (before.mint == mint) add(before, -Change{before.units});
  }
  for (const TokenBalance& after : tokens_after_) {
    const auto before = std::ranges::find(tokens_before_, after.account, &TokenBalance::account);
    const bool is_same = before == tokens_before_.end() ||
                         (before->owner == after.owner && before->mint == after.mint);
    if (after.mint == mint && is_same) add(after, after.units);
  }
  std::erase_if(changes, [](const auto& entry) { return entry.second == 0; });
  return changes;
}

TransactionReader::Change TransactionReader::released_lamports(std::string_view wallet) const {
  Change released = 0;
  for (const TokenBalance& token : tokens_before_) {
    if (token.owner == wallet)
      released += std::max<Change>(Change{before_[token.account]} - after_[token.account], 0);
  }
  return released;
}

/// Splits a gain into the part that others paid and the wallet's own money. The part that others
/// paid comes first, so its index does not depend on whether there is a second part.
void TransactionReader::add_gain(Transfer transfer, std::string_view wallet, Change units,
                                 Transfers& transfers) const {
  const auto signers_end = keys_.begin() + std::ssize(signatures_);
  Change own = transfer.contract.empty() ? std::min(units, released_lamports(wallet)) : 0;
  if (std::find(keys_.begin(), signers_end, wallet) != signers_end) own = units;

  transfer.to = id_of<Address>(wallet);
  if (own < units) {
    transfer.amount = Amount(static_cast<std::uint64_t>(units - own));
    transfers.push_back(transfer);
    ++transfer.position;
  }
  if (own > 0) {
    transfer.amount = Amount(static_cast<std::uint64_t>(own));
    transfer.is_own = true;
    transfers.push_back(transfer);
  }
}

void TransactionReader::add_transfers(const Changes& changes, const Address& contract,
                                      Transfers& transfers) const {
  if (changes.empty()) return;
  Change gains = 0;
  for (const auto& [wallet, change] : changes) {
    gains += std::max<Change>(change, 0);
  }
  const auto& [sender, senders_change] =
      *std::ranges::min_element(changes, {}, &Changes::value_type::second);
  const bool has_sender = gains > 0 && -senders_change >= gains;
  const Address from = has_sender ? id_of<Address>(sender) : Address();

  Transfer transfer{.tx_hash = signature_of(signatures_[0]), .contract = contract};
  for (const auto& [wallet, change] : changes) {
    const bool is_gain = change > 0;
    const Change units = is_gain ? change : -change - (has_sender && wallet == sender ? gains : 0);
    if (units <= 0) continue;
    if (units >> 64U != 0) throw unavailable("a transaction moves more than 2^64 units");
    transfer.from = is_gain ? from : id_of<Address>(wallet);
    if (is_gain) {
      add_gain(transfer, wallet, units, transfers);
    } else {
      transfer.amount = Amount(static_cast<std::uint64_t>(units));
      transfers.push_back(transfer);
    }
  }
}

void TransactionReader::clear() {
  for (auto* texts : {&signatures_, &keys_, &writable_, &readonly_}) {
    texts->clear();
  }
  before_.clear();
  after_.clear();
  tokens_before_.clear();
  tokens_after_.clear();
  fee_ = 0;
  failed_.reset();
}

}  // namespace depositd::solana
