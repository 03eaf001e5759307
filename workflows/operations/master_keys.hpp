#pragma once

#include "keys/secret_box.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Notes that secrets may now be sealed under the newest key. Throws InputError unless the keys can
/// open all that the store holds.
void register_master_keys(store::Transaction& transaction, const SecretBox& secrets);

/// Takes what the store gives as proofs. Throws an InputError, which names `what`, unless the keys
/// open each.
void check_key_proofs(const SecretBox& secrets, const std::vector<std::string>& proofs,
                      std::string_view what);

/// Seals all the store's secrets under the newest key, a part in each transaction, and gives how
/// many it changed. The older keys are needed until it has ended. Throws InputError if a running
/// process lacks the newest.
std::size_t reseal_store(store::Connection& connection, const SecretBox& secrets);

/// Seals the endpoint URLs that an earlier release has stored in the clear, if any are left.
void seal_plain_urls(store::Transaction& transaction, const SecretBox& secrets);

}  // namespace depositd
