#include "store/connection.hpp"

#include <format>
#include <utility>

#include <libpq-fe.h>

// libpqxx 6 includes <ciso646>. C++20 has removed that header, so including it causes a warning.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcpp"
#include <pqxx/pqxx>
#pragma GCC diagnostic pop

#include "codec/hash.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

// libpqxx 6 has only deprecated functions to mix text and binary parameters, and to forbid a silent
// reconnect.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace depositd::store {
namespace {

/// Keeps our advisory locks apart from the locks of other programs. The number is "depo" in ASCII.
constexpr int lock_space = 0x6465706f;
constexpr int max_transaction_tries = 4;

/// The settings that our queries and guarantees depend on, whatever the server's defaults are.
/// Sequential scans are off, because a prepared plan that reads a whole table would stay in use
/// however fast the table grows.
constexpr const char* session_setup = R"(
  SET client_encoding = 'UTF8'; SET TimeZone = 'UTC'; SET DateStyle = 'ISO';
  SET bytea_output = 'hex'; SET client_min_messages = 'error'; SET jit = off;
  SET enable_seqscan = off;
  SET default_transaction_isolation = 'read committed';
  SELECT set_config('synchronous_commit', 'on', false)
  WHERE current_setting('synchronous_commit') = 'off')";

constexpr const char* young_tables = R"(
  SELECT oid::regclass FROM pg_class
  WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
    AND reltuples < 100000 AND pg_stat_get_live_tuples(oid) > 4 * reltuples + 1000
    AND pg_has_role(relowner, 'USAGE'))";

/// Keeps only the first line of an error message, because later lines may quote the data of a row.
std::string first_line(std::string_view message) {
  return "PostgreSQL: " + excerpt(message.substr(0, message.find('\n')), 300);
}

template <class Statement>
Rows execute(Statement&& statement, const std::vector<Parameter>& parameters) {
  for (const Parameter& parameter : parameters) {
    if (!parameter.value) {
      statement();
    } else if (parameter.is_binary) {
      statement(pqxx::binarystring(*parameter.value));
    } else if (!parameter.value->contains('\0')) {
      statement(*parameter.value);
    } else {
      throw InputError("text cannot hold a NUL character");
    }
  }
  const auto result = std::make_shared<const pqxx::result>(statement.exec());
  Rows rows;
  rows.reserve(result->size());
  for (std::size_t number = 0; number < result->size(); ++number) {
    rows.emplace_back(result, number);
  }
  return rows;
}

}  // namespace

std::map<std::string, std::string> connection_settings(const std::string& url) {
  // libpq's own message would quote the URL, with its password.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!options) throw InputError("store.url is not a valid postgresql:// URL");

  std::map<std::string, std::string> settings = {
      {"connect_timeout", "5"}, {"keepalives_idle", "15"}, {"tcp_user_timeout", "30000"}};
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) settings[option->keyword] = option->val;
  }
  // The server identifies all the connections of one process by this name.
  static const std::string own_name = "depositd " + to_hex(random_bytes(8));
  settings["application_name"] = own_name;
  return settings;
}

std::string connection_string(const std::map<std::string, std::string>& settings) {
  std::string text;
  for (const auto& [keyword, value] : settings) {
    text += keyword + "='";
    for (const char character : value) {
      if (character == '\'' || character == '\\') text += '\\';
      text += character;
    }
    text += "' ";
  }
  return text;
}

/// A pooler gives each transaction any idle session. So either two clients that take turns get the
/// same server process, or one client gets two server processes. Neither can happen with direct
/// connections.
void require_own_sessions(const std::string& url) {
  const std::string settings = connection_string(connection_settings(url));
  const auto process_of = [](pqxx::connection& link) {
    return pqxx::nontransaction(link).exec("SELECT pg_backend_pid()").at(0).at(0).as<int>();
  };
  try {
    pqxx::connection first(settings);
    pqxx::connection second(settings);
    const int first_process = process_of(first);
    const int second_process = process_of(second);
    bool is_direct = first_process != second_process;
    // Check several times, because other clients of a busy pooler can hide the sharing in one
    // check.
    for (int turn = 0; is_direct && turn < 4; ++turn) {
      is_direct = process_of(second) == second_process && process_of(first) == first_process;
    }
    if (is_direct) return;
  } catch (const pqxx::pqxx_exception& failure) {
    throw StoreError(first_line(failure.base().what()), "");
  }
  throw InputError(
      "store.url leads to a pooler that shares sessions between its clients, such as PgBouncer in "
      "transaction mode. depositd holds locks for a whole session, so connect to PostgreSQL "
      "directly, "
      "or set pool_mode = session");
}

