#include "events/json_text.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("the numbers in metadata are written as they were read, and other numbers stay numbers") {
  const std::string metadata =
      R"({"a":[96543.21987654321,-1.50,-0,1e999,2E-7],"id":99999999999999999999,"metadata":{"n":0.1},"z":7.0})";
  const Json value = read_json(R"({"before":0.5,"metadata":)" + metadata + R"(,"after":2.5})");
  CHECK(write_json(value.at("metadata")) == metadata);
  CHECK(value.at("before") == 0.5);
  CHECK(value.at("after") == 2.5);
  CHECK(write_json(read_json(metadata, {.is_metadata = true})) == metadata);
}

TEST_CASE("no text can be mistaken for a number's wrapper") {
  CHECK_THROWS_AS(read_json("{\"\xFF\":\"1\"}"), boost::json::system_error);
  const Json text = boost::json::string("{\"\xFF\":\"1\"}");
  CHECK(write_json(text) == boost::json::serialize(text));
}

TEST_CASE("reading JSON stops at the limit on values, and at text after the end") {
  CHECK(read_json("[1,2] ", {.max_values = 3}) == JsonArray{1, 2});
  CHECK_THROWS_AS(read_json("[1,2,3,4,!", {.max_values = 3}), TooManyValues);
  CHECK_THROWS_AS(read_json("{}{}"), boost::json::system_error);
}

}  // namespace depositd::test
