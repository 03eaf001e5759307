#include "keys/descriptor.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ranges>
#include <vector>

#include "codec/hex.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {
namespace {

struct ScriptForm {
  std::string_view opening;
  std::string_view closing;
  std::string_view script;
};

constexpr auto script_forms = std::to_array<ScriptForm>({
    {"pkh(", ")", "p2pkh"},
    {"sh(wpkh(", "))", "p2sh-p2wpkh"},
    {"wpkh(", ")", "p2wpkh"},
    {"tr(", ")", "p2tr"},
});

/// BIP-380 defines this algorithm.
std::string descriptor_checksum(std::string_view text) {
  constexpr std::string_view alphabet =
      "0123456789()[],'/*abcdefgh@:$%{}IJKLMNOPQRSTUVWXYZ&+-.;<=>?!^_|~"
      "ijklmnopqrstuvwxyzABCDEFGH`#\"\\ ";
  constexpr std::string_view digits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
  constexpr std::array<std::uint64_t, 5> generator = {0xf5dee51989, 0xa9fdca3312, 0x1bab10e32d,
                                                      0x3706b1677a, 0x644d626ffd};
  constexpr unsigned size = 8;

  std::uint64_t remainder = 1;
  const auto feed = [&](std::uint64_t value) {
    const std::uint64_t top = remainder >> 35U;
    remainder = (remainder & 0x7ffffffffU) << 5U ^ value;
    for (unsigned bit = 0; bit < generator.size(); ++bit) {
      if ((top >> bit & 1U) != 0) remainder ^= generator[bit];
    }
  };
  for (const auto triple : std::views::chunk(text, 3)) {
    std::uint64_t groups = 0;
    for (const char letter : triple) {
      const std::size_t place = alphabet.find(letter);
      if (place == std::string_view::npos)
        throw InputError("the descriptor holds a character that no descriptor has; copy it again");
      feed(place & 31U);
      groups = groups * 3 + (place >> 5U);
    }
    feed(groups);
  }
  for (unsigned i = 0; i < size; ++i) {
    feed(0);
  }
  std::string checksum;
  for (unsigned left = size; left > 0; --left) {
    checksum.push_back(digits[(remainder ^ 1U) >> (5 * (left - 1)) & 31U]);
  }
  return checksum;
}

std::string_view without_checksum(std::string_view text) {
  const std::string_view body = text.substr(0, text.find('#'));
  const std::string checksum = descriptor_checksum(body);
  if (body.size() < text.size() && text.substr(body.size() + 1) != checksum)
    throw InputError("the descriptor fails its checksum, so it is probably mistyped or cut short");
  return body;
}

/// If a step has several branches, such as `<0;1>`, the first branch holds the receiving addresses
/// (BIP-389).
std::uint32_t read_path_step(std::string_view step) {
  if (step.find_first_of("hH'") != std::string_view::npos)
    throw InputError(
        "the descriptor has a hardened step after its key, which needs the private key");
  if (step.starts_with('<') && step.ends_with('>') && step.contains(';'))
    step = step.substr(1, step.find(';') - 1);
  const auto index = parse_integer<std::uint32_t>(step);
  if (!index || *index >= Xpub::index_limit)
    throw InputError("the path after the descriptor's key must be like /0/* or /<0;1>/*");
  return *index;
}

/// `path` is what follows the key, such as "/0/*".
std::vector<std::uint32_t> receiving_steps(std::string_view path) {
  // BIP-388 writes /<0;1>/* in this short way.
  if (path == "/**") return {0};
  if (!path.contains('*'))
    throw InputError("the descriptor gives only one address; its key must end in /0/* or /<0;1>/*");
  if (path.ends_with("/*")) path.remove_suffix(2);

  std::vector<std::uint32_t> steps;
  for (const auto step : std::views::split(path, '/') | std::views::drop(1)) {
    steps.push_back(read_path_step(std::string_view(step)));
  }
  if (!steps.empty() && steps.back() == 1)
    throw InputError("the descriptor is for change addresses; give the one that ends in /0/*");
  return steps;
}

/// `origin` is such as "73c5da0a/84h/0h/0h". The origin does not change the addresses, so an origin
/// that cannot be read counts as unknown.
void read_origin(std::string_view origin, Descriptor& descriptor) {
  const std::optional<std::string> fingerprint = from_hex(origin.substr(0, origin.find('/')));
  if (!fingerprint || fingerprint->size() != 4) return;
  std::vector<std::uint32_t> path;
  for (const auto part : std::views::split(origin, '/') | std::views::drop(1)) {
    const std::string_view step(part);
    const std::size_t mark = step.find_first_of("hH'");
    const auto index = parse_integer<std::uint32_t>(step.substr(0, mark));
    if (!index) return;
    path.push_back(mark == std::string_view::npos ? *index : *index | Xpub::index_limit);
  }
  descriptor.master_fingerprint = *fingerprint;
  descriptor.path.insert_range(descriptor.path.begin(), path);
}

}  // namespace

Descriptor Descriptor::parse(std::string_view text) {
  text = without_checksum(text);
  const auto* const form = std::ranges::find_if(
      script_forms, [&](const ScriptForm& one) { return text.starts_with(one.opening); });
  if (form == script_forms.end() || text.contains(',') || text.contains("musig(")) {
    throw InputError(
        "only a descriptor with one key is supported: pkh, sh(wpkh), wpkh or tr. For a multisig or "
        "another script, import the wallet's addresses");
  }
  if (!text.ends_with(form->closing)) throw InputError("the descriptor is cut short");
  text.remove_prefix(form->opening.size());
  text.remove_suffix(form->closing.size());

  const std::string_view origin = text.starts_with('[') ? text.substr(1, text.find(']') - 1) : "";
  if (text.starts_with('[')) text.remove_prefix(text.find(']') + 1);
  const std::string_view key_text = text.substr(0, text.find('/'));
  const Xpub key = Xpub::parse(key_text);
  Descriptor descriptor{key, key, form->script, "", receiving_steps(text.substr(key_text.size()))};
  for (const std::uint32_t step : descriptor.path) {
    descriptor.receiving = descriptor.receiving.child(step);
  }
  read_origin(origin, descriptor);
  return descriptor;
}

}  // namespace depositd
