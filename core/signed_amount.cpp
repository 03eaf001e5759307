#include "core/signed_amount.hpp"

#include <boost/multiprecision/cpp_int.hpp>

namespace depositd {
namespace {

using Unbounded = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                boost::multiprecision::et_off>;

}  // namespace

SignedAmount SignedAmount::from_digits(std::string_view digits) {
  SignedAmount sum;
  sum.digits_ = digits;
  return sum;
}

std::string SignedAmount::to_string(int decimals) const {
  return is_negative() ? "-" + with_point(digits_.substr(1), decimals)
                       : with_point(digits_, decimals);
}

SignedAmount operator+(const SignedAmount& left, const SignedAmount& right) {
  return SignedAmount::from_digits((Unbounded(left.digits_) + Unbounded(right.digits_)).str());
}

SignedAmount operator-(const SignedAmount& left, const SignedAmount& right) {
  return SignedAmount::from_digits((Unbounded(left.digits_) - Unbounded(right.digits_)).str());
}

}  // namespace depositd
