#include "api/access/keyring.hpp"

#include <algorithm>

#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "core/refusal.hpp"

namespace depositd::api {
namespace {

constexpr Duration signature_window = std::chrono::seconds(300);

Refusal unauthorized(std::string_view reason =
                         "send an API key as `Authorization: Bearer KEY`, or sign the request") {
  return {Refusal::Kind::unauthorized, "unauthorized", "{}", reason};
}

std::string_view header_of(const net::Request& request, std::string_view name) {
  return net::find_header(request.headers, name).value_or("");
}

std::optional<std::string_view> bearer_key(const net::Request& request) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string_view authorization = header_of(request, "Authorization");
  if (!equal_ignoring_case(authorization.substr(0, scheme.size()), scheme)) return std::nullopt;
  return trim(authorization.substr(scheme.size()));
}

/// The timestamp may have a fraction, so that a caller can sign the same request twice in one
/// second.
std::optional<Time> read_timestamp(std::string_view text) {
  const auto seconds = parse_integer<std::uint32_t>(text.substr(0, text.find('.')));
  return seconds ? std::optional(Time(std::chrono::seconds(*seconds))) : std::nullopt;
}

void check_signature(const net::Request& request, std::string_view key, Caller& caller, Time now) {
  const std::string_view timestamp = header_of(request, "x-timestamp");
  const std::string expected =
      Hmac(Hmac::Digest::sha256, key)
          .sign({timestamp, "\n", request.method, "\n", request.target, "\n", request.body});
  if (!equal_secrets(from_hex(header_of(request, "x-signature")).value_or(""), expected))
    throw unauthorized();

  const std::optional<Time> signed_at = read_timestamp(timestamp);
  if (!signed_at || std::chrono::abs(std::chrono::floor<std::chrono::seconds>(now) - *signed_at) >
                        signature_window)
    throw unauthorized("x-timestamp must be Unix seconds within 300 of our clock");
  caller.signature = {expected};
  caller.signature_expires_at = *signed_at + signature_window;
}

}  // namespace

Keyring::Keyring(std::string_view owner_key, const SecretBox& secrets, std::int64_t rate_limit)
    : secrets_(secrets), rate_limit_(rate_limit) {
  update({.name = std::string(owner), .scope = store::Scope::owner, .secret = {sha256(owner_key)}});
}

void Keyring::update(const store::ApiKey& key) {
  Entry entry{key};
  for (const std::string& network : key.networks) {
    entry.networks.push_back(net::IpNetwork::parse(network));
  }
  if (key.is_signing)
    entry.signing_key = secrets_.open(key.secret.value, to_string(key.id)).value();

  const std::scoped_lock lock(mutex_);
  Entry& held = key.is_signing ? signers_.emplace(key.name, entry).first->second
                               : bearers_.emplace(key.secret.value, entry).first->second;
  if (key.revoked_at) held.key.revoked_at = key.revoked_at;
}

Keyring::ClaimedKey Keyring::claimed_key(const net::Request& head, Time now) {
  const std::optional<Session> session = session_of(head, now);
  const std::scoped_lock lock(mutex_);
  const Entry& entry = find(head, session);
  entry.check_peer(head.peer);
  return {entry.key.scope, entry.key.is_signing};
}

Caller Keyring::admit(const net::Request& request, Time now) {
  const std::optional<Session> session = session_of(request, now);
  const std::scoped_lock lock(mutex_);
  Entry& entry = find(request, session);

  Caller caller{entry.key.name, entry.key.scope};
  caller.key_hash = entry.key.secret.value;
  caller.session = session;
  if (entry.key.is_signing) check_signature(request, entry.signing_key, caller, now);
  entry.check_peer(request.peer);
  const std::int64_t limit = entry.key.rate_limit.value_or(rate_limit_);
  if (!entry.rate.admit(std::chrono::steady_clock::now(), limit))
    throw Refusal(Refusal::Kind::too_fast, "rate_limited", "this key may send {} requests a second",
                  limit);
  return caller;
}

void Keyring::Entry::check_peer(const std::string& peer) const {
  if (networks.empty()) return;
  const auto address = net::parse_ip(peer);
  const auto has_peer = [&](const net::IpNetwork& one) { return one.contains(*address); };
  if (!address || std::ranges::none_of(networks, has_peer))
    throw Refusal(Refusal::Kind::forbidden, "forbidden", "this key may not be used from {}", peer);
}

std::optional<Session> Keyring::session_of(const net::Request& head, Time now) const {
  if (bearer_key(head) || !header_of(head, "server-name").empty()) return std::nullopt;
  std::optional<Session> session = Session::of(head, secrets_, now);
  if (session && head.method != "GET" &&
      !equal_secrets(header_of(head, "X-CSRF-Token"), session->token))
    throw Refusal(Refusal::Kind::forbidden, "forbidden",
                  "a change through a session needs its X-CSRF-Token");
  return session;
}

Keyring::Entry& Keyring::find(const net::Request& head, const std::optional<Session>& session) {
  const std::optional<std::string_view> key = bearer_key(head);
  auto& entries = key || session ? bearers_ : signers_;
  std::string name(header_of(head, "server-name"));
  if (key || session) name = key ? sha256(*key) : session->key_hash;
  const auto found = entries.find(name);
  if (found == entries.end() || found->second.key.revoked_at) throw unauthorized();
  return found->second;
}

}  // namespace depositd::api
