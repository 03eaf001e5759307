#include "net/reply_head.hpp"

#include <algorithm>
#include <cctype>
#include <format>
#include <ranges>

#include "codec/text.hpp"
#include "net/http.hpp"

namespace depositd::net {
namespace {

/// The reason phrase is left out, since it means nothing and can be malformed too.
std::string plain_status_line(std::string_view head) {
  constexpr std::size_t size = std::string_view("HTTP/1.1 200").size();
  const bool has_longer_code =
      head.size() > size && std::isdigit(static_cast<unsigned char>(head[size])) != 0;
  return std::format("{} \r\n", head.substr(0, has_longer_code ? size + 1 : size));
}

std::string without_control_bytes(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(plain, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
  return plain;
}

}  // namespace

std::optional<std::size_t> find_head_size(std::string_view input) {
  for (std::size_t end = input.find('\n'); end != std::string_view::npos;
       end = input.find('\n', end + 1)) {
    const std::string_view rest = input.substr(end + 1);
    if (rest.starts_with("\r\n")) return end + 3;
    if (rest.starts_with('\n')) return end + 2;
  }
  return std::nullopt;
}

std::string repair_head(std::string_view head) {
  std::string repaired = plain_status_line(head);
  for (const auto part : head | std::views::split('\n') | std::views::drop(1)) {
    const std::string line = without_control_bytes(std::string_view(part));
    const std::size_t colon = line.find(':');
    if (colon == std::string::npos || line.starts_with(' ')) continue;
    const std::string name(trim(std::string_view(line).substr(0, colon)));
    if (is_valid(Header{name, ""})) repaired += std::format("{}{}\r\n", name, line.substr(colon));
  }
  return repaired + "\r\n";
}

std::string keep_status_only(std::string_view head) {
  return plain_status_line(head) + "Content-Length: 0\r\n\r\n";
}

}  // namespace depositd::net
