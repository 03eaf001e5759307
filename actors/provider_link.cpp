#include "actors/provider_link.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "codec/text.hpp"

namespace depositd {
namespace {

constexpr std::size_t max_error_bytes = 4096;
/// Shorter parts of a URL are words such as "v2", and no keys.
constexpr std::size_t min_key_size = 8;

void blank_keys(const ProviderConfig& provider, std::string& text) {
  const net::Url& url = provider.url;
  std::string all = url.origin.host + "/" + url.path + "/" + url.query + "/" + url.credentials;
  for (const net::Header& header : provider.headers) {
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
  net::Call call{.origin = provider.url.origin};
  call.request = {query.body.empty() ? "GET" : "POST", provider.url.target(query.path),
                  provider.headers, std::move(query.body)};
  call.request.headers.push_back({"Content-Type", "application/json"});
  return call;
}

Reply to_reply(const ProviderConfig& provider, net::Outcome outcome) {
  if (!outcome.failure.empty()) {
    const bool is_size = contains_any(outcome.failure, {"larger than"});
    throw ProviderError(is_size ? ProviderError::Kind::too_large : ProviderError::Kind::unavailable,
                        "{}", outcome.failure);
  }
  Reply reply{outcome.response.status, std::move(outcome.response.body)};
  const bool is_json = reply.body.starts_with('{') || reply.body.starts_with('[');
  const bool may_be_error =
      reply.body.size() <= max_error_bytes && contains_any(reply.body, {"rror", "message"});
  if (reply.status != 200 || !is_json || may_be_error) blank_keys(provider, reply.body);
  return reply;
}

}  // namespace depositd
