#pragma once

#include <cstdint>

#include "store/connection.hpp"

namespace depositd::store {

// The steps of a restore around loading the dump. Between them nothing can serve from the store.

/// Throws InputError unless the store is empty, or holds only a restore that was cut short.
void begin_restore(Transaction& transaction);

/// Makes safe what may have happened since the backup: pool addresses rest until `free_at`, numbers
/// that receivers have seen move forward, and open exceptions are flagged. Gives their count.
std::int64_t end_restore(Transaction& transaction, Time now, Time free_at);

}  // namespace depositd::store
