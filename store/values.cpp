#include "store/values.hpp"

#include "codec/bytes.hpp"
#include "codec/text.hpp"

namespace depositd::store {

ArrayWriter::ArrayWriter(std::size_t size, bool of_bytes) {
  constexpr std::size_t bytea_type = 17;
  constexpr std::size_t text_type = 25;
  // The array's header holds the number of dimensions, whether nulls may occur, the elements' type,
  // the length and the lower bound.
  for (const std::size_t field : {1UL, 1UL, of_bytes ? bytea_type : text_type, size, 1UL}) {
    wire_ += big_endian(field, 4);
  }
}

void ArrayWriter::add(const Parameter& element) {
  constexpr std::size_t null_size = 0xffffffff;
  wire_ += big_endian(element.value ? element.value->size() : null_size, 4);
  if (element.value) wire_ += *element.value;
}

void from_sql(std::string_view text, std::string& value) {
  value = text;
}

void from_sql(std::string_view text, Bytes& value) {
  value.value = from_hex(text.substr(2)).value();
}

void from_sql(std::string_view text, bool& value) {
  value = text == "t";
}

void from_sql(std::string_view text, std::int64_t& value) {
  value = parse_integer(text).value();
}

void from_sql(std::string_view text, int& value) {
  value = parse_integer<int>(text).value();
}

void from_sql(std::string_view text, std::uint32_t& value) {
  value = parse_integer<std::uint32_t>(text).value();
}

void from_sql(std::string_view text, std::uint16_t& value) {
  value = parse_integer<std::uint16_t>(text).value();
}

void from_sql(std::string_view text, Amount& value) {
  value = Amount::parse(text);
}

void from_sql(std::string_view text, SignedAmount& value) {
  value = SignedAmount::from_digits(text);
}

void from_sql(std::string_view text, BlockHeight& value) {
  from_sql(text, value.value);
}

void from_sql(std::string_view text, Time& value) {
  value = parse_time(text).value();
}

void from_sql(std::string_view text, std::vector<std::string>& value) {
  value.clear();
  for (std::size_t start = 1; start + 1 < text.size();) {
    const std::size_t end = text.find_first_of(",}", start);
    value.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
}

}  // namespace depositd::store
