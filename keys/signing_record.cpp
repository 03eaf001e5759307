#include "keys/signing_record.hpp"

#include <deque>
#include <format>

#include <sqlite3.h>

#include "core/operations/deadline.hpp"

namespace depositd {
namespace {

constexpr Duration limit_period = std::chrono::hours(24);

constexpr const char* record_schema = R"(
  PRAGMA busy_timeout = 5000;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS signed (
    tx_hash BLOB NOT NULL, payout BLOB, contract BLOB, sender BLOB, recipient BLOB, amount BLOB,
    gas INTEGER, price INTEGER, tip INTEGER, surcharge BLOB, nonce INTEGER, anchor INTEGER,
    valid_until INTEGER, bytes BLOB, signed_at INTEGER, counted_amount BLOB, counted_fee BLOB,
    first_input BLOB, output INTEGER, is_dropped INTEGER NOT NULL DEFAULT 0,
    UNIQUE (tx_hash, payout));
  CREATE INDEX IF NOT EXISTS signed_by_payout ON signed (payout);
  CREATE INDEX IF NOT EXISTS signed_by_time ON signed (signed_at);)";

}  // namespace

/// One SQL statement with its parameters. The caller takes the fields of each row in order.
class SigningRecord::Statement {
public:
  template <class... Values>
  Statement(const SigningRecord& record, const char* sql, const Values&... values)
      : record_(record) {
    sqlite3_stmt* prepared = nullptr;
    check(sqlite3_prepare_v2(record.database_.get(), sql, -1, &prepared, nullptr));
    statement_.reset(prepared);
    (bind(values), ...);
  }

  /// Returns false when there is no further row.
  bool step() {
    field_ = 0;
    return check(sqlite3_step(statement_.get())) == SQLITE_ROW;
  }

  std::int64_t number() { return sqlite3_column_int64(statement_.get(), field_++); }
  Time time() { return Time(Duration(number())); }
  Amount amount() { return Amount::parse(bytes()); }
  std::string_view bytes() {
    const auto* const data =
        static_cast<const char*>(sqlite3_column_blob(statement_.get(), field_));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), field_++))};
  }

private:
  int check(int result) const {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return result;
    throw std::runtime_error(
        std::format("{}: {}", record_.file_.string(), sqlite3_errmsg(record_.database_.get())));
  }

  void bind(std::int64_t number) { check(sqlite3_bind_int64(statement_.get(), ++field_, number)); }
  void bind(Time time) { bind(time.time_since_epoch().count()); }
  void bind(const Amount& amount) { bind(amount.to_string()); }
  void bind(std::string_view bytes) {
    const std::string& kept = bound_.emplace_back(bytes);
    check(sqlite3_bind_blob64(statement_.get(), ++field_, kept.data(), kept.size(), nullptr));
  }

  const SigningRecord& record_;
  /// SQLite reads the bound bytes until the statement ends, and a deque never moves its elements.
  std::deque<std::string> bound_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
  int field_ = 0;
};

SigningRecord::SigningRecord(os::Path file)
    : file_(std::move(file)), database_(nullptr, sqlite3_close) {
  // SQLite would create a file that other users can read.
  if (!exists(file_)) os::create_private_file(file_, "");
  sqlite3* opened = nullptr;
  const int result = sqlite3_open(file_.c_str(), &opened);
  database_.reset(opened);
  if (result != SQLITE_OK ||
      sqlite3_exec(opened, record_schema, nullptr, nullptr, nullptr) != SQLITE_OK)
    throw std::runtime_error(std::format("{}: {}", file_.string(), sqlite3_errmsg(opened)));
}

void SigningRecord::begin(Time now) {
  now_ = now;
  Statement(*this, "BEGIN IMMEDIATE").step();
  Statement version(*this, "PRAGMA data_version");
  version.step();
  const std::int64_t current = version.number();
  const bool is_ahead = !recent_.empty() && recent_.rbegin()->first > now + max_clock_skew;
  if (std::exchange(loaded_version_, current) != current || is_ahead) load_spend();
  while (!recent_.empty() && recent_.begin()->first <= now - limit_period) {
    const Counted old = recent_.extract(recent_.begin()).mapped();
    spend_.remove(old.contract, old.amount, old.fee);
  }
}

