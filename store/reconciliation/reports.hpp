#pragma once

#include <cstdint>

#include "store/listing.hpp"

namespace depositd::store {

/// From its start, up to but not including its end.
struct Period {
  Time from;
  Time to;
};

/// One reconciliation of one chain.
struct Report {
  ReportId id;
  std::string network;
  Period period;
  /// None if the schedule has made it.
  std::optional<std::string> actor;
  Time created_at;
  std::optional<Time> started_at, ended_at;
  /// Counts of accounts.
  std::int64_t due = 0;
  std::int64_t checked = 0;
  std::int64_t unchecked = 0;
  /// JSON, once it has ended.
  std::optional<std::string> result;
  /// Set when read.
  std::string chain;
};

/// Inserts it, or stores its progress.
void save_report(Transaction& transaction, const Report& report);
std::optional<Report> find_report(Transaction& transaction, const ReportId& id);
/// The oldest that has not ended.
std::optional<Report> find_open_report(Transaction& transaction, std::string_view network);
Page<Report> list_reports(Transaction& transaction, const std::optional<std::string>& network,
                          const Paging& paging);

struct ReportHistory {
  /// When the latest began; the epoch if none has.
  Time started_at;
  /// The end of the latest scheduled period, or else when the chain was first configured.
  Time covered_to;
};
ReportHistory find_report_history(Transaction& transaction, std::string_view network);

/// One kind of entry in an asset's books: a deposit's purpose or reason to be ignored, or the kind
/// of a movement. Entries are dated when we record them, so a period that is over never changes.
struct Subtotal {
  std::string kind;
  SignedAmount before;
  /// The rest are within the period. `credited` includes `rounding`.
  SignedAmount booked;
  SignedAmount credited;
  SignedAmount rounding;
  /// Refunded, or settled by hand.
  SignedAmount settled;
};

/// A credit is rounded down to a multiple of `unit`.
std::vector<Subtotal> load_subtotals(Transaction& transaction, std::string_view network,
                                     const Address& contract, const Amount& unit,
                                     const Period& period);

struct CreditCounts {
  std::int64_t deposits = 0;
  std::int64_t events = 0;
  /// Events that some endpoint has accepted.
  std::int64_t delivered = 0;
};
CreditCounts count_credits(Transaction& transaction, std::string_view network,
                           const Period& period);

}  // namespace depositd::store
