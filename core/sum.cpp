#include "core/sum.hpp"

#include <boost/multiprecision/cpp_int.hpp>

namespace depositd {
namespace {

using Unbounded = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                boost::multiprecision::et_off>;

}  // namespace

Sum Sum::from_digits(std::string_view digits) {
  Sum sum;
  sum.digits_ = digits;
  return sum;
}

std::string Sum::to_string(int decimals) const {
  return is_negative() ? "-" + with_point(digits_.substr(1), decimals)
                       : with_point(digits_, decimals);
}

Sum operator+(const Sum& left, const Sum& right) {
  return Sum::from_digits((Unbounded(left.digits_) + Unbounded(right.digits_)).str());
}

Sum operator-(const Sum& left, const Sum& right) {
  return Sum::from_digits((Unbounded(left.digits_) - Unbounded(right.digits_)).str());
}

}  // namespace depositd
