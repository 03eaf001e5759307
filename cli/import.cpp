#include "api/addresses/import.hpp"

#include <print>
#include <ranges>

#include <boost/json/serialize.hpp>

#include "cli/commands.hpp"
#include "cli/connect.hpp"

namespace depositd::cli {
namespace {

constexpr std::size_t max_list_bytes = std::size_t{1} << 30U;
constexpr std::size_t rows_per_call = 10'000;

/// Returns how many rows were new.
std::int64_t send_rows(sandbox::ApiClient& api, std::span<const ImportRow> rows, bool is_dry_run) {
  std::int64_t added = 0;
  for (std::size_t done = 0; done < rows.size();) {
    const auto part = rows.subspan(done, std::min(rows_per_call, rows.size() - done));
    const Json reply =
        api.post(is_dry_run ? "/v1/addresses/import?dry_run=true" : "/v1/addresses/import",
                 api::import_body(part));
    added += reply.at("imported").as_int64();
    done += part.size();
    show_progress(is_dry_run ? "checking" : "importing", done, rows.size());
  }
  return added;
}

void print_columns(const std::vector<api::ColumnMapping>& columns) {
  for (const auto& [place, column] : std::views::enumerate(columns)) {
    if (!column.heading) {
      std::println("The list has no header, so each line is read as an address.");
      continue;
    }
    std::println(R"(Column {}, "{}", is {}.)", place + 1, excerpt(*column.heading),
                 column.read_as ? std::format("read as {}", *column.read_as) : "not read");
  }
}

}  // namespace

int import_file(const ClientOptions& client, const ImportOptions& options) {
  const Config config = Config::load(client.config_file);
  api::ImportDefaults defaults;
  if (!options.mode.empty()) defaults.mode = parse_address_mode(options.mode);
  if (!options.chain.empty()) defaults.chain = &config.chain(options.chain);
  const std::string text = os::read_file(options.file, max_list_bytes);
  const api::ImportList list = lower_case(options.file.extension().string()) == ".json"
                                   ? api::read_json_import(text, defaults, config)
                                   : api::read_csv_import(text, defaults, config);
  const std::vector<ImportRow>& rows = list.rows;
  check_rows_consistent(rows);

  sandbox::ApiClient api = connect_to(config, client.url);
  // Only a single API call is all or nothing. So a list that needs several calls first gets a
  // complete dry run.
  std::int64_t added = 0;
  if (options.is_dry_run || rows.size() > rows_per_call)
    added = send_rows(api, rows, /*is_dry_run=*/true);
  if (!options.is_dry_run) added = send_rows(api, rows, /*is_dry_run=*/false);

  if (client.as_json) {
    std::println("{}",
                 boost::json::serialize(api::import_outcome(list, added, options.is_dry_run)));
  } else {
    if (options.is_dry_run) print_columns(list.columns);
    std::println("{} {} addresses; {} were there already.",
                 options.is_dry_run ? "Would import" : "Imported", added, std::ssize(rows) - added);
  }
  return 0;
}

}  // namespace depositd::cli
