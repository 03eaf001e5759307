#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/input.hpp"
#include "api/table.hpp"
#include "workflows/addresses/addresses.hpp"

namespace depositd::api {

/// What holds for every row of a list that does not say otherwise.
struct ImportDefaults {
  std::optional<AddressMode> mode;
  const ChainConfig* chain = nullptr;
};

struct ImportList {
  std::vector<ImportRow> rows;
  /// How each column was read. A list in JSON has no columns.
  std::vector<ColumnReading> columns;
};

/// These check each row, and throw an InputError that names the first bad one. They refuse a list
/// of more than `max_rows` without reading the rest of it.
ImportList read_csv_import(std::string_view text, const ImportDefaults& defaults,
                           const Config& config, std::size_t max_rows = any_number_of_rows);
ImportList read_json_import(std::string_view text, ImportDefaults defaults, const Config& config,
                            std::size_t max_rows = any_number_of_rows);

/// The outcome of an import in which `added` rows were new. A dry run also shows the columns.
JsonObject import_outcome(const ImportList& list, std::int64_t added, bool is_dry_run);

/// The body that brings these rows to the API, with their numbers.
JsonObject import_body(std::span<const ImportRow> rows);

}  // namespace depositd::api
