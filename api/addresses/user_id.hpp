#pragma once

#include <string>
#include <string_view>

#include "api/input.hpp"

// The rules for a user id that is about to become the owner of an address. Deposits are credited to
// the id exactly as it is written, so an id that a spreadsheet or an export has damaged would
// credit nobody.
namespace depositd::api {

/// Throws an InputError that gives the cause if the id has an invisible character, is a mark for a
/// missing value, or is a whole number that was written as a fraction.
void check_user_id(std::string_view id);

/// Reads text or a whole number, and applies `check_user_id`. An error names the field.
std::string read_user_id(const Input& field);

/// Applies `check_user_id`, and also refuses an id that could be real but in a spreadsheet is more
/// likely damaged. A list in JSON can still import such an id.
void check_user_id_in_sheet(std::string_view id);

}  // namespace depositd::api
