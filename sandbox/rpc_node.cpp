#include "sandbox/rpc_node.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <fmt/core.h>

namespace depositd::sandbox {

net::Response RpcNode::answer_honestly(const net::Request& request) const {
  const boost::json::value call = boost::json::parse(request.body);
  net::Response response{.headers = {{"Content-Type", "application/json"}}};
  response.body = R"({"jsonrpc":"2.0","id":)" + boost::json::serialize(call.at("id"));
  try {
    const std::string found = result(call.at("method").as_string(), call.at("params").as_array());
    response.body.append(R"(,"result":)").append(found).append("}");
  } catch (const RpcFailure& failure) {
    response.body +=
        fmt::format(R"(,"error":{{"code":{},"message":"{}"}}}})", failure.code, failure.what());
  }
  return response;
}

}  // namespace depositd::sandbox
