#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace depositd {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;

inline Time wall_clock() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

inline std::int64_t unix_seconds(Time time) {
  return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

/// Formats the time as RFC 3339 in UTC. Milliseconds are left out if they are zero.
std::string format_time(Time time);

/// Parses RFC 3339, with `T` or a space before the hour.
std::optional<Time> parse_time(std::string_view text);

/// Parses a date such as `Sun, 06 Nov 1994 08:49:37 GMT`.
std::optional<Time> parse_http_date(std::string_view text);

/// Parses a whole number followed by one of the units `ms`, `s`, `m`, `h` and `d`.
std::optional<Duration> parse_duration(std::string_view text);

/// A calendar day in UTC.
using Day = std::chrono::sys_days;

inline Day day_of(Time time) {
  return std::chrono::floor<std::chrono::days>(time);
}

}  // namespace depositd
