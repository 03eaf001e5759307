#include "store/orders/allocations.hpp"

namespace depositd::store {

void allocate(Transaction& transaction, const std::vector<Order>& orders,
              const std::vector<Address>& reused, Time now) {
  using Hold = std::pair<const Order*, const Instruction*>;
  std::vector<Hold> holds;
  for (const Order& order : orders) {
    for (const Instruction& instruction : order.instructions) {
      holds.emplace_back(&order, &instruction);
    }
  }

  transaction.query(R"(
    WITH given AS (
      INSERT INTO allocations (started_at, order_id, amount, family, address)
      SELECT DISTINCT $1::timestamptz, * FROM unnest($2::bytea[], $3::text[]::numeric[], $4::text[], $5::bytea[])
      RETURNING family, address)
    UPDATE addresses SET allocated_at = $1, free_at = CASE WHEN mode = 'shared' THEN $1 END
    WHERE address = ANY ($6::bytea[]) AND (family, address) IN (SELECT * FROM given))",
                    now, column(holds, [](const Hold& hold) { return hold.first->id; }),
                    column(holds,
                           [](const Hold& hold) {
                             const auto& [order, instruction] = hold;
                             return instruction->is_exclusive
                                        ? order->amount
                                        : instruction->amount.to_string(instruction->decimals);
                           }),
                    column(holds, [](const Hold& hold) { return hold.second->family; }),
                    column(holds, [](const Hold& hold) { return hold.second->address; }),
                    column(reused));
}

void release(Transaction& transaction, const std::vector<OrderId>& orders, Time now,
             Duration rest) {
  if (orders.empty()) return;
  transaction.query(R"(
    WITH ended AS (
      UPDATE allocations SET ended_at = $2, free_at = $3
      WHERE order_id = ANY ($1::bytea[]) AND ended_at IS NULL
      RETURNING family, address)
    UPDATE addresses SET free_at = $3 FROM ended
    WHERE addresses.address = ended.address AND addresses.family = ended.family
      AND mode = 'single' AND network <> '')",
                    column(orders), now, now + rest);
}

bool is_held(Transaction& transaction, std::string_view family, const Address& address, Time now) {
  const Rows rows = transaction.query(R"(
    SELECT true FROM allocations
    WHERE address = $1 AND family = $2 AND (free_at IS NULL OR free_at > $3) LIMIT 1)",
                                      address, family, now);
  return !rows.empty();
}

bool has_open_order(Transaction& transaction, std::string_view family, const Address& address) {
  const Rows rows = transaction.query(
      "SELECT true FROM allocations WHERE address = $1 AND family = $2 AND free_at IS NULL LIMIT 1",
      address, family);
  return !rows.empty();
}

void find_reserved_amounts(Transaction& transaction, ReservedAmounts& reserved,
                           const std::vector<Address>& addresses, std::string_view low,
                           std::string_view high, int margin, Time now) {
  Rows rows = transaction.query(R"(
    SELECT address, amount FROM allocations
    WHERE address = ANY ($1::bytea[])
      AND amount BETWEEN $2::numeric - $4::numeric / 10 AND $3::numeric + $4::numeric / 10
      AND (free_at IS NULL OR free_at > $5))",
                                column(addresses), low, high, margin, now);
  for (Row& row : rows) {
    const auto address = row.take<Address>();
    reserved.add(address, row.take<std::string>());
  }
}

std::vector<OrderId> find_recent_orders(Transaction& transaction, std::string_view family,
                                        const std::vector<Address>& addresses,
                                        const std::vector<std::string>& amounts) {
  if (addresses.empty()) return {};
  Rows rows = transaction.query(R"(
    SELECT DISTINCT order_id
    FROM unnest($2::bytea[], $3::text[]::numeric[]) AS paid (to_address, sum), LATERAL (
      (SELECT order_id FROM allocations WHERE address = to_address AND family = $1
       ORDER BY seq DESC LIMIT 4)
      UNION ALL
      (SELECT order_id FROM allocations WHERE address = to_address AND family = $1 AND amount = sum
       ORDER BY seq DESC LIMIT 4)) AS recent)",
                                family, column(addresses), column(amounts));
  return read_rows(std::move(rows), [](Row& row) { return row.take<OrderId>(); });
}

std::vector<Allocation> find_allocations(Transaction& transaction, std::string_view family,
                                         const Address& address, Time until) {
  Rows rows = transaction.query(R"(
    SELECT order_id, amount, started_at, ended_at, free_at FROM allocations
    WHERE address = $1 AND family = $2 AND started_at <= $3 ORDER BY seq DESC LIMIT 20)",
                                address, family, until);
  return read_rows(std::move(rows), [](Row& row) {
    Allocation one;
    row.take_into(one.order, one.amount, one.started_at, one.ended_at, one.free_at);
    return one;
  });
}

}  // namespace depositd::store
