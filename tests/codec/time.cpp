#include "codec/time.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("times follow the examples of RFC 3339") {
  CHECK(format_time(parse_time("1985-04-12T23:20:50.52Z").value()) == "1985-04-12T23:20:50.520Z");
  CHECK(format_time(parse_time("1996-12-19T16:39:57-08:00").value()) == "1996-12-20T00:39:57Z");
  CHECK(parse_time("2027-01-02T10:00:00.123456789Z") == parse_time("2027-01-02 10:00:00.123+00"));
  CHECK(unix_seconds(parse_http_date("Sun, 06 Nov 1994 08:49:37 GMT").value()) == 784'111'777);
}

TEST_CASE("a time without a zone, or on a day that does not exist, is refused") {
  CHECK_FALSE(
      parse_time(GENERATE("2027-01-02T10:00:00", "2027-02-30T10:00:00Z", "2027-01-02", "")));
}

TEST_CASE("durations need a unit") {
  CHECK(parse_duration("500ms") == 500ms);
  CHECK(parse_duration("2h") == 2h);
  CHECK_FALSE(parse_duration(GENERATE("5", "s", "-1s", "1.5s", "99999999999d")));
}

TEST_CASE("a time with a part missing, or beyond the year 9999, is refused") {
  CHECK_FALSE(parse_http_date("Sun, 06 Nov 1994 08::37 GMT"));
  CHECK_FALSE(parse_time("2027-01-02T10::00Z"));
  CHECK_FALSE(parse_time("2027-01-02T10:00:Z"));
  CHECK_FALSE(parse_time("2027-01-02T10:00:00-"));
  CHECK_FALSE(parse_time("9999-12-31T23:00:00-02:00"));
}

}  // namespace depositd::test
