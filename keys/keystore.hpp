#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "chains/family.hpp"
#include "keys/private_key.hpp"
#include "keys/secret_box.hpp"
#include "os/files.hpp"

namespace depositd {

/// One BIP-39 phrase and any imported keys. Each stays sealed, in memory too, except while it is
/// used.
///
/// The file is JSON: `format` (1), `phrase`, and `keys` by the hex of their address's 20 bytes.
/// Each secret is SecretBox's output in base64, sealed for "phrase" or for that hex. All of this
/// throws InputError.
class Keystore {
public:
  /// The master keys must outlive it.
  Keystore(const Secret& phrase, const SecretBox& secrets);
  static Keystore load(const os::Path& file, const SecretBox& secrets);

  /// The file's text.
  std::string serialize() const;

  /// Of the account whose addresses are given out.
  std::string xpub(const Family& family) const;
  /// The first key of the next account, and its address.
  PrivateKey gas_key(const Family& family) const;
  Address gas_wallet(const Family& family) const { return address_of(gas_key(family)); }

  /// The key of exactly this address, whatever `index` claims; or none.
  std::optional<PrivateKey> key_of(const Family& family, const Address& address,
                                   std::optional<std::uint32_t> index) const;

  /// Gives false if it has that key already.
  bool add(const Address& address, const PrivateKey& key);
  std::size_t imported_count() const { return keys_.size(); }

  bool is_under_newest_key() const;
  /// Seals everything under the newest master key.
  void reseal();

  /// On the chains that we sweep, which all make it alike.
  static Address address_of(const PrivateKey& key);

private:
  Keystore(std::string sealed_phrase, const SecretBox& secrets, std::string name);
  Xprv account(const Family& family, std::uint32_t number) const;

  const SecretBox* secrets_;
  /// For messages.
  std::string name_;
  std::string phrase_;
  /// Making it from the phrase takes a thousand times as long as opening it.
  std::string seed_;
  std::map<Address, std::string> keys_;
};

}  // namespace depositd
