#include "store/programs.hpp"

#include <format>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::store {

os::Path find_program(std::string_view name, std::optional<std::int64_t> version) {
  const os::Path installations = "/usr/lib/postgresql";
  std::int64_t newest = 0;
  std::error_code none_installed;
  for (const auto& entry : std::filesystem::directory_iterator(installations, none_installed)) {
    if (!exists(entry.path() / "bin" / name)) continue;
    newest = std::max(newest, parse_integer(entry.path().filename().string()).value_or(0));
  }
  os::Path program = installations / std::to_string(version.value_or(newest)) / "bin" / name;
  if (!exists(program))
    throw InputError("{} is missing; install the package postgresql{}", name,
                     version ? std::format("-{}", *version) : "");
  return program;
}

}  // namespace depositd::store
