#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/operations/alert.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// Returns the open alerts of `chain`. Without a `chain`, returns the open alerts that belong to no
/// chain.
std::vector<Alert> find_open_alerts(Transaction& transaction,
                                    const std::optional<std::string>& chain);

/// Inserts the alert, or updates its message and whether it is cleared.
void save_alert(Transaction& transaction, const Alert& alert);

Page<Alert> list_alerts(Transaction& transaction, std::optional<bool> is_open,
                        const Paging& paging);

/// Returns the endpoints that have dead letters. Deliveries that a ledger has rejected do not
/// count, because each of them has an exception.
std::vector<EndpointId> find_endpoints_with_dead_letters(Transaction& transaction);

}  // namespace depositd::store
