#include "net/url.hpp"

#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::net {

std::string Origin::authority() const {
  const std::string name = !host.contains(':') ? host : "[" + host + "]";
  return port == (tls ? 443 : 80) ? name : name + ":" + std::to_string(port);
}

Url Url::parse(std::string_view text) {
  using boost::urls::scheme;
  const auto url = boost::urls::parse_uri(text);
  if (!url || (url->scheme_id() != scheme::http && url->scheme_id() != scheme::https)) {
    throw InputError("not a URL that starts with https:// or http://");
  }
  const std::string host = lower_case(url->host_address());
  if (host.empty() ||
      host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:") != std::string::npos) {
    throw InputError("the URL has no valid host");
  }
  const bool tls = url->scheme_id() == scheme::https;
  const std::uint16_t usual_port = tls ? 443 : 80;
  const auto port = url->has_port() ? parse_integer<std::uint16_t>(url->port()) : usual_port;
  if (!port || *port == 0) throw InputError("the URL's port is not from 1 to 65535");
  return {
      .origin = Origin{tls, host, *port},
      .credentials = url->has_userinfo() ? url->user() + ":" + url->password() : "",
      .path = std::string(url->encoded_path()),
      .query = std::string(url->encoded_query()),
  };
}

Url Url::parse_websocket(std::string_view text) {
  if (!text.starts_with("ws://") && !text.starts_with("wss://"))
    throw InputError("not a URL that starts with wss:// or ws://");
  return parse("http" + std::string(text.substr(2)));
}

std::string Url::target(std::string_view more) const {
  std::string result = path;
  if (!more.empty() && result.ends_with('/')) result.pop_back();
  result.append(more);
  if (result.empty()) result.push_back('/');
  if (query.empty()) return result;
  result.push_back(!result.contains('?') ? '?' : '&');
  return result + query;
}

Target Target::parse(std::string_view text) {
  const auto url = boost::urls::parse_origin_form(text);
  if (!url) throw InputError("the path or query is not percent-encoded properly");
  Target target;
  for (std::string segment : url->segments()) {
    target.segments.push_back(std::move(segment));
  }
  boost::urls::encoding_opts as_form;
  as_form.space_as_plus = true;
  for (const auto& parameter : url->encoded_params()) {
    if (parameter.key.empty()) continue;
    target.parameters.emplace_back(parameter.key.decode(as_form), parameter.value.decode(as_form));
  }
  return target;
}

}  // namespace depositd::net
