#include "events/ledger_reply.hpp"

#include <algorithm>

#include <boost/json/parse.hpp>

#include "codec/text.hpp"
#include "events/json.hpp"

namespace depositd {
namespace {

/// Services write codes and references as text or as numbers.
std::optional<std::string> scalar_at(const Json& reply, std::string path) {
  std::ranges::replace(path, '.', '/');
  boost::json::error_code missing;
  const Json* const value = reply.find_pointer("/" + path, missing);
  if (value == nullptr) return std::nullopt;
  if (value->is_int64()) return std::to_string(value->get_int64());
  if (value->is_uint64()) return std::to_string(value->get_uint64());
  if (!value->is_string() || value->get_string().empty()) return std::nullopt;

  const std::string_view whole = value->get_string();
  std::size_t size = std::min<std::size_t>(whole.size(), 255);
  // Never cut in the middle of a UTF-8 character.
  while (size < whole.size() && (static_cast<unsigned char>(whole[size]) & 0xc0U) == 0x80) {
    --size;
  }
  std::string text(whole.substr(0, size));
  std::ranges::replace_if(
      text, [](const char& byte) { return has_control_characters({&byte, 1}); }, ' ');
  return text;
}

}  // namespace

LedgerReply read_ledger_reply(std::string_view body, std::string_view reference_path) {
  boost::json::error_code not_json;
  const Json reply = boost::json::parse(without_byte_order_mark(body), not_json);
  return {parse_integer(scalar_at(reply, "code").value_or("")),
          scalar_at(reply, "message").value_or(""), scalar_at(reply, std::string(reference_path))};
}

}  // namespace depositd
