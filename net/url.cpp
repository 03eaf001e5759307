#include "net/url.hpp"

#include <algorithm>
#include <format>
#include <optional>

#include <boost/url/encode.hpp>
#include <boost/url/grammar/hexdig_chars.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <boost/url/url_view.hpp>

#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "codec/unicode.hpp"

namespace depositd::net {
namespace {

/// Percent-encodes the characters that browsers accept and RFC 3986 does not, such as Chinese text
/// and brackets. Existing escapes stay unchanged.
std::string encode_unusual(std::string_view text, const boost::urls::grammar::lut_chars& usual) {
  std::string encoded;
  for (; !text.empty(); text.remove_prefix(1)) {
    const bool is_escape =
        text.starts_with('%') && text.size() >= 3 &&
        std::ranges::all_of(text.substr(1, 2), boost::urls::grammar::hexdig_chars);
    encoded += is_escape ? "%" : boost::urls::encode(text.substr(0, 1), usual);
  }
  return encoded;
}

/// The text after the colon of `host:port`, if there is such a colon.
std::optional<std::string_view> port_in(std::string_view host_and_port) {
  const std::size_t colon = host_and_port.find_last_of(":]");
  if (colon == std::string_view::npos || host_and_port[colon] != ':') return std::nullopt;
  return host_and_port.substr(colon + 1);
}

/// Detects a password with an unescaped `/`, `?` or `#`. Such a character ends the URL's host too
/// early, and the real host follows a later `@`. If the URL were accepted, a part of the password
/// would go to the wrong host.
bool has_cut_password(std::string_view authority, std::string_view rest) {
  if (!authority.contains(':') || !rest.contains('@')) return false;
  const auto port = port_in(authority.substr(authority.rfind('@') + 1));
  if (port && !parse_integer<std::uint16_t>(*port)) return true;

  const std::string_view path = rest.substr(0, rest.find_first_of("?#"));
  if (!path.contains('@')) return false;
  const std::string_view later = path.substr(path.rfind('@') + 1);
  return port_in(later.substr(0, later.find('/')))
      .and_then([](std::string_view digits) { return parse_integer<std::uint16_t>(digits); })
      .has_value();
}

/// Rewrites a URL as people paste it into the form that RFC 3986 asks for.
std::string in_strict_form(std::string_view text) {
  using boost::urls::pchars;
  const std::string scheme = lower_case(text.substr(0, text.find("://")));
  if ((scheme != "http" && scheme != "https") || scheme.size() == text.size())
    throw InputError("not a URL that starts with https:// or http://");
  if (has_control_characters(text)) throw InputError("the URL holds a control character");
  text.remove_prefix(scheme.size() + 3);

  const std::string_view authority = text.substr(0, text.find_first_of("/?#"));
  const std::string_view rest = text.substr(authority.size());
  if (has_cut_password(authority, rest)) {
    throw InputError(
        "the URL's password must be percent-encoded: write a slash (/) as %2F, ? as %3F and # as "
        "%23");
  }
  const std::size_t at = authority.rfind('@');
  const std::string credentials = at == std::string_view::npos
                                      ? ""
                                      : encode_unusual(authority.substr(0, at), pchars - '@') + '@';
  const std::string_view host_and_port = authority.substr(at + 1);
  const auto port = port_in(host_and_port);
  if (port && parse_integer<std::uint16_t>(*port).value_or(0) == 0)
    throw InputError("the URL's port is not from 1 to 65535");

  std::string host(host_and_port.substr(0, host_and_port.size() - (port ? port->size() + 1 : 0)));
  if (std::ranges::any_of(host, [](unsigned char byte) { return byte > 0x7f; }))
    host = ascii_host_name(host).value_or("");
  // The fragment is dropped, because only a browser uses it.
  return std::format("{}://{}{}{}{}{}", scheme, credentials,
                     encode_unusual(host, pchars - '@' + "[]"), port ? ":" : "", port.value_or(""),
                     encode_unusual(rest.substr(0, rest.find('#')), pchars + "/?"));
}

}  // namespace

std::string Origin::authority() const {
  const std::string name = !host.contains(':') ? host : "[" + host + "]";
  return port == (tls ? 443 : 80) ? name : name + ":" + std::to_string(port);
}

Url Url::parse(std::string_view text) {
  const std::string strict = in_strict_form(text);
  const auto url = boost::urls::parse_uri(strict);
  const std::string host = url ? lower_case(url->host_address()) : "";
  if (host.empty() ||
      host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:") != std::string::npos) {
    throw InputError("the URL has no valid host");
  }
  const bool tls = url->scheme_id() == boost::urls::scheme::https;
  const std::uint16_t usual_port = tls ? 443 : 80;
  return {
      .origin = Origin{tls, host, url->has_port() ? url->port_number() : usual_port},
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
