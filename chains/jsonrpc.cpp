#include "chains/jsonrpc.hpp"

#include <format>

namespace depositd::jsonrpc {
namespace {

bool has_result(const Reply& reply) {
  const simdjson::padded_string body(reply.body);
  json::Document document;
  json::Value result;
  return json::thread_parser().iterate(body).get(document) == simdjson::SUCCESS &&
         json::at(document, "result").get(result) == simdjson::SUCCESS &&
         !result.raw_json_token().starts_with("null");
}

}  // namespace

Query query(std::string_view method, std::string_view params) {
  return {.body = std::format(R"({{"jsonrpc":"2.0","id":1,"method":"{}","params":[{}]}})", method,
                              params)};
}

void throw_node_error(std::string_view method, json::Value error, Classify classify) {
  std::int64_t code = 0;
  std::string message;
  std::string detail;
  json::for_each_field(error.get_object(), [&](auto key, json::Value value) {
    if (key == "code") code = value.get_int64();
    if (key == "message") message = std::string_view(value.get_string());
    if (key == "data" && value.raw_json_token().starts_with('"')) detail = json::raw_text(value);
  });
  throw NodeError(code == -32601 ? ProviderError::Kind::unsupported
                                 : classify(method, code, lower_case(message + ' ' + detail)),
                  method, code, message);
}

std::optional<Duration> throttling(const Reply& reply) {
  constexpr std::size_t max_error_size = 2048;
  const bool says_so =
      reply.body.size() <= max_error_size &&
      contains_any(lower_case(reply.body),
                   {"rate limit", "too many requests", "request limit reached", "has exceeded",
                    "capacity limit", "reached the free tier", "work queue depth"}) &&
      !has_result(reply);
  if (says_so || reply.status == 429 || reply.status == 402) return Duration{};
  return std::nullopt;
}

bool has_null_result(Reply& reply, std::string_view method) {
  return json::decode(reply, method, [](json::Document& document) {
    json::Value result;
    return json::at(document, "result").get(result) == simdjson::SUCCESS && json::is_null(result);
  });
}

}  // namespace depositd::jsonrpc
