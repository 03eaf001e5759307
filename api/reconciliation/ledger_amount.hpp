#pragma once

#include <optional>
#include <string>
#include <string_view>

// Amounts as spreadsheets and programs write them in any country, such as "1 500,00" and "1.5e3".
namespace depositd::api {

/// Returns the amount's decimal mark if it is unambiguous. Returns nothing for "1,234" and "12".
std::optional<char> decimal_mark_of(std::string_view text);

/// The decimal marks that the amounts of one file show.
struct DecimalMarks {
  bool point = false;
  bool comma = false;
};

/// Returns the exact value, as decimal text with no trailing zeros. `marks` decides what "1,234" or
/// "1.234" means. Throws InputError if the text is not an amount, or could mean two different
/// amounts.
std::string read_ledger_amount(std::string_view text, DecimalMarks marks);

}  // namespace depositd::api
