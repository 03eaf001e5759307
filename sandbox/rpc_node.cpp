#include "sandbox/rpc_node.hpp"

#include <format>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace depositd::sandbox {

net::Response RpcNode::answer_honestly(const net::Request& request) const {
  const boost::json::value calls = boost::json::parse(request.body);
  net::Response response{.headers = {{"Content-Type", "application/json"}}};
  if (!calls.is_array()) {
    append_reply(calls, response.body);
    return response;
  }
  for (const boost::json::value& call : calls.get_array()) {
    append_reply(call, response.body += response.body.empty() ? '[' : ',');
  }
  response.body += ']';
  return response;
}

void RpcNode::append_reply(const boost::json::value& call, std::string& body) const {
  body += R"({"jsonrpc":"2.0","id":)" + boost::json::serialize(call.at("id"));
  try {
    const boost::json::value* const params = call.as_object().if_contains("params");
    const std::string found = result(call.at("method").as_string(),
                                     params == nullptr ? boost::json::array() : params->as_array());
    body.append(R"(,"result":)").append(found).append("}");
  } catch (const RpcFailure& failure) {
    body += std::format(R"(,"error":{{"code":{},"message":"{}"}}}})", failure.code, failure.what());
  }
}

}  // namespace depositd::sandbox
