#include "store/connection.hpp"

#include <map>

#include <libpq-fe.h>

#include <pqxx/pqxx>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

// libpqxx 6 has no other way to mix text and binary parameters, or to forbid a silent reconnect.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace depositd::store {
namespace {

/// Keeps our advisory locks apart from those of other programs: "depo".
constexpr int lock_space = 0x6465706f;
constexpr int max_transaction_tries = 4;

/// What our queries and our promises rest on, whatever the server's own defaults are.
constexpr const char* session_setup = R"(
  SET client_encoding = 'UTF8'; SET TimeZone = 'UTC'; SET DateStyle = 'ISO';
  SET bytea_output = 'hex'; SET client_min_messages = 'error'; SET jit = off;
  SET default_transaction_isolation = 'read committed';
  SELECT set_config('synchronous_commit', 'on', false)
  WHERE current_setting('synchronous_commit') = 'off')";

/// libpq's own message would quote the URL, with its password.
std::string with_defaults(const std::string& url) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if (!options) throw InputError("store.url is not a valid postgresql:// URL");
  std::map<std::string, std::string> settings = {{"application_name", "depositd"},
                                                 {"connect_timeout", "5"},
                                                 {"keepalives_idle", "15"},
                                                 {"tcp_user_timeout", "30000"}};
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val != nullptr) settings[option->keyword] = option->val;
  }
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

/// Later lines may quote a row.
std::string first_line(std::string_view message) {
  return "PostgreSQL: " + excerpt(message.substr(0, message.find('\n')), 300);
}

}  // namespace

std::optional<std::string_view> Row::next() {
  const pqxx::field field = result_->at(number_).at(field_++);
  if (field.is_null()) return std::nullopt;
  return std::string_view(field.c_str(), field.size());
}

Rows Transaction::run(const std::string& sql, const std::vector<Parameter>& parameters) {
  auto statement = work_.parameterized(sql);
  for (const Parameter& parameter : parameters) {
    if (!parameter.value) {
      statement();
    } else if (parameter.is_binary) {
      statement(pqxx::binarystring(*parameter.value));
    } else if (parameter.value->find('\0') == std::string::npos) {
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

void Transaction::run_script(const std::string& sql) {
  work_.exec(sql);
}

void Transaction::lock(Lock lock) {
  query("SELECT pg_advisory_xact_lock($1, $2)", lock_space, static_cast<int>(lock));
}

bool Transaction::try_lock_session(Lock lock) {
  return query("SELECT pg_try_advisory_lock($1, $2)", lock_space, static_cast<int>(lock))
      .at(0)
      .take<bool>();
}

struct Connection::Session {
  explicit Session(const std::string& settings) : link(settings) {
    link.inhibit_reactivation(true);
    pqxx::nontransaction(link).exec(session_setup);
  }

  pqxx::connection link;
  pqxx::quiet_errorhandler quiet{link};
};

Connection::Connection(const std::string& url) : settings_(with_defaults(url)) {}

Connection::~Connection() = default;

void Connection::run(const std::function<void(Transaction&)>& work) {
  for (int tries = 1;; ++tries) {
    // A connection that died while idle shows it at BEGIN, when nothing has been done yet.
    bool may_be_stale = session_ != nullptr;
    try {
      if (!session_) session_ = std::make_unique<Session>(settings_);
      pqxx::work scope(session_->link);
      may_be_stale = false;
      Transaction transaction(scope);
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
