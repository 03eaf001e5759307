#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/operations/alert.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// Those of one chain, or with none, those of no chain.
std::vector<Alert> find_open_alerts(Transaction& transaction,
                                    const std::optional<std::string>& chain);

/// Inserts it, or stores its message and whether it is cleared.
void save_alert(Transaction& transaction, const Alert& alert);

Page<Alert> list_alerts(Transaction& transaction, std::optional<bool> is_open,
                        const Paging& paging);

/// The endpoints that have dead letters, other than rejections, which have exceptions.
std::vector<EndpointId> find_endpoints_with_dead_letters(Transaction& transaction);

}  // namespace depositd::store
