#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "chains/family.hpp"
#include "keys/private_key.hpp"
#include "keys/secret_box.hpp"
#include "os/files.hpp"

namespace depositd {

/// Returns false for an index that belongs to the gas wallet or the hot wallet. Solana has such
/// indexes, because there each address is an account of its own.
bool is_deposit_index(const Family& family, std::uint32_t index);

/// Holds one BIP-39 phrase and any imported private keys. Each secret stays sealed (encrypted),
/// even in memory, except while it is used.
///
/// The file is JSON with the fields `format` (1), `phrase` and `keys`. In `keys`, each name is the
/// hex of an address's bytes. Each secret is SecretBox's output in base64, sealed with the
/// context "phrase" or with the address's hex. All the methods throw InputError.
class Keystore {
public:
  /// `secrets` must outlive the keystore.
  Keystore(const Secret& phrase, const SecretBox& secrets);
  static Keystore load(const os::Path& file, const SecretBox& secrets);

  /// Returns the text of the keystore file.
  std::string serialize() const;

  /// Returns the xpub of account 0, from which deposit addresses are derived.
  std::string xpub(const Family& family) const;
  /// Returns the four bytes by which a PSBT names the master key.
  std::string master_fingerprint() const;
  /// Returns a function that derives deposit addresses for a family that has no xpub. The function
  /// does not need this object, and any thread may call it.
  std::function<Address(std::uint32_t)> address_deriver(const Family& family) const;

  /// The gas wallet uses the first key of account 1.
  PrivateKey gas_key(const Family& family) const;
  Address gas_wallet(const Family& family) const { return address_of(family, gas_key(family)); }
  /// The hot wallet uses the first key of account 2.
  PrivateKey hot_key(const Family& family) const;
  Address hot_wallet(const Family& family) const { return address_of(family, hot_key(family)); }

  /// Returns the private key of `address`, or nothing. `index` is only a hint: a wrong index never
  /// returns the key of another address.
  std::optional<PrivateKey> key_of(const Family& family, const Address& address,
                                   std::optional<std::uint32_t> index) const;

  /// Returns false if the keystore already had a key for the address.
  bool add(const Address& address, const PrivateKey& key);
  std::size_t imported_count() const { return keys_.size(); }

  bool is_under_newest_key() const;
  /// Seals everything under the newest master key.
  void reseal();

  static Address address_of(const Family& family, const PrivateKey& key) {
    return family.address_of_key(key.public_key());
  }

private:
  Keystore(std::string sealed_phrase, const SecretBox& secrets, std::string name);
  Xprv account(const Family& family, std::uint32_t number) const;
  PrivateKey deposit_key(const Family& family, std::uint32_t index) const;
  PrivateKey first_key(const Family& family, std::uint32_t account_number) const;

  const SecretBox* secrets_;
  /// The keystore's name in error messages.
  std::string name_;
  std::string phrase_;
  /// The sealed seed. It is kept because deriving the seed from the phrase takes a thousand times
  /// as long as opening the sealed seed.
  std::string seed_;
  std::map<Address, std::string> keys_;
};

}  // namespace depositd
