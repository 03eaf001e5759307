#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace depositd {

/// A BIP-32 extended public key.
class Xpub {
public:
  /// A child with this index or a higher index is hardened, and deriving it needs the private key.
  static constexpr std::uint32_t index_limit = 1U << 31U;

  /// Throws InputError. The error never quotes the text, because the text may be a private key.
  static Xpub parse(std::string_view text);

  /// The number of steps from the master key.
  int depth() const { return depth_; }

  /// The four version bytes, which may tell the key's network and script type.
  const std::string& version() const { return version_; }

  Xpub child(std::uint32_t index) const;

  /// Returns the public key in its 65-byte form.
  const std::string& uncompressed_key() const { return full_key_; }

  /// Returns a hash that identifies the key without revealing the key.
  std::string fingerprint() const;

private:
  Xpub(int depth, std::string chain_code, std::string key, std::string full_key);

  int depth_;
  std::string version_;
  std::string chain_code_;
  /// The key is kept both compressed and uncompressed, which saves computing a square root at each
  /// use.
  std::string key_;
  std::string full_key_;
};

}  // namespace depositd
