#include "keys/phrase.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <openssl/evp.h>

#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {
namespace {

constexpr std::size_t bits_per_word = 11;

/// Returns BIP-39's English words, in alphabetical order.
const std::vector<std::string_view>& word_list() {
  static const std::vector<std::string_view> words = [] {
    static constexpr std::array files = {
#include "words.inc"
    };
    std::vector<std::string_view> lines;
    for (std::string_view rest = files[0]; !rest.empty();
         rest.remove_prefix(lines.back().size() + 1)) {
      lines.push_back(rest.substr(0, rest.find('\n')));
    }
    return lines;
  }();
  return words;
}

Secret phrase_of(std::string_view entropy) {
  Secret bytes(entropy);
  bytes.append(Secret(sha256(entropy)).view().substr(0, 1));
  Secret phrase;
  for (std::size_t word = 0; word < entropy.size() * 3 / 4; ++word) {
    std::size_t number = 0;
    for (std::size_t bit = word * bits_per_word; bit < (word + 1) * bits_per_word; ++bit) {
      number = 2 * number + ((byte_data(bytes.view())[bit / 8] >> (7 - bit % 8)) & 1U);
    }
    phrase.append(word == 0 ? "" : " ");
    phrase.append(word_list().at(number));
  }
  return phrase;
}

std::vector<std::string_view> words_in(std::string_view text) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_of(letters); start < text.size();) {
    const std::size_t end = text.find_first_not_of(letters, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_of(letters, end);
  }
  return words;
}

}  // namespace

Secret new_phrase() {
  return phrase_of(Secret(random_bytes(32)).view());
}

Secret read_phrase(std::string_view text) {
  if (text.contains('\0')) throw InputError("the phrase is not in UTF-8; save it as that");
  const Secret lowered(lower_case(text));
  const std::vector<std::string_view> words = words_in(lowered.view());
  if (words.size() < 12 || words.size() > 24 || words.size() % 3 != 0)
    throw InputError(
        "a phrase has 12, 15, 18, 21 or 24 English words and nothing else, and this has {}",
        words.size());

  // `bits` holds one character, '0' or '1', for each bit.
  Secret bits;
  for (std::size_t place = 0; place < words.size(); ++place) {
    const auto found = std::ranges::lower_bound(word_list(), words[place]);
    if (found == word_list().end() || *found != words[place])
      throw InputError("word {} is not in BIP-39's English list", place + 1);
    const auto number = static_cast<std::size_t>(found - word_list().begin());
    for (std::size_t bit = bits_per_word; bit > 0; --bit) {
      bits.append(((number >> (bit - 1)) & 1U) == 0 ? "0" : "1");
    }
  }
  Secret entropy;
  for (std::size_t byte = 0; byte < words.size() * 4 / 3; ++byte) {
    entropy.append(big_endian(parse_integer(bits.view().substr(8 * byte, 8), 2).value(), 1));
  }
  Secret phrase = phrase_of(entropy.view());
  if (words_in(phrase.view()) != words)
    throw InputError("the phrase fails its checksum, so a word is wrong or out of order");
  return phrase;
}

Secret seed_of(const Secret& phrase) {
  constexpr std::string_view salt = "mnemonic";
  std::string seed(64, '\0');
  if (PKCS5_PBKDF2_HMAC(phrase.view().data(), static_cast<int>(phrase.view().size()),
                        byte_data(salt), salt.size(), 2048, EVP_sha512(),
                        static_cast<int>(seed.size()), byte_buffer(seed)) != 1)
    throw std::runtime_error("OpenSSL cannot derive a seed");
  return Secret(std::move(seed));
}

}  // namespace depositd
