#include "store/orders/orders.hpp"

#include <format>
#include <unordered_map>

#include "codec/text.hpp"
#include "core/transfer.hpp"
#include "store/deposits/deposits.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view order_columns = R"(
  id, merchant_order_id, amount, requested_amount, user_id, metadata, expires_at, checkout_secret,
  title, description, success_url, cancel_url, sequence, deposit_id, timeline, timeline_at, currency)";

Order read_order(Row& row) {
  Order order;
  CheckoutText& text = order.checkout;
  std::vector<std::string> statuses;
  std::vector<std::string> times;
  row.take_into(order.id, order.merchant_order_id, order.amount, order.requested_amount,
                order.user_id, order.metadata, order.expires_at, order.checkout_secret, text.title,
                text.description, text.success_url, text.cancel_url, order.sequence, order.deposit,
                statuses, times, order.currency);
  for (std::size_t i = 0; i < statuses.size(); ++i) {
    order.timeline.push_back(
        {parse_enum<OrderStatus>(statuses[i]), Time(Duration(std::stoll(times.at(i))))});
  }
  return order;
}

/// This function and `timeline_times` return PostgreSQL array literals.
std::string timeline_statuses(const Order& order) {
  std::string list;
  for (const OrderStep& step : order.timeline) {
    list += std::format("{}{}", list.empty() ? '{' : ',', to_string(step.status));
  }
  return list + '}';
}

std::string timeline_times(const Order& order) {
  std::string list;
  for (const OrderStep& step : order.timeline) {
    list += std::format("{}{}", list.empty() ? '{' : ',', step.at.time_since_epoch().count());
  }
  return list + '}';
}

void add_details(Transaction& transaction, std::vector<Order>& orders) {
  if (orders.empty()) return;
  std::unordered_map<OrderId, Order*> by_id;
  for (Order& order : orders) {
    by_id[order.id] = &order;
  }
  Rows rows = transaction.query(R"(
    SELECT order_id, network, asset, contract, address, amount, not_before, name, family, after_block,
           (SELECT tx_hash FROM pending_payments AS pending
            WHERE (pending.order_id, pending.network) = (instructions.order_id, instructions.network)
              AND gone_at IS NULL LIMIT 1),
      decimals, is_exclusive, least_amount, most_amount, takes_parts, rate, rate_sources, rate_at
    FROM instructions JOIN chains USING (network)
    WHERE order_id = ANY ($1::bytea[]) ORDER BY position)",
                                column(orders, &Order::id));
  for (Row& row : rows) {
    Instruction& one = by_id.at(row.take<OrderId>())->instructions.emplace_back();
    row.take_into(one.network, one.asset, one.contract, one.address, one.amount, one.not_before,
                  one.chain, one.family, one.after_block, one.pending_tx, one.decimals,
                  one.is_exclusive, one.range.least, one.range.most, one.takes_parts);
    if (const auto rate = row.take<std::optional<std::string>>())
      one.rate = {Decimal::parse(*rate), row.take<std::vector<std::string>>(), row.take<Time>()};
  }

  std::vector<OrderId> payable;
  for (const Order& order : orders) {
    if (order.deposit || std::ranges::any_of(order.instructions, &Instruction::takes_parts))
      payable.push_back(order.id);
  }
  for (OrderPayment& payment : load_order_deposits(transaction, payable)) {
    if (payment.attribution.counts_for_order() || payment.credited_with)
      by_id.at(payment.attribution.order.value())->payments.push_back(std::move(payment));
  }
}

std::vector<Order> select_orders(Transaction& transaction, const std::vector<OrderId>& ids,
                                 std::string_view locking) {
  if (ids.empty()) return {};
  const std::string sql = std::format(
      "SELECT {} FROM orders WHERE id = ANY ($1::bytea[]) ORDER BY id {}", order_columns, locking);
  std::vector<Order> orders = read_rows(transaction.query(sql, column(ids)), read_order);
  add_details(transaction, orders);
  return orders;
}

}  // namespace

