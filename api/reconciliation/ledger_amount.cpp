#include "api/reconciliation/ledger_amount.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "codec/unicode.hpp"
#include "core/amount.hpp"

namespace depositd::api {
namespace {

constexpr int max_ledger_decimals = 36;
constexpr int max_exponent = 200;

struct WrittenNumber {
  /// The digits and their marks. A space stands for each mark that can only group digits.
  std::string mantissa;
  std::optional<std::string> exponent;
};

WrittenNumber split_number(std::string_view text) {
  std::string plain = lower_case(with_plain_forms(text));
  if (plain.starts_with('$') || plain.starts_with('+')) plain = std::string(trim(plain.substr(1)));
  for (const std::string_view apostrophe : {"'", "’"}) {
    for (std::size_t at = 0; (at = plain.find(apostrophe, at)) != std::string::npos;) {
      plain.replace(at, apostrophe.size(), " ");
    }
  }
  const std::size_t at = plain.find('e');
  if (at == std::string::npos) return {plain};
  return {plain.substr(0, at), plain.substr(at + 1)};
}

/// In "1,234" or "1.234", the mark could be a thousands separator or the decimal mark.
bool is_ambiguous(const WrittenNumber& number) {
  const std::string& text = number.mantissa;
  const std::size_t at = text.find_first_of(".,");
  return !number.exponent && at >= 1 && at <= 3 && text.size() == at + 4 && text[0] != '0' &&
         text.find_last_of(".,") == at;
}

std::optional<char> mark_shown_by(const WrittenNumber& number) {
  const std::string& text = number.mantissa;
  const std::size_t last = text.find_last_of(".,");
  if (last == std::string::npos || is_ambiguous(number)) return std::nullopt;
  const bool groups = text.find(text[last]) != last;
  return (text[last] == ',') == groups ? '.' : ',';
}

/// Returns nothing if the groups of digits have the wrong sizes. In India, the groups before the
/// last group have two digits.
std::optional<std::string> without_grouping(std::string_view whole, char decimal_mark) {
  const char usual = decimal_mark == ',' ? '.' : ',';
  const auto groups = std::views::split(whole, whole.contains(' ') ? ' ' : usual) |
                      std::ranges::to<std::vector<std::string>>();
  const auto is_inner_group = [](auto& group) { return group.size() == 2 || group.size() == 3; };
  if (groups.size() > 1 &&
      (groups.front().empty() || groups.front().size() > 3 || groups.back().size() != 3 ||
       !std::ranges::all_of(groups | std::views::drop(1), is_inner_group)))
    return std::nullopt;
  return join(groups, "");
}

std::optional<int> read_exponent(const WrittenNumber& number) {
  const std::string text = number.exponent.value_or("0");
  const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
  const auto exponent = parse_integer<int>(std::string_view(text).substr(has_plus ? 1 : 0));
  return exponent >= -max_exponent && exponent <= max_exponent ? exponent : std::nullopt;
}

}  // namespace

std::optional<char> decimal_mark_of(std::string_view text) {
  return mark_shown_by(split_number(text));
}

std::string read_ledger_amount(std::string_view text, DecimalMarks marks) {
  const WrittenNumber number = split_number(text);
  const std::string& mantissa = number.mantissa;
  // Where no amount of the file has a decimal comma, a point is the decimal mark.
  if (is_ambiguous(number) && marks.point == marks.comma &&
      (marks.comma || mantissa.contains(','))) {
    throw InputError(
        R"(in "{}" the {} could be a decimal mark or not; write every amount with a decimal point and no grouping)",
        excerpt(text), mantissa.contains(',') ? "comma" : "point");
  }
  const char mark = mark_shown_by(number).value_or(marks.comma && !marks.point ? ',' : '.');
  const std::size_t point = std::min(mantissa.find(mark), mantissa.size());
  const auto whole = without_grouping(std::string_view(mantissa).substr(0, point), mark);
  const std::string fraction = mantissa.substr(std::min(point + 1, mantissa.size()));
  const std::optional<int> exponent = read_exponent(number);
  std::string digits = whole.value_or("") + fraction;
  if (!whole || !exponent || digits.empty() ||
      digits.find_first_not_of("0123456789") != std::string::npos)
    throw InputError(R"("{}" is not an amount such as "250.5")", excerpt(text));

  const int decimals = static_cast<int>(fraction.size()) - *exponent;
  digits.append(std::max(-decimals, 0), '0');
  return Amount::parse(with_point(digits, std::max(decimals, 0)), max_ledger_decimals)
      .to_string(max_ledger_decimals);
}

}  // namespace depositd::api
