#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace depositd {

/// A BIP-32 extended public key.
class Xpub {
public:
  /// Children from here on are hardened, and need the private key.
  static constexpr std::uint32_t index_limit = 1U << 31U;

  /// Throws InputError, which never quotes the text: it may be a private key.
  static Xpub parse(std::string_view text);

  /// The number of steps from the master key.
  int depth() const { return depth_; }

  /// Four bytes, which may say what network and script it is for.
  const std::string& version() const { return version_; }

  Xpub child(std::uint32_t index) const;

  /// 65 bytes.
  const std::string& uncompressed_key() const { return full_key_; }

  /// Names the key without revealing it.
  std::string fingerprint() const;

private:
  Xpub(int depth, std::string chain_code, std::string key, std::string full_key);

  int depth_;
  std::string version_;
  std::string chain_code_;
  /// Compressed, and also whole, which spares a square root at each use.
  std::string key_;
  std::string full_key_;
};

}  // namespace depositd
