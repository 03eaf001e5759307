#pragma once

#include "chains/abi.hpp"
#include "events/json.hpp"

namespace depositd {

/// A log's arguments by name, or by position where they have none. Numbers are decimal text, and an
/// indexed argument that has no fixed size is its hash. None if the log does not fit the signature.
std::optional<JsonObject> decode_arguments(const abi::EventSignature& signature,
                                           const ContractLog& log, const Family& family);

}  // namespace depositd
