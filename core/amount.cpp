#include "core/amount.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include <boost/endian/conversion.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include "codec/bytes.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {
namespace {

using Wide = boost::multiprecision::checked_uint256_t;

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

Word to_word(const Wide& number) {
  std::vector<unsigned char> bytes;
  export_bits(number, std::back_inserter(bytes), 8);
  Word word{};
  std::ranges::copy_backward(bytes, word.end());
  return word;
}

Wide from_word(const Word& word) {
  Wide number;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(word.data());
  import_bits(number, bytes, bytes + word.size());
  return number;
}

}  // namespace

Amount::Amount(std::uint64_t units) {
  for (std::size_t place = word_.size(); units > 0; units >>= 8U) {
    word_[--place] = static_cast<char>(units);
  }
}

Amount Amount::parse(std::string_view text, int decimals) {
  const std::size_t point = text.find('.');
  const std::string_view whole = text.substr(0, point);
  std::string fraction(point == std::string_view::npos ? "0" : text.substr(point + 1));
  if (!is_digits(whole) || !is_digits(fraction)) {
    throw InputError(R"("{}" is not an amount such as "250.5")", excerpt(text));
  }
  if (fraction.find_first_not_of('0', decimals) != std::string::npos) {
    throw InputError(R"("{}" has more than {} decimals)", excerpt(text), decimals);
  }
  fraction.resize(decimals, '0');
  try {
    Wide units = 0;
    const std::string digits = std::string(whole) + fraction;
    // 256-bit arithmetic is slow, so each step adds as many digits as a machine word holds.
    constexpr std::size_t run = std::numeric_limits<std::uint64_t>::digits10;
    if (digits.size() <= run) return Amount(parse_integer<std::uint64_t>(digits).value());
    for (std::size_t first = 0; first < digits.size(); first += run) {
      std::uint64_t part = 0;
      std::uint64_t scale = 1;
      for (const char digit : std::string_view(digits).substr(first, run)) {
        part = part * 10 + static_cast<std::uint64_t>(digit - '0');
        scale *= 10;
      }
      units = units * scale + part;
    }
    return Amount(to_word(units));
  } catch (const std::overflow_error&) {
    throw InputError(R"("{}" is too large)", excerpt(text));
  }
}

std::string Amount::to_string(int decimals) const {
  const std::string_view bytes = bytes_of(word_);
  const std::size_t low = bytes.size() - sizeof(std::uint64_t);
  // Most amounts fit in a machine word, which converts to text several times faster.
  const bool is_small = bytes.find_first_not_of('\0') >= low;
  return with_point(is_small ? std::to_string(boost::endian::load_big_u64(byte_data(bytes) + low))
                             : from_word(word_).str(),
                    decimals);
}

std::string with_point(std::string text, int decimals) {
  if (decimals == 0) return text;

  const auto places = static_cast<std::size_t>(decimals);
  if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
  text.insert(text.size() - places, 1, '.');
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string Amount::in_units_of(int coarser, int decimals) const {
  std::string digits = to_string();
  const auto size = std::ssize(digits) + coarser - decimals;
  if (is_zero() || size <= 0) return "0";
  digits.resize(size, '0');
  return digits;
}

Amount operator+(const Amount& left, const Amount& right) {
  try {
    return Amount(to_word(from_word(left.word_) + from_word(right.word_)));
  } catch (const std::overflow_error&) {
    throw InputError("the amount is too large");
  }
}

Amount operator*(const Amount& amount, std::int64_t times) {
  try {
    return Amount(to_word(from_word(amount.word_) * Wide(times)));
  } catch (const std::overflow_error&) {
    throw InputError("the amount is too large");
  }
}

Amount scale(const Amount& amount, const Amount& numerator, const Amount& denominator,
             Rounding rounding) {
  using Product = boost::multiprecision::uint512_t;
  if (denominator.is_zero()) throw InputError("an amount cannot be divided by zero");
  const Product divisor(from_word(denominator.word()));
  Product product = Product(from_word(amount.word())) * Product(from_word(numerator.word()));
  if (rounding != Rounding::down)
    product += rounding == Rounding::up ? Product(divisor - 1) : Product(divisor / 2);
  product /= divisor;
  if ((product >> 256U) != 0) throw InputError("the amount is too large");
  return Amount(to_word(Wide(product)));
}

std::uint64_t Amount::saturated() const {
  const std::uint64_t highest = std::numeric_limits<std::uint64_t>::max();
  if (*this > Amount(highest)) return highest;
  std::uint64_t units = 0;
  for (const char byte : word_) {
    units = units << 8U | static_cast<unsigned char>(byte);
  }
  return units;
}

Amount Amount::saturating_sub(const Amount& part) const {
  return part < *this ? Amount(to_word(from_word(word_) - from_word(part.word_))) : Amount();
}

}  // namespace depositd
