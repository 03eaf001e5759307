#include "chains/bitcoin/node.hpp"

#include "chains/bitcoin/replies.hpp"

namespace depositd::bitcoin {

Task<Reply> call(Rpc& rpc, std::string_view method, std::string_view params) {
  return rpc.call(jsonrpc::query(method, params));
}

Task<Header> fetch_header(Rpc& rpc, BlockHash hash) {
  Header header = decode_header(co_await call(rpc, "getblockheader", in_quotes(hash.bytes())));
  if (header.id.hash != hash)
    throw unavailable("another header came in place of {}", to_hex(hash.bytes()));
  co_return header;
}

std::string in_quotes(std::string_view bytes) {
  return '"' + to_hex(bytes) + '"';
}

}  // namespace depositd::bitcoin
