#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "core/block.hpp"
#include "core/enum_names.hpp"
#include "core/record.hpp"
#include "core/webhooks/event.hpp"

// These functions convert our values to the JSON that users see, both in the API and in events.
namespace depositd {

using Json = boost::json::value;
using JsonObject = boost::json::object;
using JsonArray = boost::json::array;

inline Json to_json(std::string_view text) {
  return boost::json::string(text);
}
inline Json to_json(std::int64_t number) {
  return number;
}
inline Json to_json(BlockHeight height) {
  return height.value;
}
inline Json to_json(Time time) {
  return to_json(format_time(time));
}

template <NamedEnum Enum>
Json to_json(Enum value) {
  return to_json(to_string(value));
}

template <class Prefix>
Json to_json(const RecordId<Prefix>& id) {
  return to_json(to_string(id));
}

template <class T>
Json to_json(const std::optional<T>& value) {
  return value ? to_json(*value) : Json();
}

inline Json to_json(const std::vector<std::string>& texts) {
  return JsonArray(texts.begin(), texts.end());
}

inline Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : to_json(text);
}

/// Builds a JSON object field by field. Unlike a braced list, it does not copy the values.
class Fields {
public:
  explicit Fields(std::size_t expected = 8) : object_(expected) {}

  template <class T>
  Fields& add(std::string_view key, const T& value) {
    return put(key, to_json(value));
  }

  Fields& put(std::string_view key, Json value) {
    object_.insert_or_assign(key, std::move(value));
    return *this;
  }

  /// Adds each shown field of the record. `convert` turns a field's value into JSON.
  template <class Record, class Convert>
  Fields& add_shown(const Record& record, Convert convert) {
    for_each_field<Record>([&](const auto& field) {
      if constexpr (requires { convert(field.of(record)); }) {
        if (field.exposure == Exposure::shown) put(field.name, convert(field.of(record)));
      } else if (field.exposure == Exposure::shown) {
        throw std::logic_error("a shown field has no JSON form");
      }
    });
    return *this;
  }

  template <class Record>
  Fields& add_shown(const Record& record) {
    return add_shown(record,
                     [](const auto& value) -> decltype(to_json(value)) { return to_json(value); });
  }

  JsonObject take() { return std::move(object_); }

private:
  JsonObject object_;
};

/// Parses JSON that we wrote. It allows extra depth, because our JSON may wrap a user's JSON that
/// is already at the depth limit.
Json parse_stored(std::string_view text);

/// Wraps `data` in the envelope that every event has.
Event make_event(const EventId& id, EventType type, Time time, JsonObject data);

}  // namespace depositd
