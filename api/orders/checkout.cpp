#include "api/orders/checkout.hpp"

#include <array>
#include <thread>
#include <utility>

#include "api/call.hpp"
#include "api/orders/checkout_status.hpp"
#include "api/orders/payment_uri.hpp"
#include "api/orders/qr_code.hpp"
#include "api/pages.hpp"
#include "api/problem.hpp"
#include "codec/hash.hpp"

namespace depositd::api {
namespace {

/// The page, its style and its script. web/build.js writes them.
constexpr std::array<std::string_view, 3> checkout_files = {
#include "checkout.inc"
};

/// A request waits this long for others, so the store is read at most 40 times a second.
constexpr std::chrono::milliseconds checkout_gathering_time(25);

std::optional<net::Response> find_checkout_file(std::string_view target, const Config& config) {
  if (target == "/c/checkout.css") return file_reply("text/css", checkout_files[1]);
  if (target == "/c/checkout.js") return file_reply("text/javascript", checkout_files[2]);
  if (const auto& logo = config.checkout.logo; logo && target == "/c/logo")
    return net::Response{200, {{"Content-Type", logo->media_type}}, logo->bytes};
  return std::nullopt;
}

/// A request for `/c/ID`, `/c/ID/status`, `/c/ID/qr/N` or `/c/ID/wallet-qr/N`.
class CheckoutRequest {
public:
  /// A malformed target names no order.
  explicit CheckoutRequest(std::string_view target) {
    try {
      target_ = net::Target::parse(target);
    } catch (const InputError&) {
      return;
    }
    if (target_.segments.size() >= 2 && parameter("client_secret"))
      order_id_ = parse_id<OrderPrefix>(target_.segments[1]);
  }

  const std::optional<OrderId>& order_id() const { return order_id_; }

  net::Response answer(const CheckoutOrders& orders, const Config& config, PollSchedule& schedule,
                       Time now) const {
    const std::vector<std::string>& path = target_.segments;
    const auto known = order_id_ ? orders.find(*order_id_) : orders.end();
    const bool is_allowed =
        known != orders.end() &&
        equal_secrets(parameter("client_secret").value_or(""), known->second.order.checkout_secret);
    if (path.size() == 2) return file_reply("text/html", checkout_files[0], is_allowed ? 200 : 404);
    if (!is_allowed) throw not_found("order");

    const CheckoutOrder& checkout = known->second;
    if (path.size() == 3 && path[2] == "status") {
      JsonObject status = checkout_status(checkout, config, now);
      status.emplace("poll_after_ms", schedule.next_wait(now).count());
      return json_reply(status);
    }
    if (path.size() == 4 && checkout.is_payable(now)) {
      if (const auto text = qr_text(checkout.order))
        return file_reply("image/svg+xml", qr_code_svg(*text));
    }
    throw not_found("page");
  }

private:
  std::optional<std::string> parameter(std::string_view name) const {
    for (const auto& [key, value] : target_.parameters) {
      if (key == name) return value;
    }
    return std::nullopt;
  }

  std::optional<std::string> qr_text(const Order& order) const {
    const auto index = parse_integer<std::size_t>(target_.segments[3]);
    if (!index || *index >= order.instructions.size()) return std::nullopt;
    const Instruction& instruction = order.instructions[*index];
    // The usual code holds only the address, because exchanges' apps misread the richer forms.
    if (target_.segments[2] == "qr")
      return find_family(instruction.family).format_address(instruction.address);

    // The page names the amount that it shows, so the code never asks for a different amount.
    const Amount remaining = amount_to_send(order, instruction);
    const auto uri = payment_uri(instruction, remaining);
    if (target_.segments[2] == "wallet-qr" && uri && uri->is_scannable &&
        parameter("amount") == remaining.to_string(instruction.decimals))
      return uri->text;
    return std::nullopt;
  }

  net::Target target_;
  std::optional<OrderId> order_id_;
};

/// Returns one reply for each request.
std::vector<net::Response> answer_checkout_requests(const std::vector<CheckoutRequest>& requests,
                                                    const Config& config, PollSchedule& schedule,
                                                    store::Connection& connection) {
  std::vector<OrderId> ids;
  for (const CheckoutRequest& request : requests) {
    if (const auto& id = request.order_id()) ids.push_back(*id);
  }
  std::vector<net::Response> replies;
  CheckoutOrders orders;
  try {
    if (!ids.empty())
      orders = connection.transact(
          [&](store::Transaction& transaction) { return load_checkout_orders(transaction, ids); });
  } catch (const std::exception&) {
    replies.assign(requests.size(), problem(std::current_exception()));
    return replies;
  }
  const Time now = wall_clock();
  for (const CheckoutRequest& request : requests) {
    replies.push_back(or_problem([&] { return request.answer(orders, config, schedule, now); }));
  }
  return replies;
}

}  // namespace

void Checkout::handle(net::Request request, net::Respond respond) {
  if (!serves(request) || (request.method != "GET" && request.method != "HEAD")) {
    return respond(problem(404, "not_found", "there is no such page"));
  }
  if (auto file = find_checkout_file(request.target, config_))
    return respond(guarded(std::move(*file)));
  if (waiting_ >= max_waiting)
    return respond(guarded(problem(503, "overloaded", "too many requests are waiting")));
  ++waiting_;
  const std::scoped_lock lock(mutex_);
  queue_.push_back({std::move(request.target), std::move(respond)});
  if (queue_.size() == 1)
    database_.post([this](store::Connection& connection) { answer_queue(connection); });
}

void Checkout::answer_queue(store::Connection& connection) {
  std::this_thread::sleep_for(checkout_gathering_time);
  std::unique_lock lock(mutex_);
  const std::vector<Job> jobs = std::exchange(queue_, {});
  lock.unlock();

  std::vector<CheckoutRequest> requests;
  requests.reserve(jobs.size());
  for (const Job& job : jobs) {
    requests.emplace_back(job.target);
  }
  std::vector<net::Response> replies =
      answer_checkout_requests(requests, config_, schedule_, connection);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    --waiting_;
    jobs[i].respond(guarded(std::move(replies[i])));
  }
}

}  // namespace depositd::api
