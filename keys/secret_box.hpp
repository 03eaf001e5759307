#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace depositd {

/// Encrypts what we store, with AES-256-GCM under the master key.
///
/// A sealed text is a format byte (1), a 12-byte nonce, the cipher text and a 16-byte tag. It opens
/// only under the `context` that it was sealed for, so it cannot be moved to another row.
class SecretBox {
public:
  static constexpr std::size_t key_size = 32;

  explicit SecretBox(std::string master_key);

  std::string seal(std::string_view plain, std::string_view context) const;

  /// None if the key or the context differs, or the text was changed.
  std::optional<std::string> open(std::string_view sealed, std::string_view context) const;

private:
  std::string key_;
};

}  // namespace depositd
