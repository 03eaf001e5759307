#include "chains/abi.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

#include <boost/multiprecision/cpp_int.hpp>

#include "codec/hash.hpp"
#include "codec/text.hpp"

namespace depositd::abi {
namespace {

using Kind = Parameter::Kind;

constexpr int max_type_depth = 8;
constexpr std::size_t max_head_bytes = std::size_t{1} << 20U;

Parameter simple_type(std::string_view word) {
  if (word == "address") return {Kind::address, "address"};
  if (word == "bool") return {Kind::boolean, "bool"};
  if (word == "trcToken") return {Kind::unsigned_number, "trcToken", 32};
  if (word == "string" || word == "bytes")
    return {.kind = word == "string" ? Kind::text : Kind::bytes,
            .type = std::string(word),
            .is_dynamic = true};

  const std::string_view stem = word.substr(0, word.find_first_of("123456789"));
  const std::size_t size =
      stem == word ? 256 : parse_integer<std::size_t>(word.substr(stem.size())).value_or(0);
  if (stem == "bytes" && size >= 1 && size <= 32)
    return {Kind::fixed_bytes, std::string(word), size};
  if ((stem == "uint" || stem == "int") && size >= 8 && size <= 256 && size % 8 == 0)
    return {stem == "int" ? Kind::signed_number : Kind::unsigned_number,
            std::format("{}{}", stem, size), size / 8};
  throw InputError(R"("{}" is not a type; write a struct as (members), and an enum as uint8)",
                   excerpt(word));
}

Parameter array_of(Parameter element, std::size_t length) {
  Parameter array{Kind::array,
                  std::format("{}[{}]", element.type, length == 0 ? "" : std::to_string(length)),
                  length};
  array.is_dynamic = length == 0 || element.is_dynamic;
  if (length * element.head_bytes > max_head_bytes) throw InputError("{} is too large", array.type);
  if (!array.is_dynamic) array.head_bytes = length * element.head_bytes;
  array.parts.push_back(std::move(element));
  return array;
}

Parameter tuple_of(std::vector<Parameter> members) {
  Parameter tuple{.head_bytes = 0};
  std::vector<std::string_view> types;
  std::set<std::string_view> names;
  for (const Parameter& member : members) {
    if (!member.name.empty() && !names.insert(member.name).second)
      throw InputError("{} is named twice", member.name);
    types.emplace_back(member.type);
    tuple.is_dynamic = tuple.is_dynamic || member.is_dynamic;
    tuple.head_bytes += member.head_bytes;
  }
  tuple.type = std::format("({})", join(types, ","));
  if (tuple.is_dynamic) tuple.head_bytes = sizeof(Word);
  tuple.parts = std::move(members);
  return tuple;
}

// NOLINTBEGIN(misc-no-recursion): bounded by max_type_depth.
class Parser {
public:
  explicit Parser(std::string_view text) : rest_(text) {}

  EventSignature signature() {
    EventSignature event;
    event.name = word();
    if (event.name == "event") event.name = word();
    if (event.name.empty()) fail("the event's name");
    expect('(');
    std::vector<Parameter> arguments;
    if (!take(')')) arguments = members(0);
    Parameter all = tuple_of(std::move(arguments));
    if (word() == "anonymous") throw InputError("an anonymous event has no topic to find it by");
    take(';');
    if (!trim(rest_).empty()) fail("the end");
    if (std::ranges::count(all.parts, true, &Parameter::is_indexed) > 3)
      throw InputError("at most three arguments are indexed");
    keccak256(event.name + all.type).copy(event.topic.data(), event.topic.size());
    event.parameters = std::move(all.parts);
    return event;
  }

private:
  /// Parses a list of parameters, and the bracket that closes the list.
  std::vector<Parameter> members(int depth) {
    std::vector<Parameter> list;
    do {
      list.push_back(parameter(depth));
    } while (take(','));
    expect(')');
    return list;
  }

