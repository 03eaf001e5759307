#include "store/operations/dump.hpp"

#include <expected>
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

/// Runs a PostgreSQL client program. If the program fails, the error is the program's output.
std::expected<void, std::string> run_client(const os::Path& program, const std::string& url,
                                            std::vector<std::string> arguments) {
  const os::TemporaryFolder folder;
  os::Command command{.log = folder.path() / "log"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view entry = *variable;
    if (entry.starts_with("PG") || entry.starts_with("HOME="))
      command.environment.emplace_back(entry);
  }
  // The password goes in the environment, because anyone on the machine can read a command line.
  auto settings = connection_settings(url);
  if (const auto password = settings.extract("password"))
    command.environment.insert(command.environment.begin(), "PGPASSWORD=" + password.mapped());
  // Other processes may not read our folder in /proc, so the program inherits a descriptor of the
  // private server's folder.
  std::optional<os::File> socket_folder;
  if (const auto host = settings.find("host");
      host != settings.end() && host->second.starts_with("/proc/")) {
    command.descriptor = socket_folder.emplace(host->second, O_RDONLY | O_DIRECTORY).descriptor();
    host->second = std::format("/proc/self/fd/{}", command.descriptor);
  }
  arguments.insert(arguments.begin(), {program, "--no-password", "--no-owner", "--no-privileges",
                                       "--dbname", connection_string(settings)});
  command.arguments = std::move(arguments);

  if (os::Process(command).wait(std::chrono::days(30)) == 0) return {};
  return std::unexpected(excerpt(trim(os::read_file(command.log, 1U << 24U)), 500));
}

struct ServerFacts {
  std::string schema;
  std::int64_t major_version = 0;
};

ServerFacts ask_server(const std::string& url) {
  return Connection(url).transact([](Transaction& transaction) {
    ServerFacts facts;
    transaction
        .query("SELECT current_schema(), current_setting('server_version_num')::int / 10000")[0]
        .take_into(facts.schema, facts.major_version);
    return facts;
  });
}

}  // namespace

std::string write_dump(const std::string& url, const os::Path& file,
                       const os::Path& installations) {
  const ServerFacts server = ask_server(url);
  const os::Path program = find_clients("pg_dump", server.major_version, installations).front();
  const os::File for_the_owner_alone(file, O_WRONLY | O_CREAT | O_EXCL);
  const auto outcome = run_client(program, url,
                                  {"--format=custom", "--compress=1", "--schema",
                                   '"' + server.schema + '"', "--file", absolute(file)});
  if (!outcome) throw InputError("{}", outcome.error());
  return server.schema;
}

void load_dump(const std::string& url, const os::Path& file, const std::string& schema,
               const os::Path& installations) {
  const ServerFacts server = ask_server(url);
  if (server.schema != schema)
    throw InputError(
        R"(the backup is of the schema "{}", so store.url must lead to one of that name)",
        excerpt(schema));
  std::string failure;
  for (const os::Path& program : find_clients("pg_restore", server.major_version, installations)) {
    const auto outcome = run_client(
        program, url,
        {"--single-transaction", "--clean", "--if-exists", "--schema", schema, absolute(file)});
    if (outcome) return;
    failure = outcome.error();
    // A file from a later pg_dump can have a format that only a later pg_restore reads.
    if (!failure.contains("unsupported version")) throw InputError("{}", failure);
  }
  throw InputError("the backup was made by a later PostgreSQL, so restore it with that version: {}",
                   failure);
}

}  // namespace depositd::store
