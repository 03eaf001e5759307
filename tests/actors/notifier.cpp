#include "codec/text.hpp"
#include "store/webhooks/deliveries.hpp"
#include "tests/support/world.hpp"
#include "workflows/webhooks/deliveries.hpp"
#include "workflows/webhooks/endpoints.hpp"
#include "workflows/webhooks/secrets.hpp"

namespace depositd::test {

namespace {

World::Receiver answering(const int& status) {
  return [&status](const net::Request&) { return net::Response{status}; };
}

/// A world in which each payment makes one credit event.
struct Notifying : World {
  void credit(int count = 1) {
    for (int i = 0; i < count; ++i) {
      pay(user, std::to_string(++paid));
    }
    finalize();
  }

  store::Endpoint subscribe(Receiver receiver) {
    return add_endpoint(std::move(receiver), {"credits"});
  }

  store::Page<store::DeliveryRecord> deliveries(DeliveryStatus status) {
    return store().transact(
        [&](auto& transaction) { return store::list_deliveries(transaction, {status}, {}); });
  }

  void save(const store::Endpoint& endpoint) {
    store().transact([&](auto& transaction) { store::save_endpoint(transaction, endpoint); });
    endpoints_changed();
  }

  void remove(const store::Endpoint& endpoint) {
    store().transact([&](auto& transaction) { remove_endpoint(transaction, endpoint, now()); });
    endpoints_changed();
  }

  void change(const store::Endpoint& endpoint) {
    store().transact([&](auto& transaction) { change_endpoint(transaction, endpoint, now()); });
    endpoints_changed();
  }

  std::int64_t replay_unreceived(const store::Endpoint& endpoint) {
    endpoints_changed();
    return store().transact([&](auto& transaction) {
      return replay_unreceived_credits(transaction, config().webhooks, endpoint, now());
    });
  }

  /// An endpoint with one credit that is `pending`, `failed` or a `dead_letter`.
  store::Endpoint with_waiting_credit(DeliveryStatus status) {
    store::Endpoint endpoint = subscribe([](const net::Request&) { return net::Response{503}; });
    if (status == DeliveryStatus::pending) endpoint.disabled_at = now();
    save(endpoint);
    credit();
    if (status == DeliveryStatus::dead_letter) run(15s);
    REQUIRE(deliveries(status).total == 1);
    return endpoint;
  }

