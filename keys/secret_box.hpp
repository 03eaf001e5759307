#pragma once

#include <map>
#include <optional>
#include <string>

#include "keys/secret.hpp"

namespace depositd {

/// Encrypts what we store, with AES-256-GCM under the newest master key. Older keys still open what
/// they sealed.
///
/// A sealed text is a format byte (1), the key's version in two bytes, a 12-byte nonce, the cipher
/// text and a 16-byte tag. It opens only under the `context` that it was sealed for, so it cannot
/// be moved to another row.
class SecretBox {
public:
  static constexpr std::size_t key_size = 32;

  /// With one key, of version 1.
  explicit SecretBox(std::string master_key);

  /// Reads keys in base64, parted by commas or white space. Each but that of version 1 is led by
  /// its version, as in `2:…`. Throws InputError.
  static SecretBox parse(std::string_view text);

  /// The version that seals.
  int version() const { return keys_.rbegin()->first; }
  bool has_version(int version) const { return keys_.contains(version); }
  /// How all that it seals begins.
  std::string lead() const;
  /// Zero for a text that we have not sealed.
  static int version_of(std::string_view sealed);

  std::string seal(std::string_view plain, std::string_view context) const;

  /// None if the key or the context differs, or the text was changed.
  std::optional<std::string> open(std::string_view sealed, std::string_view context) const;

  /// The same, for key material. Throws an InputError that names `what`.
  Secret reveal(std::string_view sealed, std::string_view context, std::string_view what) const;

private:
  SecretBox() = default;

  std::map<int, Secret> keys_;
};

}  // namespace depositd
