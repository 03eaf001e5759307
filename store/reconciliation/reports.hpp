#pragma once

#include <cstdint>

#include "store/listing.hpp"

namespace depositd::store {

/// A period includes `from` and excludes `to`.
struct Period {
  Time from;
  Time to;
};

/// One reconciliation of one chain.
struct Report {
  ReportId id;
  std::string network;
  Period period;
  /// Who asked for the report. Has no value for a scheduled report.
  std::optional<std::string> actor;
  Time created_at;
  std::optional<Time> started_at, ended_at;
  /// These three fields count accounts.
  std::int64_t due = 0;
  std::int64_t checked = 0;
  std::int64_t unchecked = 0;
  /// The result as JSON text, once the report has ended.
  std::optional<std::string> result;
  /// The chain's name, which is set when the report is read.
  std::string chain;
};

/// Inserts the report, or updates its progress.
void save_report(Transaction& transaction, const Report& report);
std::optional<Report> find_report(Transaction& transaction, const ReportId& id);
/// Returns the network's oldest report that has not ended.
std::optional<Report> find_open_report(Transaction& transaction, std::string_view network);
Page<Report> list_reports(Transaction& transaction, const std::optional<std::string>& network,
                          const Paging& paging);

struct ReportHistory {
  /// When the latest report began. The Unix epoch if no report has begun.
  Time started_at;
  /// The end of the latest scheduled period, or else when the chain was first configured.
  Time covered_to;
};
ReportHistory find_report_history(Transaction& transaction, std::string_view network);

/// The totals of one kind of entry in an asset's books. `kind` is a deposit's purpose, the reason
/// why a deposit is ignored, or the kind of a movement. An entry is dated when depositd records it,
/// so the totals of a past period never change.
struct Subtotal {
  std::string kind;
  SignedAmount before;
  /// This total and the following totals cover only the period. `credited` includes `rounding`.
  SignedAmount booked;
  SignedAmount credited;
  SignedAmount rounding;
  /// The amount that staff have refunded or settled externally.
  SignedAmount settled;
};

/// A credit is rounded down to a multiple of `unit`.
/// The subtotals cover either the deposit addresses or the hot wallet.
std::vector<Subtotal> load_subtotals(Transaction& transaction, std::string_view network,
                                     const Address& contract, const Amount& unit,
                                     const Period& period, bool of_hot_wallet);

struct CreditCounts {
  std::int64_t deposits = 0;
  std::int64_t events = 0;
  /// The number of events that at least one endpoint has accepted.
  std::int64_t delivered = 0;
};
CreditCounts count_credits(Transaction& transaction, std::string_view network,
                           const Period& period);

/// What an asset's credits of one period were worth when they were made.
struct FiatTotal {
  std::string value;
  /// The number of credited deposits that have no value in that currency.
  std::int64_t unvalued = 0;
};

FiatTotal total_fiat_value(Transaction& transaction, std::string_view network,
                           const Address& contract, const std::string& currency,
                           const Period& period);

}  // namespace depositd::store
