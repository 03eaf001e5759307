#include "core/orders/reserved_amounts.hpp"

#include <algorithm>

namespace depositd {
namespace {

/// Splits "12.345" into 123 tenths and "45".
std::pair<Amount, std::string> split_at_tenths(std::string_view amount) {
  const std::size_t point = amount.find('.');
  const std::size_t end = point == std::string_view::npos ? amount.size() : point + 2;
  return {Amount::parse(amount.substr(0, end), 1), std::string(amount.substr(end))};
}

}  // namespace

void ReservedAmounts::add(const Address& address, std::string_view amount) {
  auto [tenths, rest] = split_at_tenths(amount);
  tenths_[{address, std::move(rest)}].insert(tenths);
}

bool ReservedAmounts::contains(const Address& address, std::string_view amount) const {
  auto [tenths, rest] = split_at_tenths(amount);
  const auto found = tenths_.find({address, std::move(rest)});
  return found != tenths_.end() && found->second.contains(tenths);
}

bool ReservedAmounts::has_fee_apart(const Address& address, std::string_view amount) const {
  auto [tenths, rest] = split_at_tenths(amount);
  const auto found = tenths_.find({address, std::move(rest)});
  if (found == tenths_.end()) return false;
  const Amount least(min_fee_tenths);
  const Amount most(max_fee_tenths);
  return std::any_of(found->second.lower_bound(tenths.saturating_sub(most)),
                     found->second.upper_bound(tenths + most), [&](const Amount& other) {
                       return std::max(other.saturating_sub(tenths),
                                       tenths.saturating_sub(other)) >= least;
                     });
}

}  // namespace depositd
