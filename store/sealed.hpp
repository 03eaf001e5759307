#pragma once

#include <functional>

#include "store/connection.hpp"

namespace depositd::store {

// What is sealed under the master key.

/// Adds the proof, unless its version has one, and gives those of all versions in use, oldest
/// first.
std::vector<std::string> settle_key_proofs(Transaction& transaction, int version,
                                           std::string proof);
std::vector<std::string> load_key_proofs(Transaction& transaction);
void drop_key_proofs_before(Transaction& transaction, int version);

/// Takes a sealed text and its context.
using Reseal = std::function<std::string(std::string_view, std::string_view)>;

/// Renews some of the secrets that do not begin with `lead`, and gives how many.
std::size_t reseal_some(Transaction& transaction, const std::string& lead, const Reseal& reseal);

}  // namespace depositd::store
