#pragma once

#include <cstdint>

#include "store/connection.hpp"

namespace depositd::store {

// A restore calls `begin_restore`, loads the dump, and calls `end_restore`. Between the two calls,
// no process can serve from the store.

/// Throws InputError unless the store is empty, or holds only an interrupted restore.
void begin_restore(Transaction& transaction);

/// Guards against whatever may have happened since the backup. Pool addresses rest until `free_at`.
/// Sequence numbers and event numbers jump past any that receivers may have seen. Every exception
/// is marked with `predates_restore`. Returns the number of open exceptions.
std::int64_t end_restore(Transaction& transaction, Time now, Time free_at);

}  // namespace depositd::store
