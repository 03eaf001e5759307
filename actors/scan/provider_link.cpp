#include "actors/scan/provider_link.hpp"

#include <format>

#include <boost/algorithm/string/replace.hpp>

#include "codec/base64.hpp"
#include "codec/text.hpp"

namespace depositd {
namespace {

constexpr std::size_t max_error_bytes = 4096;
/// A shorter part of a URL is a word such as "v2", and is not a key.
constexpr std::size_t min_key_size = 8;

std::string read_cookie(const os::Path& file) {
  try {
    return std::string(trim(os::read_file(file, 4096)));
  } catch (const InputError& error) {
    throw unavailable("{}", error.what());
  }
}

net::Call call_to(const net::Url& url, const ProviderLink& link, Query query) {
  net::Call call{.origin = url.origin, .timeout = query.timeout, .guard = link.guard};
  call.request = {query.body.empty() ? "GET" : "POST", url.target(query.path), link.headers,
                  std::move(query.body)};
  const std::string credentials =
      link.cookie_file ? read_cookie(*link.cookie_file) : url.credentials;
  if (!credentials.empty())
    call.request.headers.push_back({"Authorization", "Basic " + to_base64(credentials)});
  return call;
}

std::string secret_parts(const net::Url& url) {
  return std::format("{}/{}/{}/{}/{}", url.origin.host, url.path, url.query, url.credentials,
                     to_base64(url.credentials));
}

void blank_keys(const ProviderLink& link, std::string& text) {
  std::string all = secret_parts(link.url);
  if (link.solidity_url) all += "/" + secret_parts(*link.solidity_url);
  for (const net::Header& header : link.headers) {
    all += "/" + header.value;
  }
  std::size_t start = 0;
  while (start < all.size()) {
    const std::size_t end = std::min(all.find_first_of("/&=:. ", start), all.size());
    if (end - start >= min_key_size)
      boost::replace_all(text, all.substr(start, end - start), "***");
    start = end + 1;
  }
}

}  // namespace

net::Call to_call(const ProviderConfig& provider, Query query) {
  const ProviderLink& link = provider.link;
  const net::Url& url =
      query.is_for_solidity_api && link.solidity_url ? *link.solidity_url : link.url;
  net::Call call = call_to(url, link, std::move(query));
  call.request.headers.push_back({"Content-Type", "application/json"});
  return call;
}

net::Call to_subscription(const ProviderConfig& provider, std::string_view message) {
  net::Call call =
      call_to(provider.link.ws_url.value(), provider.link, {.body = std::string(message)});
  call.max_reply_bytes = std::size_t{1} << 20U;
  return call;
}

Reply to_reply(const ProviderConfig& provider, net::Outcome outcome) {
  if (!outcome) {
    const bool is_size = contains_any(outcome.error(), {"larger than"});
    throw ProviderError(is_size ? ProviderError::Kind::too_large : ProviderError::Kind::unavailable,
                        "{}", outcome.error());
  }
  Reply reply{outcome->status, std::move(outcome->body)};
  const bool is_json = reply.body.starts_with('{') || reply.body.starts_with('[');
  const bool may_be_error =
      reply.body.size() <= max_error_bytes && contains_any(reply.body, {"rror", "message"});
  if (reply.status != 200 || !is_json || may_be_error) blank_keys(provider.link, reply.body);
  return reply;
}

}  // namespace depositd