void insert_orders(Transaction& transaction, const std::vector<Order>& orders,
                   const std::vector<Bytes>& requests) {
  static const std::string sql = std::format(R"(
    INSERT INTO orders ({}, status, request)
    SELECT unnest($1::bytea[]), unnest($2::text[]), unnest($3::text[])::numeric, unnest($4::text[])::numeric,
           unnest($5::text[]), unnest($6::text[]), unnest($7::text[])::timestamptz, unnest($8::text[]),
           unnest($9::text[]), unnest($10::text[]), unnest($11::text[]), unnest($12::text[]),
           unnest($13::text[])::bigint, NULL, unnest($14::text[])::text[], unnest($15::text[])::bigint[], unnest($16::text[]),
      unnest($17::text[]), unnest($18::bytea[]))",
                                             order_columns);
  const auto own = [&](auto field) { return column(orders, field); };
  const auto text = [&](auto field) {
    return own([&](const Order& order) { return order.checkout.*field; });
  };
  transaction.query(sql, own(&Order::id), own(&Order::merchant_order_id), own(&Order::amount),
                    own(&Order::requested_amount), own(&Order::user_id), own(&Order::metadata),
                    own(&Order::expires_at), own(&Order::checkout_secret),
                    text(&CheckoutText::title), text(&CheckoutText::description),
                    text(&CheckoutText::success_url), text(&CheckoutText::cancel_url),
                    own(&Order::sequence), own(timeline_statuses), own(timeline_times),
                    own(&Order::currency), own(&Order::status), column(requests));

  std::vector<OrderId> owners;
  std::vector<std::size_t> positions;
  std::vector<Instruction> instructions;
  for (const Order& order : orders) {
    for (std::size_t i = 0; i < order.instructions.size(); ++i) {
      owners.push_back(order.id);
      positions.push_back(i);
    }
    instructions.append_range(order.instructions);
  }
  const auto each = [&](auto field) { return column(instructions, field); };
  const auto of_rate = [&](auto field) {
    return each([&](const Instruction& one) { return one.rate.transform(field); });
  };
  transaction.query(
      R"(
    INSERT INTO instructions (order_id, position, network, asset, contract, address, amount, not_before, after_block,
       decimals, is_exclusive, least_amount, most_amount, takes_parts, rate, rate_at, rate_sources)
    SELECT unnest($1::bytea[]), unnest($2::text[]::integer[]), unnest($3::text[]), unnest($4::text[]),
      unnest($5::bytea[]), unnest($6::bytea[]), unnest($7::text[]::numeric[]),
      unnest($8::text[]::timestamptz[]), unnest($9::text[]::bigint[]), unnest($10::text[]::integer[]),
      unnest($11::text[]::boolean[]), unnest($12::text[]::numeric[]), unnest($13::text[]::numeric[]),
      unnest($14::text[]::boolean[]), unnest($15::text[]), unnest($16::text[]::timestamptz[]),
      string_to_array(unnest($17::text[]), ','))",
      column(owners), column(positions), each(&Instruction::network), each(&Instruction::asset),
      each(&Instruction::contract), each(&Instruction::address), each(&Instruction::amount),
      each(&Instruction::not_before), each(&Instruction::after_block), each(&Instruction::decimals),
      each(&Instruction::is_exclusive),
      each([](const Instruction& one) { return one.range.least; }),
      each([](const Instruction& one) { return one.range.most; }), each(&Instruction::takes_parts),
      of_rate([](const Rate& rate) { return rate.value.to_string(); }),
      of_rate([](const Rate& rate) { return rate.at; }),
      of_rate([](const Rate& rate) { return join(rate.sources, ","); }));
}

void update_orders(Transaction& transaction, const std::vector<Order>& orders) {
  if (orders.empty()) return;
  transaction.query(R"(
    UPDATE orders SET status = new.status, sequence = new.sequence, deposit_id = new.deposit_id,
                      timeline = new.timeline::text[], timeline_at = new.timeline_at::bigint[]
    FROM unnest($1::bytea[], $2::text[], $3::text[]::bigint[], $4::bytea[], $5::text[], $6::text[])
      AS new (id, status, sequence, deposit_id, timeline, timeline_at)
    WHERE orders.id = new.id)",
                    column(orders, &Order::id), column(orders, &Order::status),
                    column(orders, &Order::sequence), column(orders, &Order::deposit),
                    column(orders, timeline_statuses), column(orders, timeline_times));
}

std::vector<Order> lock_orders(Transaction& transaction, const std::vector<OrderId>& ids) {
  return select_orders(transaction, ids, "FOR UPDATE");
}

std::optional<Order> find_order(Transaction& transaction, const OrderId& id) {
  std::vector<Order> orders = select_orders(transaction, {id}, "");
  if (orders.empty()) return std::nullopt;
  return std::move(orders.front());
}

