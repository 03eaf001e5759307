#include "api/reconciliation/ledger.hpp"

#include <algorithm>
#include <format>
#include <unordered_map>

#include "api/reconciliation/ledger_amount.hpp"
#include "api/table.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::api {
namespace {

std::string match_key(const std::string& text) {
  const std::string lower = lower_case(text);
  return lower.substr(lower.starts_with("0x") ? 2 : 0);
}

std::string difference(const Credit& ours, const Credit& theirs) {
  if (theirs.amount != ours.amount && theirs.amount != ours.rounded_amount)
    return std::format("the ledger has {}, and we credited {}", theirs.amount, ours.amount);
  if (theirs.asset && !equal_ignoring_case(*theirs.asset, ours.asset.value()))
    return std::format("the ledger has {}, and we credited {}", excerpt(*theirs.asset),
                       *ours.asset);
  // Data frame libraries may write whole numbers with a decimal point, such as "7.0".
  if (theirs.user_id && ours.user_id && theirs.user_id != ours.user_id &&
      theirs.user_id != *ours.user_id + ".0")
    return std::format("the ledger has user {}, and we credited {}", *theirs.user_id,
                       *ours.user_id);
  return {};
}

class Comparison {
public:
  explicit Comparison(const std::vector<Credit>& ours) : ours_(ours), rows_(ours.size()) {
    for (std::size_t place = 0; place < ours.size(); ++place) {
      for (const auto& key : {ours[place].deposit_id, ours[place].event_id, ours[place].tx_hash}) {
        places_[match_key(key.value())].push_back(place);
      }
    }
  }

  /// A transaction may hold several credits, so every row is first paired with an equal credit if
  /// there is one.
  bool pair_if_equal(const Credit& theirs) {
    const std::vector<std::size_t>& places = candidates(theirs);
    const auto equal = std::ranges::find_if(places, [&](std::size_t place) {
      return rows_[place] == 0 && difference(ours_[place], theirs).empty();
    });
    if (equal != places.end()) rows_[*equal] = theirs.row;
    return equal != places.end();
  }

  void explain(const Credit& theirs) {
    const std::vector<std::size_t>& places = candidates(theirs);
    if (places.empty())
      return note("unknown", theirs.row, theirs.deposit_id, "we made no such credit in the period");
    const auto equal = std::ranges::find_if(
        places, [&](std::size_t place) { return difference(ours_[place], theirs).empty(); });
    const auto free =
        std::ranges::find_if(places, [&](std::size_t place) { return rows_[place] == 0; });
    if (equal != places.end() || free == places.end()) {
      const std::size_t place = equal != places.end() ? *equal : places.front();
      return note("doubled", theirs.row, ours_[place].deposit_id,
                  std::format("row {} has it too", rows_[place]));
    }
    rows_[*free] = theirs.row;
    note("differing", theirs.row, ours_[*free].deposit_id, difference(ours_[*free], theirs));
  }

  JsonArray finish() {
    for (std::size_t place = 0; place < ours_.size(); ++place) {
      const Credit& one = ours_[place];
      if (rows_[place] == 0)
        note("missing", std::nullopt, one.deposit_id,
             std::format("{} {} in {}", one.amount, one.asset.value(), one.tx_hash.value()));
    }
    return std::move(lines_);
  }

private:
  const std::vector<std::size_t>& candidates(const Credit& theirs) {
    return places_[match_key(
        theirs.deposit_id.value_or(theirs.event_id.value_or(theirs.tx_hash.value_or(""))))];
  }

  void note(std::string_view kind, std::optional<std::int64_t> row,
            const std::optional<std::string>& deposit, const std::string& detail) {
    lines_.emplace_back(Fields()
                            .add("kind", kind)
                            .add("row", row)
                            .add("deposit_id", deposit)
                            .add("detail", detail)
                            .take());
  }

  const std::vector<Credit>& ours_;
  /// For each of our credits, the number of the ledger's row that is paired with it, or zero.
  std::vector<std::size_t> rows_;
  std::unordered_map<std::string, std::vector<std::size_t>> places_;
  JsonArray lines_;
};

}  // namespace

std::vector<Credit> read_ledger(std::string_view text) {
  static const TableLayout layout{
      {{"deposit_id", {"depositid"}},
       {"event_id", {"eventid", "crediteventid"}},
       {"tx_hash", {"txhash", "txid", "transactionhash", "hash", "交易哈希"}},
       {"user_id", {"userid", "user", "uid", "用户id", "用户uid"}},
       {"asset", {"asset", "currency", "coin", "币种"}},
       {"amount", {"amount", "金额"}, /*holds_amounts=*/true}},
      3,
      /*may_be_bare=*/false,
      "deposit_id,amount"};
  std::vector<TableRow> rows = read_table(text, layout).rows;
  DecimalMarks marks;
  for (TableRow& row : rows) {
    for (std::optional<std::string>& cell : row.cells) {
      if (cell && is_null_marker(*cell)) cell.reset();
    }
    const std::optional<char> mark = decimal_mark_of(row.cells[5].value_or(""));
    marks.point = marks.point || mark == '.';
    marks.comma = marks.comma || mark == ',';
  }

  std::vector<Credit> credits;
  for (const auto& [number, cells] : rows) {
    Credit credit{number, cells[0], cells[1], cells[2], cells[3], cells[4]};
    if (!credit.deposit_id && !credit.event_id && !credit.tx_hash)
      throw InputError("row {}: has no deposit_id, event_id or tx_hash", number);
    if (!cells[5]) throw InputError("row {}: has no amount", number);
    try {
      credit.amount = read_ledger_amount(*cells[5], marks);
    } catch (const InputError& error) {
      throw InputError("row {}: amount: {}", number, error.what());
    }
    credits.push_back(std::move(credit));
  }
  if (credits.empty())
    throw InputError("the ledger has no rows under a header such as {}", layout.sample_header);
  return credits;
}

JsonArray compare_ledger(const std::vector<Credit>& ours, const std::vector<Credit>& theirs) {
  Comparison comparison(ours);
  std::vector<const Credit*> unpaired;
  for (const Credit& row : theirs) {
    if (!comparison.pair_if_equal(row)) unpaired.push_back(&row);
  }
  for (const Credit* row : unpaired) {
    comparison.explain(*row);
  }
  return comparison.finish();
}

}  // namespace depositd::api
