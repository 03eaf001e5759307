#pragma once

#include "keys/secret_box.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Records that secrets may now be sealed under the newest master key. Throws InputError unless the
/// keys can open every secret in the store.
void register_master_keys(store::Transaction& transaction, const SecretBox& secrets);

/// Checks that the master keys can open each of the store's key proofs. Otherwise throws an
/// InputError that names `what`.
void check_key_proofs(const SecretBox& secrets, const std::vector<std::string>& proofs,
                      std::string_view what);

/// Seals all the store's secrets under the newest master key, one batch per transaction, and
/// returns how many it changed. The older keys are needed until this function has finished. Throws
/// InputError if a running process lacks the newest key.
std::size_t reseal_store(store::Connection& connection, const SecretBox& secrets);

/// Seals the endpoint URLs that an earlier release has stored as plain text, if any are left.
void seal_plain_urls(store::Transaction& transaction, const SecretBox& secrets);

}  // namespace depositd
