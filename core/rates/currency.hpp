#pragma once

#include <string>
#include <string_view>

namespace depositd {

/// Returns the ISO 4217 code in upper case. Throws InputError unless the text has three letters.
std::string parse_currency(std::string_view text);

/// Returns the number of decimals of the currency's smallest unit.
int minor_decimals(std::string_view currency);

/// Returns true for the symbol of a token that should be worth one US dollar.
bool is_dollar_token(std::string_view symbol);

}  // namespace depositd
