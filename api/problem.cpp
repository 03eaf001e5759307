#include "api/problem.hpp"

#include <algorithm>
#include <format>

#include <spdlog/spdlog.h>

#include "api/call.hpp"

namespace depositd::api {

net::Response problem(int status, std::string_view code, std::string_view detail) {
  std::string title(code);
  std::ranges::replace(title, '_', ' ');
  Fields body;
  body.add("type", std::format("urn:depositd:{}", code))
      .add("title", title)
      .add("status", status)
      .add("code", code)
      .add("detail", detail)
      // StableOps' SDKs read the error's text from `message`.
      .add("message", detail);
  net::Response response = json_reply(body.take(), status);
  response.headers = {{"Content-Type", "application/problem+json"}};
  if (status == 401) response.headers.push_back({"WWW-Authenticate", "Bearer"});
  if (status == 503 || status == 429) response.headers.push_back({"Retry-After", "1"});
  return response;
}

net::Response problem(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const InputError& wrong) {
    return problem(400, "invalid_request", wrong.what());
  } catch (const Refusal& refusal) {
    return problem(static_cast<int>(refusal.kind()), refusal.code(), refusal.what());
  } catch (const store::StoreError& failure) {
    if (failure.is_outage())
      return problem(503, "store_unavailable", "the database is unreachable");
    // SQLSTATE class 22 means that a value cannot be stored, such as text that is not UTF-8.
    if (failure.state().starts_with("22")) return problem(400, "invalid_request", failure.what());
    spdlog::error("a request failed: {}", failure.what());
  } catch (const std::exception& failure) {
    spdlog::error("a request failed: {}", failure.what());
  }
  return problem(500, "internal_error", "the cause is in the server's log");
}

}  // namespace depositd::api
