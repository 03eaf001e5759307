#include "keys/keystore.hpp"

#include <algorithm>

#include <boost/json.hpp>

#include "chains/token.hpp"
#include "codec/base64.hpp"
#include "codec/hash.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "keys/ed25519.hpp"
#include "keys/phrase.hpp"

namespace depositd {
namespace {

constexpr int keystore_format = 1;

constexpr std::uint32_t gas_account = 1;
constexpr std::uint32_t hot_account = 2;

/// This size is enough for five million keys.
constexpr std::size_t max_keystore_bytes = std::size_t{700} << 20U;

/// Decodes a sealed secret from JSON. A damaged value becomes an empty text, which fails to open.
std::string sealed_in(const boost::json::value* value) {
  return value != nullptr && value->is_string() ? from_base64(value->get_string()).value_or("")
                                                : "";
}

/// Phantom, Solflare and Solana's own tools find the accounts at m/44'/501'/number'/0'.
PrivateKey solana_account(const Secret& seed, std::uint32_t number) {
  return PrivateKey::from_bytes(ed25519::derive(seed, {44, 501, number, 0}), Curve::ed25519)
      .value();
}

}  // namespace

bool is_deposit_index(const Family& family, std::uint32_t index) {
  return index < Xprv::hardened &&
         (family.traits().account_path || (index != gas_account && index != hot_account));
}

Keystore::Keystore(const Secret& phrase, const SecretBox& secrets)
    : Keystore(secrets.seal(phrase.view(), "phrase"), secrets, "the keystore") {}

Keystore::Keystore(std::string sealed_phrase, const SecretBox& secrets, std::string name)
    : secrets_(&secrets),
      name_(std::move(name)),
      phrase_(std::move(sealed_phrase)),
      seed_(secrets.seal(seed_of(secrets.reveal(phrase_, "phrase", name_)).view(), "seed")) {}

Keystore Keystore::load(const os::Path& file, const SecretBox& secrets) {
  boost::json::monotonic_resource memory;
  boost::json::error_code not_json;
  const boost::json::value json = boost::json::parse(
      without_byte_order_mark(os::read_file(file, max_keystore_bytes)), not_json, &memory);
  const boost::json::object* const fields = json.if_object();
  const boost::json::value* const keys = fields == nullptr ? nullptr : fields->if_contains("keys");
  if (fields == nullptr || !fields->contains("format"))
    throw InputError("{} is not a keystore, or is damaged", file.string());
  if (fields->at("format") != keystore_format)
    throw InputError("{} is of a later release; use a newer depositd", file.string());
  if (keys == nullptr || !keys->is_object()) throw InputError("{} is damaged", file.string());

  Keystore keystore(sealed_in(fields->if_contains("phrase")), secrets, file);
  for (const auto& entry : keys->get_object()) {
    const std::string address = from_hex(entry.key()).value_or("");
    if (address.size() < token::address_size || address.size() > Address::capacity)
      throw InputError("{} is damaged", file.string());
    keystore.keys_.emplace_hint(keystore.keys_.end(), Address(address), sealed_in(&entry.value()));
  }
  return keystore;
}

std::string Keystore::serialize() const {
  boost::json::object keys(keys_.size());
  for (const auto& [address, sealed] : keys_) {
    keys.emplace(to_hex(address.bytes()), to_base64(sealed));
  }
  boost::json::object file = {{"format", keystore_format}, {"phrase", to_base64(phrase_)}};
  file.emplace("keys", std::move(keys));
  return boost::json::serialize(file) + '\n';
}

Xprv Keystore::account(const Family& family, std::uint32_t number) const {
  const AccountPath path = family.traits().account_path.value();
  return Xprv(secrets_->reveal(seed_, "seed", name_))
      .child(Xprv::hardened + path.purpose)
      .child(Xprv::hardened + path.coin)
      .child(Xprv::hardened + number);
}

std::string Keystore::xpub(const Family& family) const {
  return account(family, 0).xpub();
}

std::string Keystore::master_fingerprint() const {
  return hash160(Xprv(secrets_->reveal(seed_, "seed", name_)).key().compressed_key()).substr(0, 4);
}

std::function<Address(std::uint32_t)> Keystore::address_deriver(const Family& family) const {
  return [&family, secrets = *secrets_, seed = seed_, name = name_](std::uint32_t index) {
    return address_of(family, solana_account(secrets.reveal(seed, "seed", name), index));
  };
}

PrivateKey Keystore::first_key(const Family& family, std::uint32_t account_number) const {
  if (family.traits().account_path) return account(family, account_number).child(0).child(0).key();
  return solana_account(secrets_->reveal(seed_, "seed", name_), account_number);
}

PrivateKey Keystore::deposit_key(const Family& family, std::uint32_t index) const {
  return family.traits().account_path ? account(family, 0).child(0).child(index).key()
                                      : first_key(family, index);
}

PrivateKey Keystore::gas_key(const Family& family) const {
  return first_key(family, gas_account);
}

PrivateKey Keystore::hot_key(const Family& family) const {
  return first_key(family, hot_account);
}

std::optional<PrivateKey> Keystore::key_of(const Family& family, const Address& address,
                                           std::optional<std::uint32_t> index) const {
  if (index && is_deposit_index(family, *index)) {
    PrivateKey derived = deposit_key(family, *index);
    if (address_of(family, derived) == address) return derived;
  }
  const auto found = keys_.find(address);
  if (found == keys_.end()) return std::nullopt;
  std::optional<PrivateKey> key = PrivateKey::from_bytes(
      secrets_->reveal(found->second, to_hex(address.bytes()), name_), family.traits().curve);
  return key && address_of(family, *key) == address ? key : std::nullopt;
}

bool Keystore::add(const Address& address, const PrivateKey& key) {
  return keys_.insert_or_assign(address, secrets_->seal(key.bytes(), to_hex(address.bytes())))
      .second;
}

bool Keystore::is_under_newest_key() const {
  const auto is_current = [&](const std::string& sealed) {
    return SecretBox::version_of(sealed) == secrets_->version();
  };
  return is_current(phrase_) &&
         std::ranges::all_of(keys_, [&](const auto& entry) { return is_current(entry.second); });
}

void Keystore::reseal() {
  const auto renew = [&](std::string& sealed, std::string_view context) {
    sealed = secrets_->seal(secrets_->reveal(sealed, context, name_).view(), context);
  };
  renew(phrase_, "phrase");
  for (auto& [address, sealed] : keys_) {
    renew(sealed, to_hex(address.bytes()));
  }
}

}  // namespace depositd
