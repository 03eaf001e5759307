#pragma once

#include <string>

#include "core/amount.hpp"

namespace depositd {

/// A total of an asset's smallest units, which may be negative and has no bound.
class SignedAmount {
public:
  SignedAmount() = default;
  explicit SignedAmount(const Amount& amount) : digits_(amount.to_string()) {}
  /// Takes text that `to_string()` has returned with no decimals.
  static SignedAmount from_digits(std::string_view digits);

  std::string to_string(int decimals = 0) const;
  bool is_zero() const { return digits_ == "0"; }
  bool is_negative() const { return digits_.starts_with('-'); }

  friend SignedAmount operator+(const SignedAmount& left, const SignedAmount& right);
  friend SignedAmount operator-(const SignedAmount& left, const SignedAmount& right);
  SignedAmount& operator+=(const SignedAmount& more) { return *this = *this + more; }
  friend bool operator==(const SignedAmount&, const SignedAmount&) = default;

private:
  std::string digits_ = "0";
};

}  // namespace depositd
