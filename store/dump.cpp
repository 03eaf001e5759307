#include "store/dump.hpp"

#include <format>

#include <fcntl.h>
#include <unistd.h>

#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "os/process.hpp"
#include "store/connection.hpp"
#include "store/programs.hpp"

namespace depositd::store {
namespace {

void run_client(std::string_view name, const std::string& url, std::vector<std::string> arguments) {
  const os::TemporaryFolder folder;
  os::Command command{.log = folder.path() / "log"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view entry = *variable;
    if (entry.starts_with("PG") || entry.starts_with("HOME="))
      command.environment.emplace_back(entry);
  }
  // Anyone on the machine can read a command line.
  auto settings = connection_settings(url);
  if (const auto password = settings.extract("password"))
    command.environment.insert(command.environment.begin(), "PGPASSWORD=" + password.mapped());
  // Other processes may not look into ours, so the private server's folder is handed down.
  std::optional<os::File> socket_folder;
  if (const auto host = settings.find("host");
      host != settings.end() && host->second.starts_with("/proc/")) {
    command.descriptor = socket_folder.emplace(host->second, O_RDONLY | O_DIRECTORY).descriptor();
    host->second = std::format("/proc/self/fd/{}", command.descriptor);
  }
  arguments.insert(arguments.begin(), {find_program(name), "--no-password", "--no-owner",
                                       "--no-privileges", "--dbname", connection_string(settings)});
  command.arguments = std::move(arguments);

  if (os::Process(command).wait(std::chrono::days(30)) != 0)
    throw InputError("{}", excerpt(trim(os::read_file(command.log, 1U << 24U)), 500));
}

std::string current_schema(const std::string& url) {
  return Connection(url).transact([](Transaction& transaction) {
    return transaction.query("SELECT current_schema()")[0].take<std::string>();
  });
}

}  // namespace

std::string write_dump(const std::string& url, const os::Path& file) {
  std::string schema = current_schema(url);
  const os::File for_the_owner_alone(file, O_WRONLY | O_CREAT | O_EXCL);
  run_client("pg_dump", url,
             {"--format=custom", "--compress=1", "--schema", '"' + schema + '"', "--file",
              absolute(file)});
  return schema;
}

void load_dump(const std::string& url, const os::Path& file, const std::string& schema) {
  if (current_schema(url) != schema)
    throw InputError(
        R"(the backup is of the schema "{}", so store.url must lead to one of that name)",
        excerpt(schema));
  run_client(
      "pg_restore", url,
      {"--single-transaction", "--clean", "--if-exists", "--schema", schema, absolute(file)});
}

}  // namespace depositd::store
