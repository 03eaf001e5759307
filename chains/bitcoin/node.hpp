#pragma once

#include <string>
#include <string_view>

#include "chains/header.hpp"
#include "chains/rpc.hpp"

namespace depositd::bitcoin {

/// `params` is the content of the JSON array of parameters, without the brackets.
Task<Reply> call(Rpc& rpc, std::string_view method, std::string_view params = "");

Task<Header> fetch_header(Rpc& rpc, BlockHash hash);

/// Returns the bytes in hex as a JSON string, including the quotes.
std::string in_quotes(std::string_view bytes);

}  // namespace depositd::bitcoin
