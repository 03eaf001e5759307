#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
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

  /// The server is down, starting, stopping or out of room.
  bool is_outage() const {
    return state_.empty() || state_.starts_with("08") || state_.starts_with("53") ||
           state_.starts_with("57");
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
auto read_rows(Rows rows, Read read) {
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
enum class Lock { schema = 1, serving, addresses, events };

class Transaction {
public:
  explicit Transaction(pqxx::transaction_base& work) : work_(work) {}

  template <class... Values>
  Rows query(const std::string& sql, Values&&... values) {
    std::vector<Parameter> parameters;
    (parameters.push_back(to_sql(std::forward<Values>(values))), ...);
    return run(sql, parameters);
  }

  Rows run(const std::string& sql, const std::vector<Parameter>& parameters);

  /// Several statements, with no parameters.
  void run_script(const std::string& sql);

  /// What is written between these two is undone.
  void begin_trial() { query("SAVEPOINT trial"); }
  void undo_trial() { query("ROLLBACK TO trial"); }

  /// Waits for the lock, and holds it until the transaction ends.
  void lock(Lock lock);

  /// Holds the lock until the connection closes.
  [[nodiscard]] bool try_lock_session(Lock lock);

private:
  pqxx::transaction_base& work_;
};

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
