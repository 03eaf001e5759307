#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/input.hpp"
#include "api/table.hpp"
#include "workflows/addresses/addresses.hpp"

namespace depositd::api {

/// The values for each row that does not give its own.
struct ImportDefaults {
  std::optional<AddressMode> mode;
  const ChainConfig* chain = nullptr;
};

struct ImportList {
  std::vector<ImportRow> rows;
  /// How each column was read. A list in JSON has no columns.
  std::vector<ColumnMapping> columns;
};

/// These two functions check each row, and throw an InputError that names the first bad row. They
/// refuse a list of more than `max_rows` without reading the rest of the list.
ImportList read_csv_import(std::string_view text, const ImportDefaults& defaults,
                           const Config& config, std::size_t max_rows = any_number_of_rows);
ImportList read_json_import(std::string_view text, ImportDefaults defaults, const Config& config,
                            std::size_t max_rows = any_number_of_rows);

/// The outcome of an import in which `added` rows were new. A dry run also shows the columns.
JsonObject import_outcome(const ImportList& list, std::int64_t added, bool is_dry_run);

/// Returns the request body that sends these rows to the API, with their row numbers.
JsonObject import_body(std::span<const ImportRow> rows);

}  // namespace depositd::api
