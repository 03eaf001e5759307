#include <regex>

#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

/// The text of each fenced block in that language.
Texts blocks_in_docs(const std::string& language) {
  std::vector<os::Path> pages = {os::Path(SOURCE_DIR) / "README.md",
                                 os::Path(SOURCE_DIR) / "README.zh.md"};
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(os::Path(SOURCE_DIR) / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry);
  }
  Texts blocks;
  const std::string fence = "```" + language + '\n';
  for (const os::Path& page : pages) {
    const std::string text = os::read_file(page, 100'000);
    for (std::size_t start = text.find(fence); start != std::string::npos;
         start = text.find(fence, start)) {
      start += fence.size();
      blocks.push_back(text.substr(start, text.find("```", start) - start));
    }
  }
  return blocks;
}

std::string with(const std::string& text, const char* pattern, const std::string& replacement) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

}  // namespace

TEST_CASE("each config example in the docs is valid") {
  const Texts examples = blocks_in_docs("toml");
  CHECK(examples.size() > 5);
  for (std::string example : examples) {
    INFO(example);
    example = with(with(example, R"(\$\{\w+\})", "http://127.0.0.1:1"), "zpub…",
                   wallets.substr(wallets.find("zpub"), 111));
    // The docs show no whole address to send money to, because a reader might leave it there.
    example = with(example, "\"bc1q…", "\"bc1qcr8te4kr609gcawutmrza0j4xv80jy8z306fyu");
    example = with(example, "\"0x…", "\"0x70997970C51812dc3A010C7d01b50e0d17dc79C8");
    example = with(example, "\"HAgk…", "\"HAgk14JpMQLgt6rVgv7cBQFJWFto5Dqxi472uT3DKpqk");
    example = with(example, "logo.png", SOURCE_DIR "/docs/images/console.png");
    if (!contains_any(example, {"providers"}))
      example += chain_table("tron", "http://127.0.0.1:1", R"(["USDT"])");
    CHECK_NOTHROW(config_of(example));
  }
}

TEST_CASE("the man page names each command") {
  const std::string page =
      with(os::read_file(os::Path(SOURCE_DIR) / "packaging/depositd.1", 100'000), R"(\\-)", "-");
  const std::string help = run_program({PROGRAM, "--help"}).output;
  const std::regex entry(R"(\n  ([a-z]+)  )");
  int count = 0;
  for (auto found = std::sregex_iterator(help.begin(), help.end(), entry);
       found != std::sregex_iterator(); ++found, ++count) {
    CHECK_THAT(page.substr(page.find(".SH COMMANDS")), Contains(found->str(1)));
  }
  CHECK(count > 10);
}

}  // namespace depositd::test
