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

/// An endpoint's URL, as a release before 0.2.0 has stored it.
struct PlainUrl {
  EndpointId endpoint;
  std::string url;
};

/// Gives none for a store that has not been migrated.
std::vector<PlainUrl> load_plain_urls(Transaction& transaction);

/// Also drops the endpoint's stored replies that quote any of the `tokens`.
void replace_plain_url(Transaction& transaction, const EndpointId& endpoint, const Bytes& sealed,
                       const std::vector<std::string>& tokens);

/// Takes a sealed text and its context.
using Reseal = std::function<std::string(std::string_view, std::string_view)>;

/// Renews some of the secrets that do not begin with `lead`, and gives how many.
std::size_t reseal_some(Transaction& transaction, const std::string& lead, const Reseal& reseal);

}  // namespace depositd::store
