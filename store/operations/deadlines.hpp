#pragma once

#include "store/connection.hpp"

namespace depositd::store {

/// The configured lengths of the waits for which the store holds only the end time.
struct WaitLengths {
  Duration order_rest{};
  Duration old_secret_life{};
};

/// Corrects the stored deadlines that were set while the clock was ahead; see
/// core/operations/deadline.hpp. A webhook's retry becomes due at once, and any other wait begins
/// again at its full length. Returns the number of rows that were changed.
std::size_t rewind_deadlines(Transaction& transaction, const WaitLengths& lengths, Time now);

}  // namespace depositd::store
