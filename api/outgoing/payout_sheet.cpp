#include "api/outgoing/payout_sheet.hpp"

#include "api/addresses/user_id.hpp"
#include "api/reconciliation/ledger_amount.hpp"
#include "api/table.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "workflows/outgoing/payouts.hpp"

namespace depositd::api {
namespace {

enum class PayoutColumn { to_address, id, amount, chain, asset, user_id, tx_hash, refund_of };

const TableLayout payout_layout{
    .columns = {{"to_address",
                 {"toaddress", "address", "to", "recipient", "destination", "withdrawaladdress",
                  "提现地址", "收款地址", "地址"}},
                {"merchant_payout_id",
                 {"merchantpayoutid", "payoutid", "withdrawalid", "id", "提现单号", "单号"}},
                {"amount", {"amount", "金额", "数量"}, /*holds_amounts=*/true},
                {"chain", {"chain", "network", "链", "网络"}},
                {"asset", {"asset", "token", "currency", "coin", "symbol", "ticker", "币种"}},
                {"user_id", {"userid", "user", "uid", "用户id"}},
                {"tx_hash", {"txhash", "txid", "hash", "txnhash", "transactionhash", "交易哈希"}},
                {"refund_of", {"refundof"}}},
    .keys = 2,
    .sample_header = "merchant_payout_id,to_address,amount"};

/// Reads the cells of one row, and adds the row and the column to each error.
class PayoutCells {
public:
  explicit PayoutCells(const TableRow& row) : row_(row) {}

  const std::optional<std::string>& cell(PayoutColumn column) const {
    return row_.cells[std::to_underlying(column)];
  }

  template <class Read>
  auto parse(PayoutColumn column, Read read, const std::string& fallback = "") const {
    try {
      const std::string text = cell(column).value_or(fallback);
      if (text.empty()) throw InputError("is required");
      return read(text);
    } catch (const InputError& error) {
      throw InputError("row {}: {}: {}", row_.number,
                       payout_layout.columns[std::to_underlying(column)].name, error.what());
    }
  }

private:
  const TableRow& row_;
};

/// A wrong guess here would send a thousand times the money. So "1,500" is always refused, and so
/// is "1.500" unless other amounts of the file show that the point is their decimal mark.
Amount read_payout_amount(const std::string& text, DecimalMarks marks, int decimals) {
  if (contains_any(text, {"e", "E"}))
    throw InputError(R"(the spreadsheet may have rounded "{}"; format that column as text)",
                     excerpt(text));
  const bool is_point_sure = marks.point && !marks.comma && !text.contains(',');
  return Amount::parse(read_ledger_amount(text, {.point = true, .comma = !is_point_sure}),
                       decimals);
}

/// The id of an exception is accepted and not needed, because the refund's own id names the
/// deposit.
std::optional<OrderId> read_refunded_order(const std::string& text) {
  const std::optional<OrderId> order = parse_id<OrderPrefix>(text);
  if (order || parse_id<ExceptionPrefix>(text) || is_null_marker(text)) return order;
  throw InputError(R"("{}" is not depositd's id of an order or an exception)", excerpt(text));
}

PayoutRow read_payout_row(const TableRow& row, DecimalMarks marks, const PayoutDefaults& defaults,
                          const Config& config) {
  using enum PayoutColumn;
  const PayoutCells cells(row);
  const auto read_id = [](const std::string& text) {
    check_merchant_payout_id(text);
    check_user_id_in_sheet(text);
    return text;
  };
  const ChainConfig& on =
      *cells.parse(chain, [&](auto& name) { return &config.chain(name); }, defaults.chain);
  const Asset& paid =
      *cells.parse(asset, [&](auto& symbol) { return &on.asset(symbol); }, defaults.asset);
  PayoutRow read{row.number, new_payout(on, paid, cells.parse(id, read_id), std::nullopt)};
  read.payout.to =
      cells.parse(to_address, [&](auto& text) { return on.family().parse_address(text); });
  read.payout.amount = cells.parse(
      amount, [&](auto& text) { return read_payout_amount(text, marks, paid.decimals); });
  if (cells.cell(user_id) && !is_null_marker(*cells.cell(user_id)))
    read.payout.user_id = cells.parse(user_id, read_id);
  if (cells.cell(tx_hash) && !is_null_marker(*cells.cell(tx_hash)))
    read.tx_hash =
        cells.parse(tx_hash, [&](auto& text) { return on.family().parse_tx_hash(text); });
  if (cells.cell(refund_of))
    read.payout.refunded_order = cells.parse(refund_of, read_refunded_order);
  return read;
}

}  // namespace

void check_merchant_payout_id(std::string_view id) {
  if (id.size() > 255) throw InputError("is over 255 bytes");
  check_user_id(id);
}

PayoutSheet read_payout_sheet(std::string_view text, const PayoutDefaults& defaults,
                              const Config& config) {
  const Table table = read_table(text, payout_layout);
  if (table.rows.empty())
    throw InputError("the list has no payouts; it needs a header such as {}",
                     payout_layout.sample_header);
  DecimalMarks marks;
  for (const TableRow& row : table.rows) {
    const std::optional<char> mark =
        decimal_mark_of(PayoutCells(row).cell(PayoutColumn::amount).value_or(""));
    marks = {marks.point || mark == '.', marks.comma || mark == ','};
  }

  std::vector<PayoutRow> rows;
  std::map<PayoutId, std::size_t> numbers;
  for (const TableRow& row : table.rows) {
    const Payout& payout = rows.emplace_back(read_payout_row(row, marks, defaults, config)).payout;
    if (const auto [first, is_new] = numbers.emplace(payout.id, row.number); !is_new)
      throw InputError(R"(row {}: merchant_payout_id: "{}" is in row {} too)", row.number,
                       excerpt(payout.merchant_payout_id), first->second);
  }
  PayoutSheet sheet{std::move(rows)};
  for (const auto& [heading, read_as] : table.columns) {
    if (!read_as && !heading.value_or("").empty()) sheet.unread_columns.push_back(*heading);
  }
  return sheet;
}

}  // namespace depositd::api
