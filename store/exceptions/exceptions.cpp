#include "store/exceptions/exceptions.hpp"

#include <format>
#include <unordered_map>

namespace depositd::store {
namespace {

constexpr std::string_view exception_columns = R"(
  id, kind, network, tx_hash, deposit_id, order_id, name, family, sequence, predates_restore,
  address, asset, difference, block, endpoint, event, code, message)";
constexpr std::string_view exceptions_with_chains = "exceptions LEFT JOIN chains USING (network)";

Exception read_exception(Row& row) {
  Exception exception;
  row.take_into(exception.id, exception.kind, exception.network, exception.tx_hash,
                exception.deposit, exception.order, exception.chain, exception.family,
                exception.sequence, exception.predates_restore);
  const auto address = row.take<std::optional<Address>>();
  const auto asset = row.take<std::optional<std::string>>();
  const auto difference = row.take<std::optional<std::string>>();
  const auto block = row.take<std::optional<BlockHeight>>();
  if (address)
    exception.mismatch = Mismatch{*address, asset.value(), difference.value(), block.value()};
  if (const auto endpoint = row.take<std::optional<std::int64_t>>()) {
    Rejection& rejection = exception.rejection.emplace(Rejection{{*endpoint}});
    row.take_into(rejection.delivery.event, rejection.code, rejection.message);
  }
  return exception;
}

void add_histories(Transaction& transaction, std::vector<Exception>& exceptions) {
  if (exceptions.empty()) return;
  std::unordered_map<ExceptionId, Exception*> by_id;
  for (Exception& exception : exceptions) {
    by_id[exception.id] = &exception;
  }
  Rows rows = transaction.query(R"(
    SELECT exception_id, action, at, actor, note, user_id, reference, is_proposal, is_verified
    FROM exception_steps WHERE exception_id = ANY ($1::bytea[]) ORDER BY position)",
                                column(exceptions, &Exception::id));
  for (Row& row : rows) {
    ExceptionStep& step = by_id.at(row.take<ExceptionId>())->history.emplace_back();
    row.take_into(step.action, step.at, step.actor, step.note, step.user_id, step.reference,
                  step.is_proposal, step.is_verified);
  }
}

void save_histories(Transaction& transaction, const std::vector<Exception>& exceptions) {
  std::vector<ExceptionId> ids;
  std::vector<std::size_t> positions;
  std::vector<ExceptionStep> steps;
  for (const Exception& exception : exceptions) {
    for (std::size_t position = 0; position < exception.history.size(); ++position) {
      ids.push_back(exception.id);
      positions.push_back(position);
      steps.push_back(exception.history[position]);
    }
  }
  using Step = ExceptionStep;
  transaction.query(R"(
    INSERT INTO exception_steps
    SELECT * FROM unnest($1::bytea[], $2::text[]::integer[], $3::text[], $4::text[]::timestamptz[],
                         $5::text[], $6::text[], $7::text[], $8::text[], $9::text[]::boolean[],
                         $10::text[]::boolean[])
    ON CONFLICT DO NOTHING)",
                    column(ids), column(positions), column(steps, &Step::action),
                    column(steps, &Step::at), column(steps, &Step::actor),
                    column(steps, &Step::note), column(steps, &Step::user_id),
                    column(steps, &Step::reference), column(steps, &Step::is_proposal),
                    column(steps, &Step::is_verified));
}

}  // namespace

