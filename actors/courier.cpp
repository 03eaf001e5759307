#include "actors/courier.hpp"

#include <algorithm>
#include <format>

#include "core/url_tokens.hpp"
#include "events/ledger_reply.hpp"
#include "events/order.hpp"
#include "workflows/secrets.hpp"

namespace depositd {

constexpr std::size_t kept_reply_bytes = 500;

Courier::Courier(const store::Endpoint& endpoint, const Services& services)
    : Courier(endpoint, open_url(endpoint, services.secrets), services) {}

Courier::Courier(const store::Endpoint& endpoint, const std::string& url, const Services& services)
    : endpoint_(endpoint),
      url_(net::Url::parse(url)),
      url_tokens_(find_url_tokens(url)),
      signer_(signing_secrets(endpoint, services.secrets, services.now())),
      timeout_(services.config.webhooks.timeout),
      schedule_(services.config.webhooks.retry_after),
      guard_(services.config.webhooks.guard) {
  if (!endpoint.retry_after) return;
  schedule_.clear();
  for (const std::string& wait : *endpoint.retry_after) {
    schedule_.push_back(parse_duration(wait).value());
  }
}

net::Call Courier::call_for(store::Parcel& parcel, Time now) {
  std::string body =
      endpoint_.reads_reply ? parcel.event.body : std::exchange(parcel.event.body, {});
  if (endpoint_.redact_metadata) body = without_metadata(std::move(body));
  net::Headers headers =
      signer_.headers(to_string(parcel.event.id),
                      to_string(DeliveryId{endpoint_.number, parcel.number}), body, now);
  parcel.state.last_attempt_at = now;
  return {.origin = url_.origin,
          .request = {"POST", url_.target(), std::move(headers), std::move(body)},
          .timeout = timeout_,
          .max_reply_bytes = std::size_t{64} * 1024,
          .status_only = !endpoint_.reads_reply,
          .guard = guard_};
}

Verdict Courier::conclude(store::Parcel& parcel, const net::Outcome& outcome, Time now,
                          double chance) const {
  // The clock may have jumped during the attempt. The retry is timed by the clock that dated the
  // attempt, so that the store can tell whether that clock was ahead.
  const Time began_at = parcel.state.last_attempt_at.value_or(now);
  const Time ended_at = std::clamp(now, began_at, began_at + timeout_);

  Attempt attempt;
  LedgerReply reply;
  std::string error = outcome.error_or("");
  if (outcome) {
    attempt = {outcome->status, net::retry_after(*outcome, now), endpoint_.reads_reply};
    error = std::format("HTTP {}", outcome->status);
  }
  if (attempt.needs_code) {
    reply =
        read_ledger_reply(outcome->body, endpoint_.reference_path.value_or("data.pay_order_no"));
    reply.message = hide_tokens(std::move(reply.message), url_tokens_);
    attempt.code = reply.code;
    error +=
        reply.code ? std::format(", code {}: {}", *reply.code, reply.message) : ", with no code";
  }

  store::DeliveryState& state = parcel.state;
  const Verdict verdict = judge(attempt, state.retries, schedule_, ended_at, chance);
  state.status = verdict.status;
  ++state.attempts;
  state.retries = verdict.retries;
  state.response_status = attempt.http_status;
  if (outcome && !outcome->body.empty())
    state.reply = {hide_tokens(outcome->body, url_tokens_).substr(0, kept_reply_bytes)};
  state.duration_ms = static_cast<int>((ended_at - began_at).count());
  state.next_attempt_at = verdict.next_attempt_at;
  if (verdict.status == DeliveryStatus::succeeded) {
    parcel.reference = reply.reference;
    parcel.latency = now - parcel.created_at;
  } else {
    state.error = error;
  }
  if (verdict.is_rejected)
    parcel.rejection = {{endpoint_.number, parcel.number}, reply.code.value(), reply.message};
  return verdict;
}

}  // namespace depositd
