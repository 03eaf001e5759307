#include <regex>
#include <sstream>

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

/// The lines of shell that match, each from its match on.
Texts commands_in_docs(const char* pattern) {
  Texts commands;
  const std::regex command(pattern);
  for (const std::string& block : blocks_in_docs("sh")) {
    std::istringstream lines(with(block, "\\\\\n", ""));
    std::smatch found;
    for (std::string line; std::getline(lines, line);) {
      if (std::regex_search(line, found, command))
        commands.push_back(with(found.str(1), R"(\s+#.*| [<&|] ?.*|\)$)", ""));
    }
  }
  return commands;
}

}  // namespace

TEST_CASE("each config example in the docs is valid") {
  const Texts examples = blocks_in_docs("toml");
  CHECK(examples.size() > 5);
  for (std::string example : examples) {
    INFO(example);
    example = with(with(example, R"(\$\{\w+\})", "http://127.0.0.1:1"), "zpub…",
                   wallets.substr(wallets.find("zpub"), 111));
    if (!contains_any(example, {"providers"}))
      example += chain_table("tron", "http://127.0.0.1:1", R"(["USDT"])");
    CHECK_NOTHROW(config_of(example));
  }
}

// Every provider here is on loopback, and each URL in a command is made to be.
TEST_CASE_METHOD(Site, "each command in the docs runs, and fails at most on its placeholders") {
  const std::string url = sandbox::await_log_line(gateway.folder() / "log", "the API is at ");
  const std::string config = os::read_file(gateway.folder() / "depositd.toml", 100'000);
  write_file("client.toml", with(config, "127.0.0.1:0", url.substr(url.rfind('/') + 1)));
  const Texts environment = {
      "PATH=" + os::Path(PROGRAM).parent_path().string() + ":/usr/bin",
      "DEPOSITD_CONFIG=client.toml",
      "auth=Authorization: Bearer " +
          std::string(trim(os::read_file(gateway.folder() / "data/admin.key", 1024)))};
  const auto run = [&](const std::string& line) {
    return run_program({"/bin/sh", "-c", "cd \"$0\" && " + line + " < /dev/null", gateway.folder()},
                       environment);
  };

  const Texts commands = commands_in_docs(R"((?:^|build/)(depositd (?!serve|sweeper|sandbox).*))");
  CHECK(commands.size() > 20);
  for (const std::string& command : commands) {
    const ProgramResult ended = run(command);
    INFO(command << '\n' << ended.output);
    CHECK(ended.code != 2);
    CHECK(ended.code < 4);
  }

  const Texts requests = commands_in_docs(R"((curl [^h]*localhost:8420.*))");
  CHECK(requests.size() > 5);
  for (const std::string& request : requests) {
    const ProgramResult ended =
        run(with(with(request, "localhost:8420", url), R"(https://[^"]*)", "http://127.0.0.1:1"));
    INFO(request);
    CHECK_THAT(ended.output, !Contains("no such route") && !Contains("unknown field") &&
                                 !Contains("unknown parameter") && !Contains("curl: ("));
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
