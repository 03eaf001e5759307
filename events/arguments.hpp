#pragma once

#include "chains/abi.hpp"
#include "events/json.hpp"

namespace depositd {

/// Returns a log's arguments by name, or by position if an argument has no name. Numbers are
/// decimal text. An indexed argument with no fixed size is shown as its hash. Returns no value if
/// the log does not fit the signature.
std::optional<JsonObject> decode_arguments(const abi::EventSignature& signature,
                                           const ContractLog& log, const Family& family);

}  // namespace depositd
