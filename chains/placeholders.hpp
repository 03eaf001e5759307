#pragma once

#include "chains/family.hpp"

namespace depositd {

/// True for an address whose key nobody holds, and that programs write in place of a real address
/// or use to burn money. Strangers pay such an address, so it must never become a user's.
bool is_placeholder(const Family& family, const Address& address);

}  // namespace depositd
