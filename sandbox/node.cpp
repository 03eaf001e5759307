#include "sandbox/node.hpp"

namespace depositd::sandbox {

void Node::set_fault(Fault fault) {
  const std::scoped_lock lock(mutex_);
  fault_ = std::move(fault);
}

net::Response Node::answer(const net::Request& request) const {
  net::Response response;
  try {
    response = answer_honestly(request);
  } catch (const std::exception& error) {
    response = {.status = 400, .body = error.what()};
  }
  const std::scoped_lock lock(mutex_);
  if (fault_) fault_(request, response);
  return response;
}

}  // namespace depositd::sandbox
