#include <algorithm>
#include <functional>
#include <ranges>

#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "sandbox/api_client.hpp"
#include "sandbox/simulated.hpp"
#include "store/deposits/deposits.hpp"
#include "store/exceptions/exceptions.hpp"
#include "store/operations/alerts.hpp"
#include "store/operations/leases.hpp"
#include "store/orders/orders.hpp"
#include "store/scan/rescans.hpp"
#include "tests/support/world.hpp"
#include "workflows/addresses/addresses.hpp"
#include "workflows/exceptions/exceptions.hpp"
#include "workflows/exceptions/resolutions.hpp"
#include "workflows/reconciliation/reconciliation.hpp"

namespace depositd::test {

// The actions and queries that tests use on a World. The code that runs a World is in world.cpp.

Address World::address_of(const std::string& user) {
  const auto record = store().transact([&](auto& transaction) {
    return addresses_for_users(transaction, config(), {{&config().chains.at(0), user}}, now())
        .at(0);
  });

  return record.address;
}

Address World::sample(int number) const {
  return sandbox::sample_address(config().chains[0].network, number);
}

sandbox::Payment World::payment(const Address& to, std::string_view amount,
                                std::string_view asset) const {
  const ChainConfig& settings = config().chains[0];
  const Asset& paid = asset.empty() ? settings.network.assets[0] : settings.asset(asset);
  return {.to = to,
          .amount = units(amount, paid.decimals),
          .contract = paid.contract,
          .sent_at = now()};
}

sandbox::Payment World::pay(const Address& to, std::string_view amount, std::string_view asset) {
  return chain().pay(payment(to, amount, asset));
}

void World::mine(BlockCount count) {
  chain().mine(count);
  run();
}

void World::finalize() {
  chain().mine();
  chain().finalize();
  run();
}

OrderRequest World::order_request(const std::string& amount, Duration life) {
  const ChainConfig& settings = config().chains[0];
  return {Order{.merchant_order_id = to_hex(random_bytes(8)),
                .requested_amount = amount,
                .expires_at = chain().at(chain().head())->time + life},
          {{&settings, &settings.network.assets.at(0)}}};
}

Order World::place(const OrderRequest& request) {
  Order order = store().transact([&](auto& transaction) {
    return create_orders(transaction, config(), {request}, now()).at(0);
  });

  run(2ms);
  return order;
}

void World::cancel(const Order& order) {
  store().transact(
      [&](auto& transaction) { cancel_order(transaction, config(), order.id, now()); });
}

Order World::reloaded(const Order& order) {
  return store().transact(
      [&](auto& transaction) { return store::find_order(transaction, order.id).value(); });
}

void World::import_pool(AddressMode mode, const std::vector<Address>& addresses) {
  const ChainConfig* settings = &config().chains.at(0);
  std::vector<ImportRow> rows;
  rows.reserve(addresses.size());
  for (const Address& one : addresses) {
    rows.push_back({.chain = settings, .address = one, .mode = mode});
    if (mode == AddressMode::permanent) rows.back().user_id = to_hex(one.bytes());
  }
  store().transact([&](auto& transaction) {
    import_addresses(transaction, config(), rows, {{settings, chain().head()}}, now());
  });
}

std::vector<Exception> World::exceptions() {
  auto page = store().transact([](auto& transaction) {
    return store::list_exceptions(transaction, {.is_open = true}, {.limit = 1000});
  });
  return {page.items.rbegin(), page.items.rend()};
}

Texts World::exception_kinds() {
  Texts kinds;
  for (const Exception& exception : exceptions()) {
    kinds.emplace_back(to_string(exception.kind));
  }
  return kinds;
}

Exception World::resolve(const Exception& exception, const ExceptionStep& step) {
  return store().transact([&](auto& transaction) {
    return resolve_exception(transaction, config(), exception.id, step, now());
  });
}

Exception World::complain(const TxHash& tx_hash) {
  return store().transact([&](auto& transaction) {
    return report_transaction(transaction, config(), config().chains[0], tx_hash, {}, now());
  });
}

std::vector<Deposit> World::deposits() {
  const auto page = store().transact(
      [](auto& transaction) { return store::list_deposits(transaction, {}, {.limit = 1000}); });
  return {std::from_range,
          page.items | std::views::reverse | std::views::transform(&store::DepositRecord::deposit)};
}

Texts World::timeline() {
  Texts lines;
  for (const Json& event : events_after({})) {
    const bool has_amount = event.at("data").as_object().contains("amount");
    lines.push_back(sandbox::text_at(event, "/type") +
                    (has_amount ? " " + sandbox::text_at(event, "/data/amount") : ""));
  }
  return lines;
}

std::vector<Json> World::events(std::string_view type) {
  std::vector<Json> found;
  for (const Json& event : events_after({})) {
    if (sandbox::text_at(event, "/type") == type) found.push_back(event.at("data"));
  }
  return found;
}

Texts World::alerts() {
  Texts kinds;
  for (const Alert& alert :
       store()
           .transact([](auto& transaction) { return store::list_alerts(transaction, true, {}); })
           .items) {
    kinds.emplace_back(to_string(alert.kind));
  }
  std::ranges::sort(kinds);
  return kinds;
}

void World::rescan(BlockHeight first, BlockHeight last) {
  const store::Rescan job{RescanId(random_bytes(RescanId::capacity)),
                          config().chains[0].network.key(),
                          {},
                          first,
                          last,
                          first};
  store().transact([&](auto& transaction) { store::save_rescan(transaction, job); });
  announce(store::Topic::jobs(job.network));
}

Json World::reconcile(const std::function<void()>& meanwhile) {
  store::Report report = store().transact([&](auto& transaction) {
    return request_report(transaction, config().chains[0], {Time(), now() + 1h}, "test", now());
  });
  announce(store::Topic::jobs(report.network));
  for (int turns = 0; !report.result; ++turns) {
    if (turns == 300) FAIL("the report never ends; " << status().reason);
    run();
    meanwhile();
    report = store().transact(
        [&](auto& transaction) { return store::find_report(transaction, report.id).value(); });
  }
  Json result = parse_stored(*report.result);
  result.as_object().emplace("checked", report.checked);
  return result;
}

Texts World::credits() {
  Texts amounts;
  for (const Json& event : events_after({})) {
    if (event.at("data").as_object().contains("credit")) {
      amounts.push_back(sandbox::text_at(event, "/data/credit/amount"));
    }
  }
  std::ranges::sort(amounts);
  return amounts;
}

void World::endpoints_changed() {
  announce(store::Topic::endpoints);
}

std::size_t calls_with(const World& world, std::string_view phrase) {
  return std::ranges::count_if(world.provider_calls(), [&](const World::Sent& sent) {
    return contains_any(sent.request.target + sent.request.body, {phrase});
  });
}

}  // namespace depositd::test
