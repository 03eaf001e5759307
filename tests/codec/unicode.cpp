#include "codec/unicode.hpp"

#include "codec/text.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("an excerpt shows text in any script, and escapes what a terminal would act on") {
  CHECK(excerpt("人工补单 José Привет") == "人工补单 José Привет");
  CHECK(excerpt("👩\u200d🎨") == "👩\u200d🎨");
  CHECK(excerpt("a\x1b[2J\r\n") == R"(a\u001b[2J\r\n)");
  CHECK(excerpt("\xC2\x9Bx\u200by\u2028") == R"(\u009bx\u200by\u2028)");
  CHECK(excerpt(std::string{'\xE2', '\x80', '\xAE'}) == R"(\u202e)");
  CHECK(excerpt("Jos\xE9") == "Jos\uFFFD");
  CHECK(excerpt("人工补单", 2) == "人工...");
}

TEST_CASE("trimming removes invisible characters, and keeps an emoji whole") {
  CHECK(trim_invisible("\uFEFF\u00a0 4812\u200b\u3000") == "4812");
  CHECK(trim_invisible("用户\u200d") == "用户");
  CHECK(trim_invisible("❤\uFE0F") == "❤\uFE0F");
  CHECK(trim_invisible("\u200b\u200d").empty());
}

}  // namespace depositd::test
