#include "events/arguments.hpp"

#include <algorithm>

#include <boost/nowide/utf/convert.hpp>

namespace depositd {
namespace {

using abi::Parameter;
using Kind = Parameter::Kind;

struct DecodeMismatch : std::exception {};

std::string prefixed_hex(std::string_view bytes) {
  return "0x" + to_hex(bytes);
}

Amount number_in(std::string_view bytes) {
  Word word{};
  bytes.copy(&word.at(word.size() - bytes.size()), bytes.size());
  return Amount(word);
}

std::string signed_text(std::string_view word) {
  if (static_cast<signed char>(word[0]) >= 0) return number_in(word).to_string();
  std::string inverse(word);
  for (char& byte : inverse) {
    byte = static_cast<char>(~static_cast<unsigned char>(byte));
  }
  return '-' + (number_in(inverse) + Amount(1)).to_string();
}

// NOLINTBEGIN(misc-no-recursion): bounded by the signature's depth.
class ArgumentReader {
public:
  /// Offsets can point to the same bytes again and again, so the total number of bytes read is
  /// limited.
  ArgumentReader(const Family& family, std::size_t data_size)
      : family_(family), allowance_(4 * data_size + 1024) {}

  /// Offsets count from the start of `frame`, and the parameter is `at` bytes into the frame.
  Json read(const Parameter& parameter, std::string_view frame, std::size_t at) {
    const std::string_view own = from(frame, parameter.is_dynamic ? size_at(frame, at) : at);
    if (parameter.kind == Kind::tuple) return read_tuple(parameter, own);
    if (parameter.kind == Kind::array) return read_array(parameter, own);
    if (!parameter.is_dynamic) return read_word(parameter, take(own, sizeof(Word)));

    const std::string_view bytes = take(from(own, sizeof(Word)), size_at(own, 0));
    // A contract's string can hold any bytes. Bytes that are not valid UTF-8 become U+FFFD.
    return to_json(parameter.kind == Kind::bytes
                       ? prefixed_hex(bytes)
                       : boost::nowide::utf::convert_string<char>(bytes.begin(), bytes.end()));
  }

  Json read_word(const Parameter& parameter, std::string_view word) const {
    switch (parameter.kind) {
      case Kind::unsigned_number:
        return to_json(number_in(word).to_string());
      case Kind::signed_number:
        return to_json(signed_text(word));
      case Kind::address:
        return to_json(family_.format_address(Address(word.substr(12))));
      case Kind::boolean:
        return !number_in(word).is_zero();
      case Kind::fixed_bytes:
        return to_json(prefixed_hex(word.substr(0, parameter.size)));
      default:
        return to_json(prefixed_hex(word));
    }
  }

private:
  Json read_tuple(const Parameter& tuple, std::string_view frame) {
    const bool is_named =
        std::ranges::none_of(tuple.parts, [](const Parameter& one) { return one.name.empty(); });
    Json members = is_named ? Json(JsonObject()) : Json(JsonArray());
    std::size_t at = 0;
    for (const Parameter& member : tuple.parts) {
      (is_named ? members.get_object()[member.name] : members.get_array().emplace_back(nullptr)) =
          read(member, frame, at);
      at += member.head_bytes;
    }
    return members;
  }

  Json read_array(const Parameter& array, std::string_view frame) {
    const std::size_t length = array.size == 0 ? size_at(frame, 0) : array.size;
    if (array.size == 0) frame = from(frame, sizeof(Word));
    JsonArray elements;
    for (std::size_t i = 0; i < length; ++i) {
      elements.push_back(read(array.parts[0], frame, i * array.parts[0].head_bytes));
    }
    return elements;
  }

  static std::string_view from(std::string_view bytes, std::size_t at) {
    if (at > bytes.size()) throw DecodeMismatch();
    return bytes.substr(at);
  }

  std::string_view take(std::string_view bytes, std::size_t size) {
    if (size > bytes.size() || size > allowance_) throw DecodeMismatch();
    allowance_ -= size;
    return bytes.substr(0, size);
  }

  std::size_t size_at(std::string_view frame, std::size_t at) {
    std::size_t size = 0;
    for (const unsigned char byte : take(from(frame, at), sizeof(Word))) {
      size = size << 8U | byte;
      if (size > frame.size()) throw DecodeMismatch();
    }
    return size;
  }

  const Family& family_;
  std::size_t allowance_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::optional<JsonObject> decode_arguments(const abi::EventSignature& signature,
                                           const ContractLog& log, const Family& family) {
  if (std::ranges::count(signature.parameters, true, &Parameter::is_indexed) + 1 !=
      std::ssize(log.topics))
    return std::nullopt;
  ArgumentReader reader(family, log.data.size());
  JsonObject arguments;
  std::size_t topic = 0;
  std::size_t at = 0;
  try {
    for (const Parameter& parameter : signature.parameters) {
      const std::string key =
          parameter.name.empty() ? std::to_string(arguments.size()) : parameter.name;
      arguments[key] = parameter.is_indexed
                           ? reader.read_word(parameter, bytes_of(log.topics[++topic]))
                           : reader.read(parameter, log.data, at);
      if (!parameter.is_indexed) at += parameter.head_bytes;
    }
  } catch (const DecodeMismatch&) {
    return std::nullopt;
  }
  return arguments;
}

}  // namespace depositd
