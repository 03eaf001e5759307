#include "codec/time.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include <date/date.h>
#include <fmt/format.h>

#include "codec/text.hpp"

namespace depositd {
namespace {

/// `clock_at` is where "12:00:00" stands. The library goes on with garbage seconds if that is
/// broken.
std::optional<Time> parse_as(const char* format, std::size_t clock_at, std::string_view text) {
  constexpr std::string_view shape = "00:00:00";
  const auto fits = [](unsigned char given, char wanted) {
    return wanted == ':' ? given == ':' : std::isdigit(given) != 0;
  };
  if (text.size() < clock_at ||
      !std::ranges::equal(text.substr(clock_at, shape.size()), shape, fits))
    return std::nullopt;

  std::istringstream input{std::string(text)};
  std::chrono::sys_time<std::chrono::microseconds> time;
  date::from_stream(input, format, time);
  if (input.fail() || input.peek() != EOF) return std::nullopt;
  return std::chrono::floor<Duration>(time);
}

}  // namespace

std::string format_time(Time time) {
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day day(midnight);
  const std::chrono::hh_mm_ss clock(time - midnight);
  const auto milliseconds = clock.subseconds().count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     milliseconds == 0 ? "" : fmt::format(".{:03}", milliseconds));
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
  return parse_as("%Ft%T%Ez", date_size + 1, plain);
}

std::optional<Time> parse_http_date(std::string_view text) {
  return parse_as("%a, %d %b %Y %T GMT", 17, text);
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