void SigningRecord::commit() {
  Statement(*this, "COMMIT").step();
}

void SigningRecord::roll_back() {
  loaded_version_.reset();
  sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

std::vector<SigningRecord::Entry> SigningRecord::live_entries(const PayoutId& payout) {
  Statement rows(*this, R"(
    SELECT tx_hash, contract, sender, recipient, amount, gas, price, tip, surcharge, nonce, anchor,
           valid_until, bytes, signed_at, first_input, output
    FROM signed WHERE payout = ? AND NOT is_dropped ORDER BY rowid)",
                 payout.bytes());
  std::vector<Entry> entries;
  while (rows.step()) {
    Entry& entry = entries.emplace_back();
    entry.payout = payout;
    entry.tx_hash = TxHash(rows.bytes());
    entry.contract = Address(rows.bytes());
    entry.from = Address(rows.bytes());
    entry.to = Address(rows.bytes());
    entry.amount = rows.amount();
    entry.parameters = {rows.number(), rows.number(), rows.number(), rows.amount()};
    if (const std::int64_t nonce = rows.number(); nonce >= 0) entry.parameters.nonce = nonce;
    entry.parameters.anchor.height = {rows.number()};
    entry.parameters.valid_until = rows.time();
    entry.signed_bytes = rows.bytes();
    entry.signed_at = rows.time();
    entry.parameters.first_input = OutPoint(rows.bytes());
    if (const std::int64_t output = rows.number(); output >= 0) entry.output = output;
    entry.tx_outcome.state = StepState::pending;
  }
  return entries;
}

std::vector<PayoutId> SigningRecord::payouts_in(const TxHash& tx_hash) {
  Statement rows(*this, "SELECT payout FROM signed WHERE tx_hash = ?", tx_hash.bytes());
  std::vector<PayoutId> payouts;
  while (rows.step()) {
    payouts.emplace_back(rows.bytes());
  }
  return payouts;
}

void SigningRecord::add(const Entry& entry) {
  const TxParameters& parameters = entry.parameters;
  Statement(
      *this,
      "INSERT INTO signed VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
      entry.tx_hash.bytes(), entry.payout.bytes(), entry.contract.bytes(), entry.from.bytes(),
      entry.to.bytes(), entry.amount, parameters.gas, parameters.price, parameters.tip,
      parameters.surcharge, parameters.nonce.value_or(-1), parameters.anchor.height.value,
      parameters.valid_until, entry.signed_bytes, entry.signed_at, entry.counted_amount,
      entry.counted_fee, parameters.first_input.bytes(),
      entry.output ? std::int64_t{*entry.output} : -1)
      .step();
  count(entry.signed_at, {entry.contract, entry.counted_amount, entry.counted_fee});
}

void SigningRecord::mark_dropped(const Entry& entry) {
  Statement(*this, "UPDATE signed SET is_dropped = 1 WHERE tx_hash = ? AND payout = ?",
            entry.tx_hash.bytes(), entry.payout.bytes())
      .step();
}

void SigningRecord::count(Time at, const Counted& counted) {
  recent_.emplace(at, counted);
  spend_.add(counted.contract, counted.amount, counted.fee);
}

/// What was signed while the clock was ahead is moved to the present. Otherwise it would count
/// against the limits until a day after its future date.
void SigningRecord::load_spend() {
  recent_.clear();
  spend_ = {};
  Statement(*this, "UPDATE signed SET signed_at = ? WHERE signed_at > ?", now_,
            now_ + max_clock_skew)
      .step();
  Statement rows(
      *this,
      "SELECT signed_at, contract, counted_amount, counted_fee FROM signed WHERE signed_at > ?",
      now_ - limit_period);
  while (rows.step()) {
    const Time at = rows.time();
    count(at, {Address(rows.bytes()), rows.amount(), rows.amount()});
  }
}

}  // namespace depositd
