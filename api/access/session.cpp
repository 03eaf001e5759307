#include "api/access/session.hpp"

#include <format>

#include "api/routes.hpp"
#include "codec/hash.hpp"
#include "core/operations/deadline.hpp"
#include "workflows/access/api_keys.hpp"

namespace depositd::api {
namespace {

constexpr std::string_view cookie_lead = "depositd_session=";
constexpr std::string_view cookie_rules = "; Path=/v1; HttpOnly; SameSite=Strict";
constexpr std::size_t part_size = 32;

net::Response session_reply(const Call& call, const Session& session, int status = 200) {
  return json_reply(Fields()
                        .add("name", call.caller.name)
                        .add("scope", call.caller.scope)
                        .add("csrf_token", session.token)
                        .add("expires_at", session.expires_at)
                        .put("sandbox", call.sandbox != nullptr)
                        .take(),
                    status);
}

net::Response sign_in(Call& call) {
  call.body({});
  if (call.caller.session || call.caller.signature)
    throw InputError("send the key as `Authorization: Bearer KEY`");
  const Session session{call.caller.key_hash, to_hex(random_bytes(part_size / 2)),
                        call.now + Session::life};
  // Behind a proxy that terminates TLS, only the Origin header shows that the browser uses HTTPS.
  const bool is_secure =
      call.config.listen.tls ||
      net::find_header(call.request.headers, "Origin").value_or("").starts_with("https:");
  net::Response response = session_reply(call, session, 201);
  response.headers.push_back({"Set-Cookie", session.cookie(call.secrets, is_secure)});
  return response;
}

net::Response get_session(Call& call) {
  return session_reply(call, found(call.caller.session, "session"));
}

net::Response sign_out(Call& call) {
  const Session session = found(call.caller.session, "session");
  const bool has_ended = use_once(call.store(), {session.token}, session.expires_at, call.now);
  net::Response response = json_reply(Fields().put("success", has_ended).take());
  response.headers.push_back(
      {"Set-Cookie", std::format("{}{}; Max-Age=0", cookie_lead, cookie_rules)});
  return response;
}

}  // namespace

std::optional<Session> Session::of(const net::Request& request, const SecretBox& secrets,
                                   Time now) {
  std::string_view cookies = net::find_header(request.headers, "Cookie").value_or("");
  const std::size_t start = cookies.find(cookie_lead);
  if (start == std::string_view::npos) return std::nullopt;
  cookies.remove_prefix(start + cookie_lead.size());
  const auto plain =
      secrets.open(from_hex(cookies.substr(0, cookies.find(';'))).value_or(""), "session");
  if (!plain) return std::nullopt;

  Session session{plain->substr(0, part_size), plain->substr(part_size, part_size),
                  parse_time(plain->substr(2 * part_size)).value()};
  return has_passed(session.expires_at - life, life, now) ? std::nullopt : std::optional(session);
}

std::string Session::cookie(const SecretBox& secrets, bool is_secure) const {
  return std::format("{}{}{}; Max-Age={}{}", cookie_lead,
                     to_hex(secrets.seal(key_hash + token + format_time(expires_at), "session")),
                     cookie_rules, life / std::chrono::seconds(1), is_secure ? "; Secure" : "");
}

Routes session_routes() {
  return {{"POST", "/v1/session", sign_in},
          {"GET", "/v1/session", get_session},
          {"DELETE", "/v1/session", sign_out}};
}

}  // namespace depositd::api