void save_exceptions(Transaction& transaction, const std::vector<Exception>& exceptions) {
  if (exceptions.empty()) return;
  const auto own = [&](auto field) { return column(exceptions, field); };
  const auto of_part = [&](auto part) {
    return [&, part](auto field) {
      return own([&](const Exception& one) {
        return one.*part ? std::optional(std::invoke(field, *(one.*part))) : std::nullopt;
      });
    };
  };
  const auto of_rejection = of_part(&Exception::rejection);
  const auto of_mismatch = of_part(&Exception::mismatch);
  transaction.query(R"(
    INSERT INTO exceptions
      (id, kind, is_open, network, tx_hash, deposit_id, order_id, endpoint, event, code, message, address, asset, difference, block,
                            sequence, predates_restore)
    SELECT * FROM unnest($1::bytea[], $2::text[], $3::text[]::boolean[], $4::text[], $5::bytea[],
                         $6::bytea[], $7::bytea[], $8::text[]::integer[], $9::text[]::bigint[],
                         $10::text[]::bigint[], $11::text[], $12::bytea[], $13::text[], $14::text[],
                         $15::text[]::bigint[], $16::text[]::bigint[], $17::text[]::boolean[])
    ON CONFLICT (id) DO UPDATE SET kind = excluded.kind, is_open = excluded.is_open,
      order_id = excluded.order_id, code = excluded.code, message = excluded.message, difference = excluded.difference,
      block = excluded.block, sequence = excluded.sequence,
      predates_restore = excluded.predates_restore)",
                    own(&Exception::id), own(&Exception::kind), own(&Exception::is_open),
                    own(&Exception::network), own(&Exception::tx_hash), own(&Exception::deposit),
                    own(&Exception::order),
                    of_rejection([](const Rejection& one) { return one.delivery.endpoint; }),
                    of_rejection([](const Rejection& one) { return one.delivery.event; }),
                    of_rejection(&Rejection::code), of_rejection(&Rejection::message),
                    of_mismatch(&Mismatch::address), of_mismatch(&Mismatch::asset),
                    of_mismatch(&Mismatch::difference), of_mismatch(&Mismatch::block),
                    own(&Exception::sequence), own(&Exception::predates_restore));
  save_histories(transaction, exceptions);
}

std::optional<Exception> find_exception(Transaction& transaction, const ExceptionId& id) {
  static const std::string sql =
      std::format("SELECT {} FROM {} WHERE id = $1", exception_columns, exceptions_with_chains);
  std::vector<Exception> exceptions = read_rows(transaction.query(sql, id), read_exception);
  if (exceptions.empty()) return std::nullopt;
  add_histories(transaction, exceptions);
  return std::move(exceptions.front());
}

std::vector<DepositId> find_reviewed_deposits(Transaction& transaction,
                                              const std::vector<DepositId>& ids) {
  if (ids.empty()) return {};
  Rows rows = transaction.query(R"(
    SELECT deposit_id FROM exceptions WHERE deposit_id = ANY ($1::bytea[])
    GROUP BY deposit_id HAVING NOT bool_or(is_open))",
                                column(ids));
  return read_rows(std::move(rows), [](Row& row) { return row.take<DepositId>(); });
}

std::vector<Exception> find_resolved_without_deposit(Transaction& transaction,
                                                     std::string_view network,
                                                     const Transfers& transfers) {
  if (transfers.empty()) return {};
  static const std::string sql = std::format(R"(
    SELECT {} FROM {} WHERE network = $1 AND deposit_id IS NULL AND NOT is_open
      AND (tx_hash = ANY ($2::bytea[]) OR address = ANY ($3::bytea[])))",
                                             exception_columns, exceptions_with_chains);
  std::vector<Exception> exceptions =
      read_rows(transaction.query(sql, network, column(transfers, &Transfer::tx_hash),
                                  column(transfers, &Transfer::to)),
                read_exception);
  add_histories(transaction, exceptions);
  return exceptions;
}

std::vector<Exception> lock_exceptions(Transaction& transaction,
                                       const std::vector<ExceptionId>& ids) {
  if (ids.empty()) return {};
  static const std::string sql = std::format(
      "SELECT {} FROM {} WHERE id = ANY ($1::bytea[]) ORDER BY id FOR UPDATE OF exceptions",
      exception_columns, exceptions_with_chains);
  std::vector<Exception> exceptions =
      read_rows(transaction.query(sql, column(ids)), read_exception);
  add_histories(transaction, exceptions);
  return exceptions;
}

Page<Exception> list_exceptions(Transaction& transaction, const ExceptionFilter& filter,
                                const Paging& paging) {
  Listing listing(std::string(exceptions_with_chains), {"seq"});
  listing.where("is_open = ?", filter.is_open);
  listing.where("kind = ?", filter.kind);
  listing.where("network = ?", filter.network);
  listing.where("order_id = ?", filter.order);
  listing.where("deposit_id = ?", filter.deposit);
  listing.seek<ExceptionPrefix>(transaction, "exceptions", paging);
  Page<Exception> page = listing.page(transaction, exception_columns, paging, read_exception);
  add_histories(transaction, page.items);
  return page;
}

}  // namespace depositd::store
