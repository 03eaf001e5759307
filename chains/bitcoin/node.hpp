#pragma once

#include <string>
#include <string_view>

#include "chains/header.hpp"
#include "chains/rpc.hpp"

namespace depositd::bitcoin {

/// `params` is the text between the brackets.
Task<Reply> call(Rpc& rpc, std::string_view method, std::string_view params = "");

Task<Header> fetch_header(Rpc& rpc, BlockHash hash);

/// Gives the bytes in hex as a JSON string, with its quotes.
std::string in_quotes(std::string_view bytes);

}  // namespace depositd::bitcoin
