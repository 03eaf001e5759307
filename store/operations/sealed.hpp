#pragma once

#include <functional>

#include "store/connection.hpp"

namespace depositd::store {

// These functions maintain the stored values that are sealed under the master key.

/// Stores the proof of a master key, unless that version already has a proof. Returns the proofs of
/// all versions in use, oldest first.
std::vector<std::string> add_key_proof(Transaction& transaction, int version, std::string proof);
std::vector<std::string> load_key_proofs(Transaction& transaction);
void drop_key_proofs_before(Transaction& transaction, int version);

/// An endpoint's unsealed URL, as a release before 0.2.0 stored it.
struct PlainUrl {
  EndpointId endpoint;
  std::string url;
};

/// Returns an empty list if the store has not been migrated yet.
std::vector<PlainUrl> load_plain_urls(Transaction& transaction);

/// Replaces the endpoint's plain URL with the sealed URL. Also deletes the endpoint's stored
/// replies that quote any of the `tokens`.
void replace_plain_url(Transaction& transaction, const EndpointId& endpoint, const Bytes& sealed,
                       const std::vector<std::string>& tokens);

/// Takes a sealed text and its context, and returns the text sealed again.
using Reseal = std::function<std::string(std::string_view, std::string_view)>;

/// Reseals one batch of the secrets that do not begin with `lead`. Returns the number of secrets
/// that were resealed.
std::size_t reseal_some(Transaction& transaction, const std::string& lead, const Reseal& reseal);

}  // namespace depositd::store