  Parameter parameter(int depth) {
    const auto deeper = [&] {
      if (++depth > max_type_depth)
        throw InputError("types are nested over {} deep", max_type_depth);
      return depth;
    };
    const bool is_argument = depth == 0;
    const std::string_view stem = word();
    const bool is_tuple = (stem.empty() || stem == "tuple") && take('(');
    if (!is_tuple && stem.empty()) fail("a type");
    Parameter parsed = is_tuple ? tuple_of(members(deeper())) : simple_type(stem);
    while (take('[')) {
      deeper();
      const std::string_view digits = word();
      const std::size_t length = parse_integer<std::uint16_t>(digits).value_or(0);
      if (!digits.empty() && length == 0) fail("a length from 1 to 65535");
      expect(']');
      parsed = array_of(std::move(parsed), length);
    }
    parsed.name = word();
    if (parsed.name == "payable") parsed.name = word();
    parsed.is_indexed = is_argument && parsed.name == "indexed";
    if (parsed.is_indexed) parsed.name = word();
    if (parsed.name.find_first_of("0123456789") == 0) fail("a name");
    return parsed;
  }

  std::string_view word() {
    rest_ = trim(rest_);
    const auto* const end = std::ranges::find_if(rest_, [](unsigned char letter) {
      return std::isalnum(letter) == 0 && letter != '_' && letter != '$';
    });
    const auto size = static_cast<std::size_t>(end - rest_.begin());
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  bool take(char mark) {
    rest_ = trim(rest_);
    const bool is_next = rest_.starts_with(mark);
    if (is_next) rest_.remove_prefix(1);
    return is_next;
  }

  void expect(char mark) {
    if (!take(mark)) fail(std::string{mark});
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw InputError(R"(expected {} at "{}")", expected, excerpt(rest_, 20));
  }

  std::string_view rest_;
};
// NOLINTEND(misc-no-recursion)

Word word_from(std::string_view bytes, std::size_t at) {
  Word word{};
  bytes.copy(&word.at(at), bytes.size());
  return word;
}

Word number_topic(const Parameter& parameter, std::string_view value) {
  using boost::multiprecision::uint512_t;
  const bool is_signed = parameter.kind == Kind::signed_number;
  const bool is_negative = is_signed && value.starts_with('-');
  uint512_t number(Amount::parse(value.substr(is_negative ? 1 : 0)).to_string());
  const uint512_t limit = uint512_t(1) << (8 * parameter.size - (is_signed ? 1 : 0));
  if (is_negative ? number > limit : number >= limit)
    throw InputError("{} does not fit {}", excerpt(value), parameter.type);
  if (is_negative && number != 0) number = (uint512_t(1) << 256U) - number;
  return Amount::parse(number.str()).word();
}

std::string hex_value(std::string_view value) {
  const auto bytes = value.starts_with("0x") ? from_hex(value.substr(2)) : std::nullopt;
  if (!bytes) throw InputError(R"("{}" is not 0x and hex digits)", excerpt(value));
  return *bytes;
}

}  // namespace

EventSignature EventSignature::parse(std::string_view text) {
  return Parser(text).signature();
}

Word topic_for(const Parameter& parameter, std::string_view value, const Family& family) {
  switch (parameter.kind) {
    case Kind::unsigned_number:
    case Kind::signed_number:
      return number_topic(parameter, value);
    case Kind::address:
      return word_from(family.parse_address(value).bytes(), 12);
    case Kind::boolean:
      if (value != "true" && value != "false") throw InputError("must be true or false");
      return Amount(value == "true" ? 1 : 0).word();
    case Kind::text:
      return word_from(keccak256(value), 0);
    case Kind::bytes:
      return word_from(keccak256(hex_value(value)), 0);
    default:
      break;
  }
  // For an array or a tuple, `value` must already be the hash.
  const std::string bytes = hex_value(value);
  const std::size_t size = parameter.kind == Kind::fixed_bytes ? parameter.size : sizeof(Word);
  if (bytes.size() != size) throw InputError("must have {} bytes", size);
  return word_from(bytes, 0);
}

}  // namespace depositd::abi
