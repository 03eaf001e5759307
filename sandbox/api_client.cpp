#include "sandbox/api_client.hpp"

#include <algorithm>
#include <format>
#include <thread>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace depositd::sandbox {

net::Response ApiClient::send(net::Request request) {
  if (!net::find_header(request.headers, "Authorization")) {
    request.headers.push_back({"Authorization", "Bearer " + key_});
  }
  if (!net::find_header(request.headers, "Content-Type")) {
    request.headers.push_back({"Content-Type", "application/json"});
  }
  net::Outcome outcome = client_.send_and_wait({url_.origin, std::move(request)});
  if (!outcome)
    throw std::runtime_error(
        std::format("the gateway at {}: {}", url_.origin.authority(), outcome.error()));
  return std::move(*outcome);
}

boost::json::value ApiClient::call(std::string method, std::string target,
                                   const boost::json::value& body) {
  const net::Response response = send({std::move(method),
                                       std::move(target),
                                       {},
                                       body.is_null() ? "" : boost::json::serialize(body)});
  boost::json::error_code not_json;
  boost::json::value reply = boost::json::parse(response.body, not_json);
  if (response.status < 300 && !not_json) return reply;
  const boost::json::value* const detail = reply.find_pointer("/detail", not_json);
  throw std::runtime_error(detail != nullptr
                               ? text_at(reply, "/detail")
                               : std::format("HTTP {}, and not from depositd", response.status));
}

void ApiClient::for_each(const std::string& target,
                         const std::function<void(const boost::json::value&)>& take) {
  std::string after;
  for (bool has_more = true; has_more;) {
    const boost::json::value page = get(std::format("{}limit=1000&after={}", target, after));
    for (const boost::json::value& item : page.at("items").as_array()) {
      take(item);
      after = text_at(item, "/id");
    }
    has_more = page.at("has_more").as_bool();
  }
}

bool ApiClient::is_caught_up() {
  const boost::json::value chains = get("/v1/chains");
  return std::ranges::all_of(chains.at("items").as_array(), [](const boost::json::value& chain) {
    const std::int64_t head = chain.at("head").as_int64();
    return head > 0 && chain.at("scanned").as_int64() + chain.at("scan_gap").as_int64() >= head;
  });
}

std::string text_at(const boost::json::value& value, std::string_view pointer) {
  return std::string(value.at_pointer(pointer).as_string());
}

void wait_for(std::string_view what, const std::function<bool()>& is_met, Duration timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!is_met()) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(std::format("timed out waiting for {}", what));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

}  // namespace depositd::sandbox
