#include "net/transport.hpp"

#include <future>

namespace depositd::net {

Outcome Transport::send_and_wait(Call call) {
  const auto outcome = std::make_shared<std::promise<Outcome>>();
  send(std::move(call), [outcome](Outcome result) { outcome->set_value(std::move(result)); });
  return outcome->get_future().get();
}

}  // namespace depositd::net
