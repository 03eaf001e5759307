#include "events/json_text.hpp"

#include <optional>
#include <utility>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value_stack.hpp>

namespace depositd {
namespace {

/// A wrapped number is an object with this one key. The key is not UTF-8, so no JSON text has it.
constexpr std::string_view number_key = "\xFF";
constexpr std::string_view wrapper_opening = "{\"\xFF\":\"";
constexpr std::string_view wrapper_closing = "\"}";

/// Builds a JSON value. Boost's parser calls this handler for each part of the text.
class TreeBuilder {
public:
  using Error = boost::json::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_array_size = JsonArray::max_size();
  static constexpr std::size_t max_object_size = JsonObject::max_size();
  static constexpr std::size_t max_string_size = boost::json::string::max_size();
  static constexpr std::size_t max_key_size = boost::json::string::max_size();

  explicit TreeBuilder(const JsonReadOptions& reading) : values_left_(reading.max_values) {
    if (reading.is_metadata) metadata_depth_ = 0;
    stack_.reset();
  }

  Json take() { return stack_.release(); }

  static bool on_document_begin(Error& /*error*/) { return true; }
  static bool on_document_end(Error& /*error*/) { return true; }
  static bool on_comment_part(Text /*text*/, Error& /*error*/) { return true; }
  static bool on_comment(Text /*text*/, Error& /*error*/) { return true; }

  bool on_array_begin(Error& /*error*/) { return open(); }
  bool on_object_begin(Error& /*error*/) { return open(); }

  bool on_array_end(std::size_t size, Error& /*error*/) {
    stack_.push_array(size);
    return close();
  }

  bool on_object_end(std::size_t size, Error& /*error*/) {
    stack_.push_object(size);
    return close();
  }

  bool on_key_part(Text part, std::size_t /*size*/, Error& error) {
    return on_number_part(part, error);
  }

  bool on_key(Text last_part, std::size_t /*size*/, Error& /*error*/) {
    const std::string key = whole_token(last_part);
    if (!metadata_depth_ && key == "metadata") metadata_depth_ = depth_;
    stack_.push_key(key);
    return true;
  }

  bool on_string_part(Text part, std::size_t /*size*/, Error& /*error*/) {
    stack_.push_chars(part);
    return true;
  }

  bool on_string(Text last_part, std::size_t /*size*/, Error& /*error*/) {
    stack_.push_string(last_part);
    return end_value();
  }

  bool on_number_part(Text part, Error& /*error*/) {
    token_.append(part.data(), part.size());
    return true;
  }

  bool on_int64(std::int64_t number, Text last_part, Error& /*error*/) {
    const std::string digits = whole_token(last_part);
    if (metadata_depth_ && digits == "-0") return push_wrapped(digits);
    stack_.push_int64(number);
    return end_value();
  }

  bool on_uint64(std::uint64_t number, Text /*last_part*/, Error& /*error*/) {
    token_.clear();
    stack_.push_uint64(number);
    return end_value();
  }

  bool on_double(double number, Text last_part, Error& /*error*/) {
    const std::string digits = whole_token(last_part);
    if (metadata_depth_) return push_wrapped(digits);
    stack_.push_double(number);
    return end_value();
  }

  bool on_bool(bool value, Error& /*error*/) {
    stack_.push_bool(value);
    return end_value();
  }

  bool on_null(Error& /*error*/) {
    stack_.push_null();
    return end_value();
  }

private:
  std::string whole_token(Text last_part) {
    token_.append(last_part.data(), last_part.size());
    return std::exchange(token_, {});
  }

  bool push_wrapped(const std::string& digits) {
    stack_.push_key(number_key);
    stack_.push_string(digits);
    stack_.push_object(1);
    return end_value();
  }

  bool open() {
    ++depth_;
    return true;
  }

  bool close() {
    --depth_;
    return end_value();
  }

  bool end_value() {
    if (values_left_ == 0) throw TooManyValues();
    --values_left_;
    if (metadata_depth_ == depth_) metadata_depth_.reset();
    return true;
  }

  boost::json::value_stack stack_;
  /// The parts of the current key or number that the parser has passed so far.
  std::string token_;
  std::size_t values_left_;
  std::size_t depth_ = 0;
  /// The depth of the metadata that is being read, if any is.
  std::optional<std::size_t> metadata_depth_;
};

}  // namespace

Json read_json(std::string_view text, const JsonReadOptions& reading) {
  boost::json::parse_options options;
  options.max_depth = reading.max_depth;
  boost::json::basic_parser<TreeBuilder> parser(options, reading);
  boost::json::error_code error;
  const std::size_t used = parser.write_some(/*more=*/false, text.data(), text.size(), error);
  if (!error && used < text.size()) error = boost::json::error::extra_data;
  if (error) throw boost::json::system_error(error);
  return parser.handler().take();
}

std::string write_json(const Json& value) {
  std::string wrapped = boost::json::serialize(value);
  if (!wrapped.contains(number_key)) return wrapped;

  // A quote inside a string is escaped, so only a real wrapper can match.
  std::string text;
  std::string_view rest = wrapped;
  for (std::size_t start = 0; (start = rest.find(wrapper_opening)) != std::string_view::npos;) {
    text += rest.substr(0, start);
    rest.remove_prefix(start + wrapper_opening.size());
    const std::size_t size = rest.find(wrapper_closing);
    text += rest.substr(0, size);
    rest.remove_prefix(size + wrapper_closing.size());
  }
  return text.append(rest);
}

}  // namespace depositd
