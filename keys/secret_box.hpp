#pragma once

#include <map>
#include <optional>
#include <string>

#include "keys/secret.hpp"

namespace depositd {

/// Seals (encrypts) the secrets that depositd stores, with AES-256-GCM under the newest master key.
/// An older master key still opens the texts that it sealed.
///
/// A sealed text is a format byte (1), the key's version in two bytes, a 12-byte nonce, the cipher
/// text and a 16-byte tag. A sealed text opens only with the `context` that it was sealed with, so
/// the text cannot be moved to another row.
class SecretBox {
public:
  static constexpr std::size_t key_size = 32;

  /// Makes a box with one master key, which has version 1.
  explicit SecretBox(std::string master_key);

  /// Reads keys in base64, separated by commas or white space. Each key starts with its version, as
  /// in `2:…`. A key without a version has version 1. Throws InputError.
  static SecretBox parse(std::string_view text);

  /// Returns the version of the newest key, which is the key that `seal` uses.
  int version() const { return keys_.rbegin()->first; }
  bool has_version(int version) const { return keys_.contains(version); }
  /// Returns the first bytes of every text that this box seals: the format and the key's version.
  std::string lead() const;
  /// Returns the version of the key that sealed the text, or zero if the text is not a sealed text.
  static int version_of(std::string_view sealed);

  std::string seal(std::string_view plain, std::string_view context) const;

  /// Returns nothing if the key or the context is wrong, or if the sealed text was changed.
  std::optional<std::string> open(std::string_view sealed, std::string_view context) const;

  /// Works like `open`, but for key material. On failure, throws an InputError that names `what`.
  Secret reveal(std::string_view sealed, std::string_view context, std::string_view what) const;

private:
  SecretBox() = default;

  std::map<int, Secret> keys_;
};

}  // namespace depositd
