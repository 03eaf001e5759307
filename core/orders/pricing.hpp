#pragma once

#include <optional>
#include <string>

#include "core/deposits/credit_rules.hpp"
#include "core/rates/decimal.hpp"

namespace depositd {

/// How far a payment may differ from an order's amount, in one direction.
struct Margin {
  enum class Unit { fraction, amount, any };

  Unit unit = Unit::fraction;
  Decimal size;

  /// Parses "1%", an amount in the order's unit such as "1.5", or "any". Throws InputError.
  static Margin parse(std::string_view text);
  /// Like `parse`, but refuses a margin under which a payment of nothing would count.
  static Margin parse_under(std::string_view text);
  std::string to_string() const;
};

/// What an order accepts besides one exact payment. A field without a value takes a default.
struct PaymentTerms {
  std::optional<Margin> under;
  std::optional<Margin> over;
  std::optional<bool> takes_parts;

  PaymentTerms or_else(const PaymentTerms& defaults) const;
  bool is_set() const { return under || over || takes_parts; }
};

/// The terms of an order that has a currency, unless the request or the config has others.
inline const PaymentTerms fiat_terms{.over = Margin{Margin::Unit::any}, .takes_parts = true};

/// The amounts that pay an instruction, in the asset's smallest unit. Both ends are included.
struct AmountRange {
  Amount least;
  /// Has no value if any larger amount pays.
  std::optional<Amount> most;
};

/// `amount` is what the instruction asks for, and `price` is the same in the order's unit. A margin
/// that is as large as the price counts as no margin, and no margin reaches down into dust.
AmountRange accepted_range(const Amount& amount, const Decimal& price, const PaymentTerms& terms,
                           const Asset& asset);

/// Returns the decimals of a converted amount: a step of about one cent that wallets accept.
/// `rate` is the price of one coin in a currency whose smallest unit has `minor` decimals.
int step_decimals(const Asset& asset, const Decimal& rate, int minor);

/// Converts a fiat price to a number of coins, as decimal text. Adds the markup, and rounds up
/// once.
std::string convert(const Decimal& price, const Decimal& markup, const Decimal& rate, int places);

}  // namespace depositd
