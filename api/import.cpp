#include "api/import.hpp"

#include <format>
#include <limits>

#include "api/sheet.hpp"

namespace depositd::api {
namespace {

/// With no chain named, the only configured one that takes such an address.
const ChainConfig& infer_chain(const std::string& address, const Config& config) {
  std::vector<const ChainConfig*> takers;
  std::string causes;
  for (const ChainConfig& chain : config.chains) {
    try {
      chain.family().parse_address(address);
      takers.push_back(&chain);
    } catch (const InputError& error) {
      if (!contains_any(causes, {error.what()}))
        causes += std::format("{}{}", causes.empty() ? "" : "; ", error.what());
    }
  }
  if (takers.empty()) throw InputError("{}", causes);
  if (takers.size() > 1)
    throw InputError("it could be on {} or {}, so name its chain", takers[0]->name,
                     takers[1]->name);
  return *takers.front();
}

ImportRow check_row(const SheetRow& given, const ImportDefaults& defaults, const Config& config) {
  const auto in_field = [&](std::string_view field, auto read) {
    try {
      return read();
    } catch (const InputError& error) {
      throw InputError("row {}: {}: {}", given.number, field, error.what());
    }
  };
  const auto require = [&](bool holds, std::string_view field, std::string_view problem) {
    if (!holds) throw InputError("row {}: {}: {}", given.number, field, problem);
  };

  ImportRow row{.number = given.number,
                .chain = defaults.chain,
                .user_id = given.user_id,
                .label = given.label};
  require(given.address.has_value(), "address", "is required");
  const std::string address(trim(*given.address));
  if (given.chain) row.chain = in_field("chain", [&] { return &config.chain(trim(*given.chain)); });
  if (row.chain == nullptr)
    row.chain = in_field("address", [&] { return &infer_chain(address, config); });
  row.address = in_field("address", [&] { return row.chain->family().parse_address(address); });

  require(given.mode || defaults.mode, "mode", "is required: permanent, single or shared");
  row.mode = given.mode ? in_field("mode", [&] { return parse_enum<AddressMode>(*given.mode); })
                        : *defaults.mode;
  require(row.mode == defaults.mode.value_or(row.mode), "mode", "differs from the list's");
  require(row.user_id || row.mode != AddressMode::permanent, "user_id",
          "is required for a permanent address");
  require(!row.user_id || row.mode == AddressMode::permanent, "user_id",
          "is only for a permanent address");
  for (const auto& [field, text] :
       {std::pair("user_id", row.user_id), std::pair("label", row.label)}) {
    require(!text || (text->size() <= 255 && !has_control_characters(*text)), field,
            "must be one line of up to 255 bytes");
  }
  return row;
}

}  // namespace

std::vector<ImportRow> read_csv_import(std::string_view text, const ImportDefaults& defaults,
                                       const Config& config) {
  std::vector<ImportRow> rows;
  for (const SheetRow& row : read_sheet(text)) {
    rows.push_back(check_row(row, defaults, config));
  }
  return rows;
}

std::vector<ImportRow> read_json_import(std::string_view text, ImportDefaults defaults,
                                        const Config& config) {
  const Json json = parse_json(text);
  const Input body = Input(json).allow_only({"mode", "addresses"});
  if (body["mode"]) {
    const AddressMode mode = body["mode"].parse(parse_enum<AddressMode>);
    if (mode != defaults.mode.value_or(mode))
      body["mode"].fail("differs from the one that was asked for");
    defaults.mode = mode;
  }
  std::vector<ImportRow> rows;
  for (const Json& item : body["addresses"].list(std::numeric_limits<std::size_t>::max())) {
    const Input row(item, std::format("row {}: ", rows.size() + 1));
    row.allow_only({"chain", "address", "user_id", "label", "mode", "row"});
    const SheetRow given{row["row"] ? static_cast<std::size_t>(row["row"].integer(1, 1'000'000'000))
                                    : rows.size() + 1,
                         row["address"].optional_text(),
                         row["chain"].optional_text(),
                         row["user_id"].optional_identifier(),
                         row["label"].optional_text(),
                         row["mode"].optional_text()};
    rows.push_back(check_row(given, defaults, config));
  }
  return rows;
}

JsonObject import_body(std::span<const ImportRow> rows) {
  JsonArray items;
  for (const ImportRow& row : rows) {
    items.emplace_back(Fields()
                           .add("row", static_cast<std::int64_t>(row.number))
                           .add("chain", row.chain->name)
                           .add("address", row.chain->family().format_address(row.address))
                           .add("mode", row.mode)
                           .add("user_id", row.user_id)
                           .add("label", row.label)
                           .take());
  }
  return Fields().put("addresses", std::move(items)).take();
}

}  // namespace depositd::api
