#include "api/addresses/user_id.hpp"

#include <algorithm>
#include <array>

#include "api/table.hpp"
#include "codec/text.hpp"
#include "codec/unicode.hpp"

namespace depositd::api {
namespace {

constexpr std::size_t max_user_id_bytes = 255;

/// Replaces each run of digits with a single 9, in lower case. So "-1.25E+11" becomes "-9.9e+9".
std::string number_shape(std::string_view text) {
  std::string shape;
  for (const char letter : lower_case(text)) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !shape.ends_with('9')) shape.push_back(is_digit ? '9' : letter);
  }
  return shape.substr(shape.starts_with('-') ? 1 : 0);
}

/// "12e5" does not count as a float, because a short hexadecimal id can look the same.
bool is_written_as_float(std::string_view id) {
  constexpr auto with_exponent =
      std::to_array<std::string_view>({"9e+9", "9.9e+9", "9,9e+9", "9.9e9", "9,9e9", "9.9e-9"});
  const std::string shape = number_shape(id);
  const bool has_only_zero_decimals =
      (shape == "9.9" || shape == "9,9") && id.find_last_not_of('0') == id.find_first_of(".,");
  return has_only_zero_decimals || std::ranges::contains(with_exponent, shape);
}

/// Recognizes errors such as "#N/A", "#REF!" and "#NAME?" in any language, and "####" from a narrow
/// column.
bool is_spreadsheet_error(std::string_view id) {
  constexpr auto plain = std::to_array<std::string_view>({"#N/A", "#NV", "#N/D", "#N/B", "#Н/Д"});
  return id.starts_with('#') &&
         (id.ends_with('!') || id.ends_with('?') || id.ends_with('#') ||
          std::ranges::any_of(plain, [&](auto error) { return equal_ignoring_case(id, error); }));
}

bool may_mean_no_value(std::string_view id) {
  constexpr auto words = std::to_array<std::string_view>(
      {"null", "none", "nil", "nan", "na", "n/a", "inf", "true", "false", "—", "无", "空"});
  return std::ranges::contains(words, lower_case(id)) || id.starts_with("Err:") ||
         id.find_first_not_of("-?") == std::string_view::npos;
}

/// Recognizes numbers such as "4,812", "4 812", "4812.5" and "４８１２".
bool is_formatted_number(std::string_view id) {
  const std::string plain = with_plain_forms(id);
  const std::string shape = number_shape(plain);
  if (shape == "9") return plain != id;
  if (shape == "9.9" || shape == "9,9" || shape == "9,9.9") return true;
  const std::size_t last_mark = plain.find_last_of(",.' ");
  return shape.starts_with('9') && shape.find_first_not_of("9,.' ") == std::string::npos &&
         last_mark + 4 == plain.size();
}

}  // namespace

void check_user_id(std::string_view id) {
  const auto refuse_if = [&](bool is_faulty, std::string_view cause) {
    if (is_faulty) throw InputError(R"("{}" {})", excerpt(id), cause);
  };
  if (id.empty() || id.size() > max_user_id_bytes)
    throw InputError("must be one line of up to {} bytes", max_user_id_bytes);
  refuse_if(has_invisible_characters(id), "holds an invisible character");
  refuse_if(trim(id) != id, "starts or ends with a space");
  refuse_if(id.contains("\uFFFD"), "has lost a character in a change of encoding");
  refuse_if(is_null_marker(id), "is a mark for a missing value, and not a user");
  refuse_if(is_spreadsheet_error(id), "is a spreadsheet's error, and not a user");
  refuse_if(is_written_as_float(id),
            "is a number that a program has reformatted; export the ids as text");
}

std::string read_user_id(const Input& field) {
  std::string id = field.identifier();
  field.with_context([&] { check_user_id(id); });
  return id;
}

void check_user_id_in_sheet(std::string_view id) {
  check_user_id(id);
  const auto refuse_if = [&](bool is_doubtful, std::string_view likeness) {
    if (is_doubtful) {
      throw InputError(R"("{}" looks like {}; if it really is the id, import the list as JSON)",
                       excerpt(id), likeness);
    }
  };
  refuse_if(may_mean_no_value(id), "a mark for a missing value");
  refuse_if(is_formatted_number(id), "a number that a spreadsheet has formatted");
  refuse_if(id.starts_with('=') || id.starts_with('\''), "a spreadsheet's formula or quote");
}

}  // namespace depositd::api
