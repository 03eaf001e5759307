#include "codec/time.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <sstream>

#include "codec/text.hpp"

namespace depositd {
namespace {

/// In `shape`, 0 matches any digit and ? matches any character. After a broken field, the standard
/// library's parser continues with garbage values, so it only gets text that has passed this check.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](unsigned char given, char wanted) {
    return wanted == '0' ? std::isdigit(given) != 0
                         : wanted == '?' || wanted == static_cast<char>(given);
  });
}

std::optional<Time> parse_as(const char* format, std::string_view text) {
  std::istringstream input{std::string(text)};
  std::chrono::sys_time<std::chrono::microseconds> time;
  std::chrono::from_stream(input, format, time);
  if (input.fail() || input.peek() != EOF) return std::nullopt;
  // A time zone offset can move the time outside the years 1 to 9999, which `format_time` can
  // write.
  const std::chrono::year year =
      std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(time)).year();
  if (year < std::chrono::year(1) || year > std::chrono::year(9999)) return std::nullopt;
  return std::chrono::floor<Duration>(time);
}

}  // namespace

std::string format_time(Time time) {
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day day(midnight);
  const std::chrono::hh_mm_ss clock(time - midnight);
  const auto milliseconds = clock.subseconds().count();
  return std::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     milliseconds == 0 ? "" : std::format(".{:03}", milliseconds));
}

std::optional<Time> parse_time(std::string_view text) {
  constexpr std::size_t date_size = 10;
  std::string plain = lower_case(text);
  if (plain.size() > date_size && plain[date_size] == ' ') plain[date_size] = 't';
  if (plain.ends_with('z')) plain.replace(plain.size() - 1, 1, "+00");
  // Digits past the microsecond are legal, but the parser has no room for them.
  const std::size_t point = plain.find('.');
  const std::size_t zone = plain.find_first_of("+-", point);
  if (zone != std::string::npos && zone > point + 7) plain.erase(point + 7, zone - point - 7);
  constexpr std::string_view start = "0000-00-00t00:00:00";
  const std::size_t sign = std::min(plain.find_first_of("+-", start.size()), plain.size());
  const std::string_view offset = std::string_view(plain).substr(sign);
  if (!has_shape(plain.substr(0, start.size()), start) ||
      !(has_shape(offset, "?00") || has_shape(offset, "?00:00")))
    return std::nullopt;
  return parse_as("%Ft%T%Ez", plain);
}

std::optional<Time> parse_http_date(std::string_view text) {
  if (!has_shape(text, "???, 00 ??? 0000 00:00:00 GMT")) return std::nullopt;
  return parse_as("%a, %d %b %Y %T GMT", text);
}

std::optional<Duration> parse_duration(std::string_view text) {
  using namespace std::chrono_literals;
  constexpr std::array<std::pair<std::string_view, Duration>, 5> units = {
      {{"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}, {"d", 24h}}};
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = parse_integer<std::int32_t>(text.substr(0, digits));
  for (const auto& [name, unit] : units) {
    if (count && text.substr(digits) == name) return *count * unit;
  }
  return std::nullopt;
}

}  // namespace depositd
