#include "workflows/orders/orders.hpp"

#include <format>
#include <ranges>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "codec/hash.hpp"
#include "core/refusal.hpp"
#include "events/order.hpp"
#include "store/orders/allocations.hpp"
#include "store/orders/orders.hpp"
#include "store/scan/chains.hpp"
#include "workflows/orders/allocation.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

constexpr Duration max_order_lifetime = 30 * 24h;
/// Block times can be behind our clock.
constexpr Duration clock_allowance = 60s;

store::Bytes request_hash(const OrderRequest& request) {
  const Order& order = request.order;
  std::string text = std::format("{} {} {}", order.requested_amount, format_time(order.expires_at),
                                 request.may_add_tail);
  for (const auto& [chain, asset] : request.accepted) {
    text += std::format(" {}/{}", chain->network.key(), to_hex(asset->contract.bytes()));
  }
  // Release 0.1.0 hashed the numbers as doubles, and a repeat of its requests must still match.
  const std::optional<std::string> metadata = order.metadata.transform(
      [](const std::string& json) { return boost::json::serialize(boost::json::parse(json)); });
  for (const auto& part :
       {order.user_id, metadata, order.checkout.title, order.checkout.description,
        order.checkout.success_url, order.checkout.cancel_url}) {
    text += '\n' + part.value_or("");
  }
  if (const auto& [under, over, takes_parts] = request.terms;
      order.currency || request.terms.is_set())
    text += std::format("\n{} {} {} {}", order.currency.value_or(""),
                        under.transform(&Margin::to_string).value_or(""),
                        over.transform(&Margin::to_string).value_or(""),
                        takes_parts ? int{*takes_parts} : -1);
  return {sha256(text)};
}

void check_request(const OrderRequest& request, Time now) {
  const Order& order = request.order;
  if (order.expires_at <= now || order.expires_at > now + max_order_lifetime) {
    throw InputError("expires_at: must be in the future, and within 30 days");
  }
}

/// `amount` is the quote's amount with its tail.
Instruction instruction_for(store::Transaction& transaction, const Order& order,
                            const PaymentTerms& terms, const AssetQuote& quote,
                            const std::string& amount, const Placement& placement, Time now) {
  const ChainConfig* const chain = quote.chain;
  const Asset* const asset = quote.asset;
  const store::AddressRecord& record = placement.addresses.at(chain);
  const bool is_fresh = record.mode == AddressMode::single && !record.allocated_at;
  Instruction instruction{.network = chain->network.key(),
                          .asset = asset->symbol,
                          .contract = asset->contract,
                          .address = record.address,
                          .amount = Amount::parse(amount, asset->decimals),
                          .decimals = asset->decimals,
                          .is_exclusive = record.mode == AddressMode::single,
                          .rate = quote.rate,
                          .chain = chain->name,
                          .family = record.family};
  instruction.range = accepted_range(instruction.amount, Decimal::parse(order.amount),
                                     instruction.is_exclusive ? terms : PaymentTerms(), *asset);
  instruction.takes_parts = instruction.is_exclusive && terms.takes_parts.value_or(false);
  if (is_fresh) return instruction;
  if (chain->family().traits().has_mempool) {
    instruction.after_block = store::load_status(transaction, instruction.network).position.head;
  } else {
    instruction.not_before = now - clock_allowance;
  }
  return instruction;
}

Order repeated_order(store::Transaction& transaction, const OrderRequest& request,
                     const store::EarlierOrder& earlier) {
  if (earlier.request.value == request_hash(request).value)
    return store::find_order(transaction, earlier.id).value();
  throw Refusal(Refusal::Kind::conflict, "merchant_order_id_taken",
                "{} has this merchant_order_id, and was made with other fields",
                to_string(earlier.id));
}

