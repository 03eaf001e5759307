#pragma once

#include <string_view>

#include <simdjson.h>

#include "chains/rpc.hpp"
#include "codec/text.hpp"

// Reads providers' JSON replies in one pass, with no tree and no copies. Only decoders include this
// header.
namespace depositd::json {

using Array = simdjson::ondemand::array;
using Document = simdjson::ondemand::document;
using Field = simdjson::ondemand::field;
using Object = simdjson::ondemand::object;
using Value = simdjson::ondemand::value;

simdjson::ondemand::parser& thread_parser();

/// Calls `read` with the reply's document. `what` names the request in errors.
template <class Read>
auto decode(Reply& reply, std::string_view what, Read read) {
  reply.body.reserve(reply.body.size() + simdjson::SIMDJSON_PADDING);
  try {
    Document document =
        thread_parser().iterate(reply.body.data(), reply.body.size(), reply.body.capacity());
    return read(document);
  } catch (const simdjson::simdjson_error&) {
    throw unavailable("{} got an unexpected reply: HTTP {} {}", what, reply.status,
                      excerpt(reply.body, 160));
  }
}

/// Returns a string's text without unescaping it, which is enough for hex and names. A JSON null
/// returns empty text.
inline std::string_view raw_text(Value value) {
  const std::string_view token = value.raw_json_token();
  if (token.starts_with('"')) return token.substr(1, token.rfind('"') - 1);
  if (token.starts_with("null")) return {};
  throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
}

inline bool is_null(Value value) {
  return value.type() == simdjson::ondemand::json_type::null;
}

using Found = simdjson::simdjson_result<Value>;

// Use the `at` functions in place of operator[]. When operator[] searches past an object's end, it
// assumes that the JSON is valid. In simdjson 3.0, invalid JSON then causes undefined behaviour.

inline Found at(Object& object, std::string_view key) {
  if (const auto error = object.reset().error()) return error;
  return object.find_field(key);
}

/// A value can be searched only once.
inline Found at(Value value, std::string_view key) {
  return value.find_field(key);
}

inline Found at(Document& document, std::string_view key) {
  document.rewind();
  return document.find_field(key);
}

template <class Holder, class... Keys>
Found at(Holder& holder, std::string_view key, std::string_view next, Keys... rest) {
  Found found = at(holder, key).find_field(next);
  ((found = found.find_field(rest)), ...);
  return found;
}

/// Calls `visit(key, value)` for each field, in the reply's order, which differs between nodes.
template <class Visit>
void for_each_field(Object object, Visit visit) {
  for (Field field : object) {
    visit(field.key(), field.value());
  }
}

}  // namespace depositd::json
