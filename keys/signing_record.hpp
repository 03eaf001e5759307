#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "core/outgoing/draft.hpp"
#include "core/outgoing/payout_spend.hpp"
#include "os/files.hpp"

struct sqlite3;

namespace depositd {

/// The payout signer's own durable record of what it has signed on one network. The record is a
/// SQLite file, so someone who controls the store cannot change it. Only one thread may use it at a
/// time.
///
/// All methods must be called between `begin` and `commit`. They throw std::runtime_error.
class SigningRecord {
public:
  struct Entry : Leg {
    /// What this transaction has added to the totals of the last 24 hours. A replacement adds only
    /// its higher fee.
    Amount counted_amount;
    Amount counted_fee;
  };

  explicit SigningRecord(os::Path file);

  void begin(Time now);
  /// Returns when the changes are on disk.
  void commit();
  void roll_back();

  /// Returns the payout's transactions that are not proven to be dropped, oldest first.
  std::vector<Entry> live_entries(const PayoutId& payout);
  /// The list has an empty id for a filler, and is empty if the transaction is not on record.
  std::vector<PayoutId> payouts_in(const TxHash& tx_hash);
  void add(const Entry& entry);
  /// A dropped transaction still counts towards the totals. So the limits hold even against someone
  /// who controls the providers, and can forge the proof.
  void mark_dropped(const Entry& entry);

  const PayoutSpend& spend() const { return spend_; }

private:
  class Statement;

  struct Counted {
    Address contract;
    Amount amount;
    Amount fee;
  };

  void count(Time at, const Counted& counted);
  void load_spend();

  os::Path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
  Time now_;
  /// SQLite's number for the file's content, when `recent_` was loaded. It changes when another
  /// process writes to the file.
  std::optional<std::int64_t> loaded_version_;
  std::multimap<Time, Counted> recent_;
  PayoutSpend spend_;
};

}  // namespace depositd
