#include "store/outgoing/holdings.hpp"

#include <format>

#include "codec/bytes.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view holding_columns = R"(
  address, contract, seq, network, amount, failures,
  (SELECT user_id FROM addresses WHERE address = holdings.address
   ORDER BY network = holdings.network DESC LIMIT 1))";

HoldingRecord read_holding(Row& row) {
  HoldingRecord one;
  row.take_into(one.address, one.contract);
  one.id = BalanceId(big_endian(row.take<std::int64_t>(), BalanceId::capacity));
  row.take_into(one.network, one.amount, one.failures, one.user_id);
  return one;
}

}  // namespace

Page<HoldingRecord> list_holdings(Transaction& transaction, const HoldingFilter& filter,
                                  const Paging& paging) {
  using Place = std::pair<std::string, Address>;
  Listing listing("holdings", {"network", "contract", "amount", "seq"});
  listing.where("amount > 0");
  listing.where("address = ?", filter.address);
  if (filter.assets.size() == 1) {
    listing.where("network = ?", std::optional(filter.assets[0].first));
    listing.where("contract = ?", std::optional(filter.assets[0].second));
  } else {
    listing.where("network = ANY (?::text[])", std::optional(column(filter.assets, &Place::first)));
    const auto both = [](const Place& place) {
      return Bytes{place.first + std::string(place.second.bytes())};
    };
    listing.where("textsend(network) || contract = ANY (?::bytea[])",
                  std::optional(column(filter.assets, both)));
  }
  if (paging.after) {
    const auto seq = parse_integer(
        to_hex(parse_id<BalancePrefix>(*paging.after).value_or(BalanceId()).bytes()), 16);
    if (!seq || transaction.query("SELECT true FROM holdings WHERE seq = $1", *seq).empty())
      Listing::refuse_cursor();
    listing.seek_row("holdings", *seq);
  }
  return listing.page(transaction, holding_columns, paging, read_holding);
}

std::vector<HoldingRecord> find_holdings(Transaction& transaction,
                                         const std::vector<Address>& addresses) {
  static const std::string sql = std::format(
      "SELECT {} FROM holdings WHERE address = ANY ($1::bytea[]) AND amount > 0 ORDER BY network, "
      "contract",
      holding_columns);
  return read_rows(transaction.query(sql, column(addresses)), read_holding);
}

SignedAmount total_unswept(Transaction& transaction, std::string_view network,
                           const Address& contract) {
  Rows rows = transaction.query("SELECT amount FROM unswept WHERE network = $1 AND contract = $2",
                                network, contract);
  return rows.empty() ? SignedAmount() : rows[0].take<SignedAmount>();
}

int count_sweep_failure(Transaction& transaction, std::string_view network,
                        const Holding& holding) {
  Rows rows = transaction.query(R"(
    UPDATE holdings SET failures = failures + 1, failed_amount = amount
    WHERE network = $1 AND address = $2 AND contract = $3 RETURNING failures)",
                                network, holding.address, holding.contract);
  return rows.empty() ? 0 : rows[0].take<int>();
}

void rest_holding(Transaction& transaction, std::string_view network, const Holding& holding,
                  Duration rest, Time now) {
  transaction.query(R"(
    UPDATE holdings SET rested_at = $4, retry_at = $5
    WHERE network = $1 AND address = $2 AND contract = $3)",
                    network, holding.address, holding.contract, now, now + rest);
}

void forget_sweep_failures(Transaction& transaction, std::string_view network,
                           const Holding& holding) {
  transaction.query(R"(
    UPDATE holdings SET failures = 0, rested_at = NULL, retry_at = 'epoch'
    WHERE network = $1 AND address = $2 AND contract = $3 AND failures > 0)",
                    network, holding.address, holding.contract);
}

}  // namespace depositd::store
