#include "actors/webhooks/webhook_sender.hpp"

#include <algorithm>
#include <format>

#include "core/webhooks/url_tokens.hpp"
#include "events/ledger_reply.hpp"
#include "events/order.hpp"
#include "workflows/webhooks/secrets.hpp"

namespace depositd {

constexpr std::size_t kept_reply_bytes = 500;

WebhookSender::WebhookSender(const store::Endpoint& endpoint, const Services& services)
    : WebhookSender(endpoint, open_url(endpoint, services.secrets), services) {}

WebhookSender::WebhookSender(const store::Endpoint& endpoint, const std::string& url,
                             const Services& services)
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

net::Call WebhookSender::call_for(store::WebhookRequest& webhook, Time now) {
  std::string body =
      endpoint_.reads_reply ? webhook.event.body : std::exchange(webhook.event.body, {});
  if (endpoint_.redact_metadata) body = without_metadata(std::move(body));
  net::Headers headers =
      signer_.headers(to_string(webhook.event.id),
                      to_string(DeliveryId{endpoint_.number, webhook.number}), body, now);
  webhook.state.last_attempt_at = now;
  return {.origin = url_.origin,
          .request = {"POST", url_.target(), std::move(headers), std::move(body)},
          .timeout = timeout_,
          .max_reply_bytes = std::size_t{64} * 1024,
          .status_only = !endpoint_.reads_reply,
          .guard = guard_};
}

AttemptResult WebhookSender::conclude(store::WebhookRequest& webhook, const net::Outcome& outcome,
                                      Time now, double chance) const {
  // The clock may have jumped during the attempt. The retry is scheduled from the time when the
  // attempt began, so that the store can tell whether the clock was ahead at that time.
  const Time began_at = webhook.state.last_attempt_at.value_or(now);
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

  store::DeliveryState& state = webhook.state;
  const AttemptResult result =
      evaluate_attempt(attempt, state.retries, schedule_, ended_at, chance);
  state.status = result.status;
  ++state.attempts;
  state.retries = result.retries;
  state.response_status = attempt.http_status;
  if (outcome && !outcome->body.empty())
    state.reply = {hide_tokens(outcome->body, url_tokens_).substr(0, kept_reply_bytes)};
  state.duration_ms = static_cast<int>((ended_at - began_at).count());
  state.next_attempt_at = result.next_attempt_at;
  if (result.status == DeliveryStatus::succeeded) {
    webhook.reference = reply.reference;
    webhook.latency = now - webhook.created_at;
  } else {
    state.error = error;
  }
  if (result.is_rejected)
    webhook.rejection = {{endpoint_.number, webhook.number}, reply.code.value(), reply.message};
  return result;
}

}  // namespace depositd
