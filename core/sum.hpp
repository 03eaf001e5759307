#pragma once

#include <string>

#include "core/amount.hpp"

namespace depositd {

/// A total of an asset's smallest units, which may be negative and has no bound.
class Sum {
public:
  Sum() = default;
  explicit Sum(const Amount& amount) : digits_(amount.to_string()) {}
  /// From what `to_string()` gave.
  static Sum from_digits(std::string_view digits);

  std::string to_string(int decimals = 0) const;
  bool is_zero() const { return digits_ == "0"; }
  bool is_negative() const { return digits_.starts_with('-'); }

  friend Sum operator+(const Sum& left, const Sum& right);
  friend Sum operator-(const Sum& left, const Sum& right);
  Sum& operator+=(const Sum& more) { return *this = *this + more; }
  friend bool operator==(const Sum&, const Sum&) = default;

private:
  std::string digits_ = "0";
};

}  // namespace depositd
