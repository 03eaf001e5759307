#include "store/programs.hpp"

#include <format>
#include <set>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::store {
namespace {

std::set<std::int64_t> installed_versions(std::string_view name, const os::Path& installations) {
  std::set<std::int64_t> versions;
  std::error_code none_installed;
  for (const auto& entry : std::filesystem::directory_iterator(installations, none_installed)) {
    const auto version = parse_integer(entry.path().filename().string());
    if (version && exists(entry.path() / "bin" / name)) versions.insert(*version);
  }
  return versions;
}

}  // namespace

os::Path find_program(std::string_view name, std::optional<std::int64_t> version) {
  const os::Path installations = system_installations;
  const std::set<std::int64_t> versions = installed_versions(name, installations);
  const std::int64_t newest = versions.empty() ? 0 : *versions.rbegin();
  os::Path program = installations / std::to_string(version.value_or(newest)) / "bin" / name;
  if (!exists(program))
    throw InputError("{} is missing; install the package postgresql{}", name,
                     version ? std::format("-{}", *version) : "");
  return program;
}

std::vector<os::Path> find_clients(std::string_view name, std::int64_t server_version,
                                   const os::Path& installations) {
  std::vector<os::Path> clients;
  for (const std::int64_t version : installed_versions(name, installations)) {
    if (version >= server_version)
      clients.push_back(installations / std::to_string(version) / "bin" / name);
  }
  if (clients.empty())
    throw InputError(
        "the server is PostgreSQL {0}, and no {1} of that version or a later one is installed; "
        "install the package postgresql-client-{0}",
        server_version, name);
  return clients;
}

}  // namespace depositd::store
