#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "store/values.hpp"

namespace pqxx {
class result;
class transaction_base;
}  // namespace pqxx

namespace depositd::store {

class StoreError : public std::runtime_error {
public:
  StoreError(const std::string& message, std::string state)
      : std::runtime_error(message), state_(std::move(state)) {}

  /// Returns the SQLSTATE code, which is empty if the server was not reached.
  const std::string& state() const { return state_; }

  /// Returns true if the server is down, starting, stopping, read-only or out of resources.
  bool is_outage() const {
    return state_.empty() || state_.starts_with("08") || state_.starts_with("53") ||
           state_.starts_with("57") || state_.starts_with("58") || state_ == "25006";
  }

private:
  std::string state_;
};

/// One row of a query's result. The caller takes the fields in order.
class Row {
public:
  Row(std::shared_ptr<const pqxx::result> result, std::size_t number)
      : result_(std::move(result)), number_(number) {}

  template <class T>
  T take() {
    T value{};
    read(value);
    return value;
  }

  template <class... Fields>
  void take_into(Fields&... fields) {
    (read(fields), ...);
  }

private:
  template <class T>
  void read(T& value) {
    from_sql(next().value(), value);
  }

  template <class T>
  void read(std::optional<T>& value) {
    value.reset();
    if (const auto text = next()) from_sql(*text, value.emplace());
  }

  std::optional<std::string_view> next();

  std::shared_ptr<const pqxx::result> result_;
  std::size_t number_;
  int field_ = 0;
};

using Rows = std::vector<Row>;

/// Reads each row with `read`.
template <class Read>
auto read_rows(Rows&& rows, Read read) {
  std::vector<std::invoke_result_t<Read, Row&>> items;
  items.reserve(rows.size());
  for (Row& row : rows) {
    items.push_back(read(row));
  }
  return items;
}

/// Reads the first row, if there is one.
template <class Read>
auto read_first(Rows rows, Read read) {
  return rows.empty() ? std::nullopt : std::optional(read(rows.front()));
}

/// The kinds of PostgreSQL advisory lock that depositd takes.
enum class Lock { schema = 1, serving, lease, imports, addresses, events, master_key, payouts };

/// Returns the SQL for the two arguments of an advisory lock function. `name` is an SQL expression
/// whose value is the lock's name.
std::string lock_key(Lock lock, std::string_view name = "''");

class Transaction {
public:
  /// Maps the text of each prepared statement of a connection to the statement's name.
  using Prepared = std::unordered_map<std::string, std::string>;

  Transaction(pqxx::transaction_base& work, Prepared& prepared)
      : work_(work), prepared_(prepared) {}

  /// The statement stays prepared on the connection, so `sql` must be one of a small, fixed set of
  /// texts.
  template <class... Values>
  Rows query(const std::string& sql, Values&&... values) {
    std::vector<Parameter> parameters;
    (parameters.push_back(to_sql(std::forward<Values>(values))), ...);
    return run_prepared(sql, parameters);
  }

  /// Works like `query`, for parameters that are already converted.
  Rows run_prepared(const std::string& sql, const std::vector<Parameter>& parameters);

  /// Runs a statement without keeping it prepared. Use this method for SQL that is built at run
  /// time.
  Rows run(const std::string& sql, const std::vector<Parameter>& parameters);

  /// Runs several statements that have no parameters.
  void run_script(const std::string& sql);

  /// `undo_trial` undoes everything that was written since `begin_trial`.
  void begin_trial() { query("SAVEPOINT trial"); }
  void undo_trial() { query("ROLLBACK TO trial"); }

  /// Waits for the lock, and holds it until the transaction ends.
  void lock(Lock lock, std::string_view name = "");
  /// Works like `lock`, but other transactions may hold the lock in shared mode at the same time.
  void lock_shared(Lock lock, std::string_view name);

private:
  pqxx::transaction_base& work_;
  Prepared& prepared_;
};

/// Returns libpq's keywords and values for a URL, with our defaults added. Throws InputError.
std::map<std::string, std::string> connection_settings(const std::string& url);
std::string connection_string(const std::map<std::string, std::string>& settings);

/// Throws InputError if a pooler, such as PgBouncer in transaction mode, shares the server's
/// sessions between its clients. Throws StoreError if the server is not reached.
void require_own_sessions(const std::string& url);

/// A connection for one thread. The connection opens on first use, and opens again after it is
/// lost.
class Connection {
public:
  /// `url` is a URL or a string of libpq's keywords. Throws InputError if it is neither.
  explicit Connection(const std::string& url);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Runs `work` and commits durably, or rolls back and throws. After a deadlock, `work` runs
  /// again.
  template <class Work>
  auto transact(Work work) {
    using Result = std::invoke_result_t<Work, Transaction&>;
    if constexpr (std::is_void_v<Result>) {
      run(work);
    } else {
      std::optional<Result> result;
      run([&](Transaction& transaction) { result.emplace(work(transaction)); });
      return std::move(*result);
    }
  }

private:
  struct Session;

  void run(const std::function<void(Transaction&)>& work);

  std::string settings_;
  std::unique_ptr<Session> session_;
};

}  // namespace depositd::store
