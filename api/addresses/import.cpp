#include "api/addresses/import.hpp"

#include <format>

#include "api/addresses/sheet.hpp"
#include "api/addresses/user_id.hpp"
#include "chains/placeholders.hpp"

namespace depositd::api {
namespace {

/// For a row that names no chain, returns the only configured chain on which the address is valid.
const ChainConfig& infer_chain(const std::string& address, const Config& config) {
  std::vector<const ChainConfig*> matching_chains;
  std::string causes;
  for (const ChainConfig& chain : config.chains) {
    try {
      chain.family().parse_address(address);
      matching_chains.push_back(&chain);
    } catch (const InputError& error) {
      if (!contains_any(causes, {error.what()}))
        causes += std::format("{}{}", causes.empty() ? "" : "; ", error.what());
    }
  }
  if (matching_chains.empty()) throw InputError("{}", causes);
  if (matching_chains.size() > 1)
    throw InputError("it could be on {} or {}, so name its chain", matching_chains[0]->name,
                     matching_chains[1]->name);
  return *matching_chains.front();
}

/// Refuses a placeholder address or a token's contract. Strangers send money to such addresses, and
/// depositd would credit each of those payments.
Address read_own_address(const std::string& text, const Family& family, const Config& config) {
  const Address address = family.parse_address(text);
  if (is_placeholder(family, address))
    throw InputError(R"("{}" is a placeholder or a burn address, which nobody owns)", text);
  // An imported address is watched on every chain of its family.
  for (const ChainConfig& chain : config.chains) {
    const Asset* const token = find_asset(chain.network.assets, address);
    if (token != nullptr && &chain.family() == &family)
      throw InputError(R"("{}" is the contract of {} on {}, and not a wallet)", text, token->symbol,
                       chain.name);
  }
  return address;
}

using UserIdCheck = void (*)(std::string_view);

ImportRow check_row(const SheetRow& given, const ImportDefaults& defaults, const Config& config,
                    UserIdCheck check_id) {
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
  row.address =
      in_field("address", [&] { return read_own_address(address, row.chain->family(), config); });

  require(given.mode || defaults.mode, "mode", "is required: permanent, single or shared");
  row.mode = given.mode
                 ? in_field("mode", [&] { return parse_address_mode(lower_case(*given.mode)); })
                 : *defaults.mode;
  require(row.mode == defaults.mode.value_or(row.mode), "mode", "differs from the list's");
  if (row.mode != AddressMode::permanent && row.user_id && is_null_marker(*row.user_id))
    row.user_id.reset();
  require(row.user_id || row.mode != AddressMode::permanent, "user_id",
          "is required for a permanent address");
  require(!row.user_id || row.mode == AddressMode::permanent, "user_id",
          "is only for a permanent address");
  if (row.user_id) in_field("user_id", [&] { check_id(*row.user_id); });
  require(!row.label || (row.label->size() <= 255 && !has_control_characters(*row.label)), "label",
          "must be one line of up to 255 bytes");
  return row;
}

InputError too_many_rows(std::size_t max_rows) {
  return InputError("a call takes {} rows; `depositd addresses import` takes more", max_rows);
}

/// If a list has no column of users, a row may have been refused because that column has a heading
/// that depositd does not know. The hint names the columns that were not read.
std::string unread_columns_hint(const std::vector<ColumnMapping>& columns) {
  std::vector<std::string> unread;
  for (const auto& [heading, read_as] : columns) {
    if (read_as == "user_id") return "";
    if (!read_as) unread.push_back(std::format(R"("{}")", excerpt(heading.value())));
  }
  return unread.empty() ? ""
                        : std::format(" (these columns were not read: {})", join(unread, ", "));
}

Json parse_json_list(std::string_view text, std::size_t max_rows) {
  if (max_rows == any_number_of_rows) return parse_json(text);
  // A row is an object with up to six fields, and the body has three more values around the rows.
  constexpr std::size_t values_per_row = 7;
  try {
    return parse_json(text, {.max_values = (max_rows + 1) * values_per_row});
  } catch (const TooManyValues&) {
    throw too_many_rows(max_rows);
  }
}

}  // namespace

ImportList read_csv_import(std::string_view text, const ImportDefaults& defaults,
                           const Config& config, std::size_t max_rows) {
  const Sheet sheet = read_sheet(text, max_rows);
  if (sheet.rows.size() > max_rows) throw too_many_rows(max_rows);
  ImportList list{.columns = sheet.columns};
  try {
    for (const SheetRow& row : sheet.rows) {
      list.rows.push_back(check_row(row, defaults, config, check_user_id_in_sheet));
    }
  } catch (const InputError& error) {
    throw InputError("{}{}", error.what(), unread_columns_hint(sheet.columns));
  }
  return list;
}

ImportList read_json_import(std::string_view text, ImportDefaults defaults, const Config& config,
                            std::size_t max_rows) {
  const Json json = parse_json_list(text, max_rows);
  const Input body = Input(json).allow_only({"mode", "addresses"});
  if (body["mode"]) {
    const AddressMode mode = body["mode"].parse(parse_address_mode);
    if (mode != defaults.mode.value_or(mode))
      body["mode"].fail("differs from the one that was asked for");
    defaults.mode = mode;
  }
  const Input addresses = body["addresses"];
  const JsonArray& items = addresses.list(any_number_of_rows);
  if (items.size() > max_rows) throw too_many_rows(max_rows);
  std::vector<ImportRow> rows;
  for (const Json& item : items) {
    const Input row(item, std::format("row {}: ", rows.size() + 1));
    row.allow_only({"chain", "address", "user_id", "label", "mode", "row"});
    const SheetRow given{row["row"] ? static_cast<std::size_t>(row["row"].integer(1, 1'000'000'000))
                                    : rows.size() + 1,
                         row["address"].optional_text(),
                         row["chain"].optional_text(),
                         row["user_id"].optional_identifier(),
                         row["label"].optional_text(),
                         row["mode"].optional_text()};
    rows.push_back(check_row(given, defaults, config, check_user_id));
  }
  return {std::move(rows)};
}

JsonObject import_outcome(const ImportList& list, std::int64_t added, bool is_dry_run) {
  Fields outcome;
  outcome.add("imported", added).add("unchanged", std::ssize(list.rows) - added);
  if (!is_dry_run) return outcome.take();
  JsonArray columns;
  for (const auto& [heading, read_as] : list.columns) {
    columns.emplace_back(Fields(2).add("heading", heading).add("read_as", read_as).take());
  }
  return outcome.put("columns", std::move(columns)).take();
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
