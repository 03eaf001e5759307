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

  /// The SQLSTATE; empty if the server was not reached.
  const std::string& state() const { return state_; }

  /// The server is down, starting, stopping, read-only or out of room.
  bool is_outage() const {
    return state_.empty() || state_.starts_with("08") || state_.starts_with("53") ||
           state_.starts_with("57") || state_.starts_with("58") || state_ == "25006";
  }

private:
  std::string state_;
};

/// A row's fields, which are taken in order.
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

/// What the advisory locks stand for.
enum class Lock { schema = 1, serving, lease, imports, addresses, events, master_key };

/// A lock's two arguments in SQL, for the text that the SQL in `name` gives.
std::string lock_key(Lock lock, std::string_view name = "''");

class Transaction {
public:
  /// The names of a connection's prepared statements, by their text.
  using Prepared = std::unordered_map<std::string, std::string>;

  Transaction(pqxx::transaction_base& work, Prepared& prepared)
      : work_(work), prepared_(prepared) {}

  /// The statement stays prepared, so its text must be one of a fixed few.
  template <class... Values>
  Rows query(const std::string& sql, Values&&... values) {
    std::vector<Parameter> parameters;
    (parameters.push_back(to_sql(std::forward<Values>(values))), ...);
    return run_prepared(sql, parameters);
  }

  /// The same, for parameters that are converted already.
  Rows run_prepared(const std::string& sql, const std::vector<Parameter>& parameters);

  /// For a statement that is put together for the occasion.
  Rows run(const std::string& sql, const std::vector<Parameter>& parameters);

  /// Several statements, with no parameters.
  void run_script(const std::string& sql);

  /// What is written between these two is undone.
  void begin_trial() { query("SAVEPOINT trial"); }
  void undo_trial() { query("ROLLBACK TO trial"); }

  /// Waits for the lock, and holds it until the transaction ends.
  void lock(Lock lock, std::string_view name = "");
  /// Others may hold it in the same way.
  void lock_shared(Lock lock, std::string_view name);

private:
  pqxx::transaction_base& work_;
  Prepared& prepared_;
};

/// libpq's keywords for a URL, with our defaults. Throws InputError.
std::map<std::string, std::string> connection_settings(const std::string& url);
std::string connection_string(const std::map<std::string, std::string>& settings);

/// Throws InputError if a pooler, such as PgBouncer in transaction mode, shares the server's
/// sessions between its clients. Throws StoreError if the server is not reached.
void require_own_sessions(const std::string& url);

/// A connection for one thread. It opens on first use, and again after it is lost.
class Connection {
public:
  /// Takes a URL or libpq's keywords. Throws InputError if it is neither.
  explicit Connection(const std::string& url);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Runs `work` and commits durably, or rolls back and throws. After a deadlock it runs again.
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
