#include "api/orders/checkout.hpp"

#include <array>
#include <format>
#include <qrcodegen/qrcodegen.hpp>

#include "api/call.hpp"
#include "api/pages.hpp"
#include "api/problem.hpp"
#include "codec/hash.hpp"
#include "store/orders/orders.hpp"

namespace depositd::api {
namespace {

/// The page, its style and its script. web/build.js writes them.
constexpr std::array<std::string_view, 3> checkout_files = {
#include "checkout.inc"
};

/// A second payment would not pay the order, so the page stops asking once it has seen a payment.
bool is_payable(const Order& order, Time now) {
  return order.status() == OrderStatus::created && order.pending() == nullptr &&
         now < order.expires_at;
}

std::string address_text(const Instruction& instruction) {
  return find_family(instruction.family).format_address(instruction.address);
}

net::Response status_reply(const Order& order, Time now) {
  JsonArray options;
  for (const Instruction& instruction : order.instructions) {
    options.emplace_back(
        Fields()
            .add("chain", instruction.chain)
            .add("asset", instruction.asset)
            .put("address", is_payable(order, now) ? to_json(address_text(instruction)) : Json())
            .take());
  }
  Fields status(12);
  status.add("status", order.pending() != nullptr ? "pending" : to_string(order.status()))
      .add("amount", order.amount)
      .add("now", now)
      .add("expires_at", order.expires_at)
      .put("options", std::move(options));
  return json_reply(add_checkout_text(status, order.checkout).take());
}

/// The code holds only the address. Exchanges' apps misread the richer forms, and some then pay the
/// token's contract.
net::Response qr_reply(const Instruction& instruction) {
  using qrcodegen::QrCode;
  constexpr int margin = 4;
  const QrCode code = QrCode::encodeText(address_text(instruction).c_str(), QrCode::Ecc::MEDIUM);
  std::string path;
  for (int y = 0; y < code.getSize(); ++y) {
    for (int x = 0; x < code.getSize(); ++x) {
      if (code.getModule(x, y)) path += std::format("M{} {}h1v1h-1z", x + margin, y + margin);
    }
  }
  return file_reply(
      "image/svg+xml",
      std::format(
          R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {0}" shape-rendering="crispEdges">)"
          R"(<rect width="{0}" height="{0}" fill="#fff"/><path d="{1}"/></svg>)",
          code.getSize() + 2 * margin, path));
}

/// `/c/ID`, `/c/ID/status` and `/c/ID/qr/N`.
net::Response answer_about_order(const net::Target& target, store::Connection& connection) {
  const std::vector<std::string>& path = target.segments;
  const auto secret = std::ranges::find(target.parameters, "client_secret",
                                        &std::pair<std::string, std::string>::first);
  const auto id = parse_id<OrderPrefix>(path.at(1));
  std::optional<Order> order;
  if (id && secret != target.parameters.end()) {
    order =
        connection.transact([&](auto& transaction) { return store::find_order(transaction, *id); });
  }
  const bool is_known = order && equal_secrets(secret->second, order->checkout_secret);
  if (path.size() == 2) return file_reply("text/html", checkout_files[0], is_known ? 200 : 404);
  if (!is_known) throw not_found("order");

  const Time now = wall_clock();
  if (path.size() == 3 && path[2] == "status") return status_reply(*order, now);
  const auto option = parse_integer<std::size_t>(path.back());
  if (path.size() == 4 && path[2] == "qr" && option && *option < order->instructions.size() &&
      is_payable(*order, now)) {
    return qr_reply(order->instructions[*option]);
  }
  throw not_found("page");
}

}  // namespace

void Checkout::handle(net::Request request, net::Respond respond) {
  if (!serves(request) || (request.method != "GET" && request.method != "HEAD")) {
    return respond(problem(404, "not_found", "there is no such page"));
  }
  if (request.target == "/c/checkout.css")
    return respond(guarded(file_reply("text/css", checkout_files[1])));
  if (request.target == "/c/checkout.js")
    return respond(guarded(file_reply("text/javascript", checkout_files[2])));
  if (waiting_ >= max_waiting)
    return respond(guarded(problem(503, "overloaded", "too many requests are waiting")));
  ++waiting_;
  database_.post([this, target = std::move(request.target),
                  respond = std::move(respond)](store::Connection& connection) {
    net::Response response =
        or_problem([&] { return answer_about_order(net::Target::parse(target), connection); });
    --waiting_;
    respond(guarded(std::move(response)));
  });
}

Fields& add_checkout_text(Fields& fields, const CheckoutText& text) {
  return fields.add("title", text.title)
      .add("description", text.description)
      .add("success_url", text.success_url)
      .add("cancel_url", text.cancel_url);
}

}  // namespace depositd::api