  Address user = address_of("7");
  int paid = 0;
  int status_code = 200;
};

}  // namespace

TEST_CASE_METHOD(Notifying, "each endpoint gets the events that it asks for, once") {
  const store::Endpoint all = add_endpoint(answering(status_code));
  const store::Endpoint some = subscribe(answering(status_code));
  credit(2);
  stop();
  start();
  run(10s);
  CHECK(webhooks(all).size() == 6);
  CHECK(webhooks(some).size() == 2);
  CHECK(deliveries(DeliveryStatus::succeeded).total == 8);
}

TEST_CASE_METHOD(Notifying,
                 "a failing delivery is retried unchanged across a restart, becomes a dead letter, "
                 "and can be replayed") {
  status_code = 500;
  const store::Endpoint endpoint = subscribe(answering(status_code));
  credit();
  run(2s);
  stop();
  start();
  run(20s);
  const auto& tries = webhooks(endpoint);
  REQUIRE(tries.size() == 3);
  CHECK(tries[0].request.body == tries[2].request.body);
  CHECK(std::chrono::abs(tries[1].time - tries[0].time - 1s) < 150ms);
  CHECK(std::chrono::abs(tries[2].time - tries[1].time - 10s) < 1100ms);
  CHECK(events("webhook.delivery.failed").size() == 1);

  const store::DeliveryRecord dead = deliveries(DeliveryStatus::dead_letter).items.at(0);
  CHECK(dead.state.error == "HTTP 500");
  status_code = 200;
  store().transact(
      [&](auto& transaction) { store::replay_deliveries(transaction, {dead.id}, now()); });
  run(6s);
  CHECK(deliveries(DeliveryStatus::succeeded).items.at(0).state.attempts == 4);
}

TEST_CASE_METHOD(Notifying, "Retry-After is obeyed") {
  const store::Endpoint endpoint =
      subscribe([](const net::Request&) { return net::Response{429, {{"Retry-After", "7"}}}; });
  credit();
  run(8s);
  REQUIRE(webhooks(endpoint).size() == 2);
  CHECK(webhooks(endpoint)[1].time - webhooks(endpoint)[0].time >= 7s);
}

TEST_CASE_METHOD(Notifying, "410 disables an endpoint, which keeps its backlog") {
  status_code = 410;
  store::Endpoint endpoint = subscribe(answering(status_code));
  credit(300);
  credit();
  run(20s);
  CHECK(webhooks(endpoint).size() <= 128);
  CHECK(deliveries(DeliveryStatus::pending).total + deliveries(DeliveryStatus::failed).total ==
        301);

  status_code = 200;
  save(endpoint);
  run(1s);
  CHECK(deliveries(DeliveryStatus::succeeded).total == 301);
}

TEST_CASE_METHOD(
    Notifying,
    "a slow event or endpoint does not delay the others, and its delivery survives a crash") {
  bool is_slow = true;
  const store::Endpoint dead = subscribe([](const net::Request&) { return std::nullopt; });
  const store::Endpoint picky = subscribe([&](const net::Request& request) {
    return is_slow && contains_any(request.body, {R"("amount":"1")"})
               ? std::nullopt
               : std::optional(net::Response());
  });
  credit();
  credit(300);
  CHECK(deliveries(DeliveryStatus::succeeded).total == 300);
  CHECK(webhooks(dead).size() == 128);

  is_slow = false;
  stop();
  start();
  run();
  CHECK(deliveries(DeliveryStatus::succeeded).total == 301);
  CHECK(webhooks(picky).size() == 302);
}

TEST_CASE_METHOD(Notifying, "the credits that wait for a deleted endpoint go to its replacement") {
  using enum DeliveryStatus;
  const store::Endpoint monitor = add_endpoint(answering(status_code), {"alert.raised"});
  const store::Endpoint broken = with_waiting_credit(GENERATE(pending, failed, dead_letter));
  const store::Endpoint replacement = subscribe(answering(status_code));
  run();
  remove(broken);
  run(11s);
  CHECK(webhooks(replacement).size() == 1);
  CHECK(alerts().empty());
  for (const Sent& sent : webhooks(monitor)) {
    CHECK_THAT(sent.request.body, Contains("alert.raised"));
  }
}

TEST_CASE_METHOD(
    Notifying,
    "a credit that no endpoint can receive keeps an alert open until the credit is delivered") {
  using enum DeliveryStatus;
  const std::string cause = GENERATE("no endpoint", "disabled", "deleted", "deleted when dead");
  if (cause == "no endpoint") credit();
  if (cause == "disabled") with_waiting_credit(pending);
  if (cause == "deleted") remove(with_waiting_credit(failed));
  if (cause == "deleted when dead") remove(with_waiting_credit(dead_letter));
  run(11s);
  CHECK(alerts() == Texts{"credit_unreceived"});

  const store::Endpoint later = subscribe(answering(status_code));
  credit();
  run(11s);
  CHECK(alerts() == Texts{"credit_unreceived"});

  status_code = 500;
  CHECK(replay_unreceived(later) == 1);
  CHECK(replay_unreceived(later) == 0);
  run(25s);
  CHECK(alerts() == Texts{"credit_unreceived", "dead_letters"});

  status_code = 200;
  CHECK(replay_unreceived(later) == 1);
  run(16s);
  CHECK(alerts().empty());
}

TEST_CASE_METHOD(Notifying,
                 "an older endpoint's acceptance does not hide a deleted ledger's credit") {
  const store::Endpoint analytics = add_endpoint(answering(status_code));
  remove(with_waiting_credit(DeliveryStatus::failed));
  run(11s);
  CHECK(alerts() == Texts{"credit_unreceived"});
  CHECK(replay_unreceived(add_endpoint(answering(status_code), {"alert.raised"})) == 0);

  // The operator names the ledger, which is a new endpoint or the one that has the credit already.
  const bool is_new = GENERATE(true, false);
  CHECK(replay_unreceived(is_new ? subscribe(answering(status_code)) : analytics) ==
        (is_new ? 1 : 0));
  run(16s);
  CHECK(alerts().empty());
}

TEST_CASE_METHOD(Notifying,
                 "a credit that an earlier ledger accepted is not sent to its replacement") {
  const store::Endpoint first = subscribe(answering(status_code));
  const store::Endpoint stale = with_waiting_credit(DeliveryStatus::failed);
  const store::Endpoint second = subscribe(answering(status_code));
  run();
  remove(first);
  remove(stale);
  run(11s);
  CHECK(webhooks(second).empty());
  CHECK(alerts() == Texts{"credit_unreceived"});
}

TEST_CASE_METHOD(Notifying,
                 "staff can send a rejected credit again after its endpoint was replaced") {
  store::Endpoint ledger =
      subscribe([](const net::Request&) { return net::Response{200, {}, R"({"code":1004})"}; });
  ledger.reads_reply = true;
  save(ledger);
  credit();
  const store::Endpoint replacement = subscribe(answering(status_code));
  run();
  remove(ledger);
  resolve(exceptions().at(0), {.action = Action::notify});
  run(11s);
  CHECK(webhooks(replacement).size() == 1);
  CHECK(alerts().empty());
}

TEST_CASE_METHOD(Notifying, "an endpoint gets the credits from before its filter was narrowed") {
  store::Endpoint endpoint = subscribe(answering(status_code));
  endpoint.disabled_at = now();
  change(endpoint);
  credit(2);
  endpoint.disabled_at.reset();
  endpoint.enabled_events = {"sweep.failed"};
  change(endpoint);
  run(11s);
  CHECK(webhooks(endpoint).size() == 2);
  CHECK(alerts().empty());
}

TEST_CASE_METHOD(Notifying,
                 "a credit that a ledger has rejected goes to a replacement endpoint only if staff "
                 "sent it again") {
  store::Endpoint ledger =
      subscribe([](const net::Request&) { return net::Response{200, {}, R"({"code":1004})"}; });
  ledger.reads_reply = true;
  save(ledger);
  credit();
  REQUIRE(exception_kinds() == Texts{"rejected_by_merchant"});
  const bool is_sent_again = GENERATE(false, true);
  if (is_sent_again) {
    ledger.disabled_at = now();
    save(ledger);
    resolve(exceptions()[0], {.action = Action::notify});
  }
  const store::Endpoint replacement = subscribe(answering(status_code));
  run();
  remove(ledger);
  run(11s);
  CHECK(webhooks(replacement).size() == (is_sent_again ? 1U : 0U));
  CHECK(alerts().empty());
}

TEST_CASE("after a rotation, both the old and the new secret sign for 24 hours") {
  const SecretBox box(std::string(32, 'k'));
  store::Endpoint endpoint;
  const std::string first = renew_secret(endpoint, box, Time());
  const std::string second = renew_secret(endpoint, box, Time());
  CHECK(signing_secrets(endpoint, box, Time(24h - 1s)) == Texts{second, first});
  CHECK(signing_secrets(endpoint, box, Time(24h)) == Texts{second});
  CHECK_THAT(endpoint.secret.value, !Contains(second));
}

TEST_CASE_METHOD(Notifying, "a notifier that has been replaced can store nothing") {
  const store::Endpoint endpoint = subscribe(answering(status_code));
  run();
  const auto exchange = [&](std::int64_t epoch) {
    return store().transact([&](auto& transaction) {
      return sync_deliveries(transaction, config(), {endpoint.id, epoch}, now());
    });
  };
  CHECK(exchange(1).has_value());
  stop();
  start();
  run();
  CHECK_THROWS_WITH(exchange(1), Contains("taken over"));
}

}  // namespace depositd::test
