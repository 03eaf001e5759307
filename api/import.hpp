#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/input.hpp"
#include "workflows/addresses.hpp"

namespace depositd::api {

/// What holds for every row of a list that does not say otherwise.
struct ImportDefaults {
  std::optional<AddressMode> mode;
  const ChainConfig* chain = nullptr;
};

/// These check each row, and throw an InputError that names the first bad one.
std::vector<ImportRow> read_csv_import(std::string_view text, const ImportDefaults& defaults,
                                       const Config& config);
std::vector<ImportRow> read_json_import(std::string_view text, ImportDefaults defaults,
                                        const Config& config);

/// The body that brings these rows to the API, with their numbers.
JsonObject import_body(std::span<const ImportRow> rows);

}  // namespace depositd::api