std::vector<Order> find_orders(Transaction& transaction, const std::vector<OrderId>& ids) {
  return select_orders(transaction, ids, "");
}

std::map<std::string, EarlierOrder> find_merchant_orders(Transaction& transaction,
                                                         const std::vector<std::string>& names) {
  std::map<std::string, EarlierOrder> found;
  for (Row& row : transaction.query("SELECT merchant_order_id, id, request FROM orders WHERE "
                                    "merchant_order_id = ANY ($1::text[])",
                                    column(names))) {
    EarlierOrder& order = found[row.take<std::string>()];
    row.take_into(order.id, order.request);
  }
  return found;
}

Page<Order> list_orders(Transaction& transaction, const OrderFilter& filter, const Paging& paging) {
  Listing listing("orders", {"seq"});
  listing.where("status = ?", filter.status);
  listing.where("merchant_order_id = ?", filter.merchant_order_id);
  listing.where("user_id = ?", filter.user_id);
  listing.seek<OrderPrefix>(transaction, "orders", paging);
  Page<Order> page = listing.page(transaction, order_columns, paging, read_order);
  add_details(transaction, page.items);
  return page;
}

bool may_have_overdue(Transaction& transaction, std::string_view network) {
  const Rows rows = transaction.query(R"(
    SELECT true FROM orders
    WHERE status IN ('created', 'reverted')
      AND expires_at < (SELECT final_time FROM chains WHERE network = $1)
      AND EXISTS (SELECT FROM instructions WHERE order_id = orders.id AND network = $1)
    ORDER BY expires_at LIMIT 1)",
                                      network);
  return !rows.empty();
}

namespace {

/// A FROM list and the start of its WHERE clause, for a subquery within a query of `orders`. The
/// subquery selects the order's instructions whose payment may be in a gap, with their accounts.
constexpr std::string_view instructions_in_gaps = R"(
  instructions JOIN chains USING (network) LEFT JOIN accounts USING (network, address, contract)
  WHERE order_id = orders.id AND contract = '' AND final_time < expires_at + interval '24 h'
    AND EXISTS (SELECT FROM gaps WHERE gaps.network = instructions.network
                  AND extended_at >= to_timestamp(timeline_at[1] / 1000)))";

}  // namespace

std::vector<Address> mark_orders_in_gaps(Transaction& transaction, std::string_view network) {
  static const std::string sql = std::format(R"(
    WITH unchecked AS (
      SELECT found.* FROM orders, LATERAL (
        SELECT order_id, position, address, audited FROM {} AND network = $1
          AND expires_at < audit_time AND NOT coalesce(checked_block >= check_from, false)) AS found
      WHERE status IN ('created', 'reverted')
        AND expires_at < (SELECT audit_time FROM chains WHERE network = $1))
    UPDATE instructions SET check_from = coalesce(check_from, audited) FROM unchecked
    WHERE instructions.order_id = unchecked.order_id AND instructions.position = unchecked.position
    RETURNING instructions.address)",
                                             instructions_in_gaps);
  return read_rows(transaction.query(sql, network), [](Row& row) { return row.take<Address>(); });
}

std::vector<OrderId> find_overdue(Transaction& transaction, std::size_t limit) {
  static const std::string sql = std::format(R"(
    SELECT id FROM orders
    WHERE status IN ('created', 'reverted') AND expires_at < (SELECT max(final_time) FROM chains)
      AND (SELECT bool_and(coalesce(expires_at < final_time AND expires_at < audit_time, false))
           FROM instructions JOIN chains USING (network) WHERE order_id = orders.id)
      AND NOT EXISTS (
        SELECT FROM instructions JOIN chains USING (network)
          LEFT JOIN pending_payments AS pending USING (order_id, network)
        WHERE order_id = orders.id AND final_time < expires_at + interval '24 h' AND (
          mempool_time <= expires_at
          OR pending.since IS NOT NULL AND (gone_at IS NULL OR gone_at > audited)))
      AND NOT EXISTS (
        SELECT FROM {} AND (NOT coalesce(checked_block >= check_from, false)
          OR EXISTS (SELECT FROM exceptions WHERE id = exception_id AND is_open)))
    ORDER BY expires_at LIMIT $1)",
                                             instructions_in_gaps);
  return read_rows(transaction.query(sql, limit), [](Row& row) { return row.take<OrderId>(); });
}

}  // namespace depositd::store
