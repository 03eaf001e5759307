#include "net/http.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "codec/text.hpp"

namespace depositd::net {

std::optional<std::string_view> find_header(const Headers& headers, std::string_view name) {
  for (const Header& header : headers) {
    if (equal_ignoring_case(header.name, name)) return header.value;
  }
  return std::nullopt;
}

bool is_valid(const Header& header) {
  const auto fits_name = [](unsigned char character) {
    return std::isalnum(character) != 0 || character == '-' || character == '_';
  };
  return !header.name.empty() && std::ranges::all_of(header.name, fits_name) &&
         !has_control_characters(header.value);
}

Duration retry_after(const Response& response, Time now) {
  const auto value = find_header(response.headers, "Retry-After");
  if (!value) return {};
  if (const auto seconds = parse_integer<std::uint32_t>(*value)) {
    return std::chrono::seconds(*seconds);
  }
  return std::max(parse_http_date(*value).value_or(now), now) - now;
}

void append_message(std::string& wire, const Headers& headers, std::string_view body) {
  constexpr std::size_t usual_header_size = 96;
  wire.reserve(wire.size() + (headers.size() + 1) * usual_header_size + body.size());
  for (const Header& header : headers) {
    if (!is_valid(header)) throw std::invalid_argument("a header is not valid");
    wire.append(header.name).append(": ").append(header.value).append("\r\n");
  }
  wire.append("Content-Length: ").append(std::to_string(body.size())).append("\r\n\r\n");
  wire.append(body);
}

}  // namespace depositd::net