std::string lock_key(Lock lock, std::string_view name) {
  return std::format("{}, hashtext(current_schema() || {}) & 2147483647",
                     lock_space + std::to_underlying(lock), name);
}

std::optional<std::string_view> Row::next() {
  const pqxx::field field = result_->at(number_).at(field_++);
  if (field.is_null()) return std::nullopt;
  return std::string_view(field.c_str(), field.size());
}

Rows Transaction::run(const std::string& sql, const std::vector<Parameter>& parameters) {
  return execute(work_.parameterized(sql), parameters);
}

Rows Transaction::run_prepared(const std::string& sql, const std::vector<Parameter>& parameters) {
  const auto [entry, is_new] = prepared_.try_emplace(sql);
  if (is_new) {
    entry->second = std::format("s{}", prepared_.size());
    work_.conn().prepare(entry->second, sql);
  }
  return execute(work_.prepared(entry->second), parameters);
}

void Transaction::run_script(const std::string& sql) {
  work_.exec(sql);
}

void Transaction::lock(Lock lock, std::string_view name) {
  query(std::format("SELECT pg_advisory_xact_lock({})", lock_key(lock, "$1")), name);
}

void Transaction::lock_shared(Lock lock, std::string_view name) {
  query(std::format("SELECT pg_advisory_xact_lock_shared({})", lock_key(lock, "$1")), name);
}

struct Connection::Session {
  explicit Session(const std::string& settings) : link(settings) {
    link.inhibit_reactivation(true);
    pqxx::nontransaction(link).exec(session_setup);
  }

  /// A table that fills quickly has no statistics until autovacuum runs. Without statistics, the
  /// planner cannot tell which index is best.
  void analyze_young_tables() {
    const auto now = std::chrono::steady_clock::now();
    if (now - analyzed_at < std::chrono::seconds(2)) return;
    analyzed_at = now;
    pqxx::work scope(link);
    Transaction transaction(scope, prepared);
    for (Row& row : transaction.query(young_tables)) {
      transaction.run_script("SET LOCAL default_statistics_target = 10; ANALYZE (SKIP_LOCKED) " +
                             row.take<std::string>());
    }
    scope.commit();
  }

  pqxx::connection link;
  pqxx::quiet_errorhandler quiet{link};
  Transaction::Prepared prepared;
  std::chrono::steady_clock::time_point analyzed_at = std::chrono::steady_clock::now();
};

Connection::Connection(const std::string& url)
    : settings_(connection_string(connection_settings(url))) {}

Connection::~Connection() = default;

void Connection::run(const std::function<void(Transaction&)>& work) {
  for (int tries = 1;; ++tries) {
    // A connection that died while idle fails at BEGIN. Nothing has been done by then, so the
    // transaction can be retried.
    bool may_be_stale = session_ != nullptr;
    try {
      if (!session_) session_ = std::make_unique<Session>(settings_);
      session_->analyze_young_tables();
      pqxx::work scope(session_->link);
      may_be_stale = false;
      Transaction transaction(scope, session_->prepared);
      work(transaction);
      scope.commit();
      return;
    } catch (const pqxx::pqxx_exception& failure) {
      const auto* const refusal = dynamic_cast<const pqxx::sql_error*>(&failure);
      const bool is_deadlock = dynamic_cast<const pqxx::transaction_rollback*>(&failure) != nullptr;
      const StoreError error(first_line(failure.base().what()),
                             refusal != nullptr ? refusal->sqlstate() : "");
      if (error.is_outage()) session_.reset();
      if ((!may_be_stale && !is_deadlock) || tries == max_transaction_tries) {
        throw StoreError(error);
      }
    }
  }
}

}  // namespace depositd::store
