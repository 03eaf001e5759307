#pragma once

#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

#include "events/json.hpp"

// These functions read and write JSON text so that the numbers in a merchant's `metadata` keep
// their digits.
//
// A `Json` holds any number with a fraction, or too large for 64 bits, as a double, which loses
// digits. So `read_json` keeps the text of such a number in a wrapper, and `write_json` removes the
// wrapper.
namespace depositd {

struct JsonReadOptions {
  std::size_t max_depth = 32;
  /// The limit on the number of values of all kinds. It bounds the memory that parsing takes.
  std::size_t max_values = std::numeric_limits<std::size_t>::max();
  /// If true, the whole text is metadata. Otherwise only the members named `metadata` are metadata.
  bool is_metadata = false;
};

/// Thrown if the text has more than `max_values` values.
class TooManyValues : public std::length_error {
public:
  TooManyValues() : std::length_error("the JSON has too many values") {}
};

/// Throws TooManyValues, or `boost::json::system_error` if the text is not JSON.
Json read_json(std::string_view text, const JsonReadOptions& reading = {});

/// Use this in place of `boost::json::serialize` for any value that may hold metadata.
std::string write_json(const Json& value);

}  // namespace depositd
