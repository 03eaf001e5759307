#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>

#include "sandbox/node.hpp"

namespace depositd::sandbox {

struct RpcFailure : std::runtime_error {
  RpcFailure(int error_code, const std::string& message)
      : std::runtime_error(message), code(error_code) {}
  int code;
};

inline RpcFailure no_such_method() {
  return {-32601, "the method does not exist/is not available"};
}

/// A simulated node that speaks JSON-RPC.
class RpcNode : public Node {
private:
  net::Response answer_honestly(const net::Request& request) const final;
  void append_reply(const boost::json::value& call, std::string& body) const;
  /// Returns the method's result as JSON. Throws RpcFailure.
  virtual std::string result(std::string_view method, const boost::json::array& params) const = 0;
};

}  // namespace depositd::sandbox
