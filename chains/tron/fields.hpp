#pragma once

#include <string_view>

#include "chains/json.hpp"
#include "core/amount.hpp"
#include "core/block.hpp"

// Decodes the values and errors in java-tron's replies. Only decoders include this header.
namespace depositd::tron {

/// Calls `read` with the document, unless the reply is an error. Most errors come as HTTP 200.
template <class Read>
auto decode_reply(Reply& reply, std::string_view what, Read read) {
  if (reply.status != 200 || contains_any(reply.body.substr(0, 16), {R"("Error")"})) {
    const auto kind =
        reply.status == 404 ? ProviderError::Kind::unsupported : ProviderError::Kind::unavailable;
    throw ProviderError(kind, "{} failed: HTTP {} {}", what, reply.status,
                        excerpt(reply.body, 200));
  }
  return json::decode(reply, what, read);
}

/// Parses an address in hex, with or without the prefix 41.
Address account_of(std::string_view hex);

Amount amount_of(json::Value value);
BlockHeight height_of(json::Value value);
Time time_of(json::Value value);
BlockHash block_hash_of(json::Value value);
TxHash tx_hash_of(json::Value value);

}  // namespace depositd::tron