Order new_order(store::Transaction& transaction, const Config& config, const OrderRequest& request,
                const std::vector<AssetQuote>& quotes, const Placement& placement, Time now) {
  Order order = request.order;
  order.id = OrderId(random_bytes(OrderId::capacity));
  order.checkout_secret = to_hex(random_bytes(16));
  order.amount = order.currency ? order.requested_amount : placement.amounts.at(0);
  const PaymentTerms terms = request.terms.or_else(config.orders.terms)
                                 .or_else(order.currency ? fiat_terms : PaymentTerms());
  for (const auto& [quote, amount] : std::views::zip(quotes, placement.amounts)) {
    order.instructions.push_back(
        instruction_for(transaction, order, terms, quote, amount, placement, now));
  }
  order.enter(OrderStatus::created, now);
  return order;
}

void announce_orders(store::Transaction& transaction, const Config& config,
                     const std::vector<Order>& orders,
                     const std::set<const ChainConfig*>& used_pools, Time now) {
  UnitOfWork unit_of_work(transaction, config, now);
  for (const Order& order : orders) {
    unit_of_work.add(order_event(order, {}, now));
  }
  for (const ChainConfig* chain : used_pools) {
    if (auto warning = pool_warning(transaction, config, *chain, now))
      unit_of_work.add(std::move(*warning));
  }
  unit_of_work.save();
}

}  // namespace

std::vector<Order> create_orders(store::Transaction& transaction, const Config& config,
                                 const std::vector<OrderRequest>& requests, Time now) {
  std::vector<std::string> names;
  std::vector<AddressBook::User> users;
  for (const OrderRequest& request : requests) {
    names.push_back(request.order.merchant_order_id);
    for (const AcceptedAsset& accepted : request.accepted) {
      if (request.order.user_id) users.emplace_back(accepted.chain, *request.order.user_id);
    }
  }
  transaction.lock(store::Lock::addresses);
  const std::map<std::string, store::EarlierOrder> earlier =
      store::find_merchant_orders(transaction, names);
  AddressBook book(transaction, config, now, requests.size());
  book.look_up(users);

  std::vector<Order> all;
  std::vector<Order> made;
  std::vector<store::Bytes> hashes;
  ReservedAmounts unsaved;
  std::set<const ChainConfig*> pools;
  std::vector<Address> reused;
  for (const OrderRequest& request : requests) {
    if (const auto same = earlier.find(request.order.merchant_order_id); same != earlier.end()) {
      all.push_back(repeated_order(transaction, request, same->second));
      continue;
    }
    check_request(request, now);
    const std::vector<AssetQuote> quotes = quote_order(config, request, now);
    const Placement placement = place_order(transaction, request, quotes, book, unsaved, now);
    all.push_back(
        made.emplace_back(new_order(transaction, config, request, quotes, placement, now)));
    hashes.push_back(request_hash(request));
    for (const auto& [chain, record] : placement.addresses) {
      if (record.mode == AddressMode::single && !record.is_derived()) pools.insert(chain);
      if (record.mode != AddressMode::single || !record.is_derived())
        reused.push_back(record.address);
    }
  }
  if (made.empty()) return all;

  book.save();
  store::insert_orders(transaction, made, hashes);
  store::allocate(transaction, made, reused, now);
  announce_orders(transaction, config, made, pools, now);
  return all;
}

Order cancel_order(store::Transaction& transaction, const Config& config, const OrderId& id,
                   Time now) {
  UnitOfWork unit_of_work(transaction, config, now);
  unit_of_work.lock_orders({id});
  if (unit_of_work.orders().empty()) throw not_found("order");
  Order& order = unit_of_work.orders().at(id);
  if (order.status() == OrderStatus::canceled) return order;
  if (!order.is_unpaid()) {
    throw Refusal(Refusal::Kind::conflict, "order_not_cancelable", "the order is {}",
                  to_string(order.status()));
  }
  unit_of_work.set_order_status(order, OrderStatus::canceled);
  unit_of_work.save();
  return order;
}

std::size_t expire_orders(store::Transaction& transaction, const Config& config, Time now) {
  constexpr std::size_t batch_size = 1000;
  UnitOfWork unit_of_work(transaction, config, now);
  unit_of_work.lock_orders(store::find_overdue(transaction, batch_size));
  for (auto& [id, order] : unit_of_work.orders()) {
    // The order may have changed before we took the lock.
    if (order.is_unpaid()) unit_of_work.set_order_status(order, OrderStatus::expired);
  }
  return unit_of_work.save();
}

}  // namespace depositd
