#include "keys/secret_box.hpp"

#include <memory>

#include <openssl/evp.h>

#include "codec/base64.hpp"
#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {
namespace {

constexpr char box_format = 1;
constexpr std::size_t prefix_size = 3;
constexpr std::size_t nonce_size = 12;
constexpr std::size_t tag_size = 16;

enum class Direction { open, seal };

/// Sealing fills `tag`, and opening checks `tag`. Returns false if the operation or the check
/// fails.
bool run_gcm(Direction direction, const Secret& key, std::string_view nonce,
             std::string_view context, std::string_view input, std::string& output,
             std::string& tag) {
  static const EVP_CIPHER* const algorithm = EVP_CIPHER_fetch(nullptr, "AES-256-GCM", nullptr);
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> owner(EVP_CIPHER_CTX_new(),
                                                                         EVP_CIPHER_CTX_free);
  EVP_CIPHER_CTX* const cipher = owner.get();
  const auto add = [&](unsigned char* to, std::string_view bytes) {
    int size = 0;
    return bytes.empty() || EVP_CipherUpdate(cipher, to, &size, byte_data(bytes),
                                             static_cast<int>(bytes.size())) == 1;
  };
  const bool seals = direction == Direction::seal;
  const auto pass_tag = [&](int control) {
    return EVP_CIPHER_CTX_ctrl(cipher, control, tag_size, tag.data()) == 1;
  };
  output.resize(input.size());
  int rest = 0;
  return EVP_CipherInit_ex2(cipher, algorithm, byte_data(key.view()), byte_data(nonce),
                            seals ? 1 : 0, nullptr) == 1 &&
         add(nullptr, context) && add(byte_buffer(output), input) &&
         (seals || pass_tag(EVP_CTRL_GCM_SET_TAG)) &&
         EVP_CipherFinal_ex(cipher, byte_buffer(output), &rest) == 1 &&
         (!seals || pass_tag(EVP_CTRL_GCM_GET_TAG));
}

}  // namespace

SecretBox::SecretBox(std::string master_key) {
  if (master_key.size() != key_size) throw std::invalid_argument("a master key has 32 bytes");
  keys_.emplace(1, std::move(master_key));
}

SecretBox SecretBox::parse(std::string_view text) {
  constexpr std::string_view separators = ", \t\r\n";
  SecretBox box;
  for (std::size_t start = text.find_first_not_of(separators); start < text.size();) {
    const std::size_t end = text.find_first_of(separators, start);
    const std::string_view entry = text.substr(start, end - start);
    start = text.find_first_not_of(separators, end);

    const std::size_t colon = entry.find(':');
    const int version = colon == std::string_view::npos
                            ? 1
                            : parse_integer<std::uint16_t>(entry.substr(0, colon)).value_or(0);
    const Secret key(from_base64(entry.substr(colon + 1)).value_or(""));
    if (version == 0) throw InputError("has a version that is not from 1 to 65535");
    if (key.view().size() != key_size)
      throw InputError("must hold 32 bytes in base64, as from `openssl rand -base64 32`");
    if (!box.keys_.emplace(version, key).second)
      throw InputError("has two keys of version {}; write the new one as {}:KEY", version,
                       version + 1);
  }
  if (box.keys_.empty()) throw InputError("is empty");
  return box;
}

std::string SecretBox::lead() const {
  return box_format + big_endian(version(), 2);
}

int SecretBox::version_of(std::string_view sealed) {
  if (sealed.size() < prefix_size + nonce_size + tag_size || sealed.front() != box_format) return 0;
  return byte_data(sealed)[1] * 256 + byte_data(sealed)[2];
}

std::string SecretBox::seal(std::string_view plain, std::string_view context) const {
  const std::string nonce = random_bytes(nonce_size);
  std::string hidden;
  std::string tag(tag_size, '\0');
  if (!run_gcm(Direction::seal, keys_.rbegin()->second, nonce, context, plain, hidden, tag))
    throw std::runtime_error("OpenSSL cannot encrypt");
  return lead() + nonce + hidden + tag;
}

std::optional<std::string> SecretBox::open(std::string_view sealed,
                                           std::string_view context) const {
  const auto key = keys_.find(version_of(sealed));
  if (key == keys_.end()) return std::nullopt;

  sealed.remove_prefix(prefix_size);
  std::string tag(sealed.substr(sealed.size() - tag_size));
  sealed.remove_suffix(tag_size);
  std::optional<std::string> plain(std::in_place);
  if (run_gcm(Direction::open, key->second, sealed.substr(0, nonce_size), context,
              sealed.substr(nonce_size), *plain, tag))
    return plain;
  const Secret unproven(std::move(*plain));
  return std::nullopt;
}

Secret SecretBox::reveal(std::string_view sealed, std::string_view context,
                         std::string_view what) const {
  if (std::optional<std::string> plain = open(sealed, context)) return Secret(std::move(*plain));
  const int needed = version_of(sealed);
  if (needed == 0) throw InputError("{} is damaged", what);
  if (has_version(needed))
    throw InputError("{} was made with another master key, or is damaged", what);
  throw InputError(
      "{} needs version {} of the master key, which DEPOSITD_MASTER_KEY or master.key lacks", what,
      needed);
}

}  // namespace depositd
