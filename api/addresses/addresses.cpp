#include "workflows/addresses/addresses.hpp"

#include "api/addresses/addresses.hpp"
#include "api/addresses/import.hpp"
#include "api/addresses/user_id.hpp"
#include "api/routes.hpp"
#include "store/orders/allocations.hpp"
#include "store/outgoing/holdings.hpp"

namespace depositd::api {
namespace {

constexpr std::size_t max_import_rows = 100'000;
constexpr std::size_t max_import_bytes = std::size_t{32} << 20U;

/// A derived address is valid on every chain of its family, so the reply names the chain that the
/// request asked for.
JsonObject address_json(const store::AddressRecord& record, const ChainConfig* asked) {
  const bool is_imported = !record.network.empty();
  return Fields(16)
      .add("id", record.id)
      .add("chain", asked != nullptr ? asked->name : record.chain)
      .add("family", record.family)
      .add("address", find_family(record.family).format_address(record.address))
      .add("mode", record.mode)
      .add("status", record.status)
      .add("user_id", record.user_id)
      .add("label", record.label)
      .add("derivation_index", record.derivation_index)
      .put("counts_from_block", is_imported ? to_json(record.counts_from) : Json())
      .add("created_at", record.created_at)
      .take();
}

JsonObject with_balances(const Call& call, const store::AddressRecord& record,
                         const ChainConfig* asked,
                         const std::vector<store::HoldingRecord>& holdings) {
  JsonArray balances;
  for (const store::HoldingRecord& holding : holdings) {
    const ChainConfig* const chain =
        holding.address == record.address ? call.config.find_network(holding.network) : nullptr;
    if (chain == nullptr || chain->family().name() != record.family ||
        (asked != nullptr && asked != chain))
      continue;
    if (const Asset* const asset = find_asset(chain->network.assets, holding.contract))
      balances.emplace_back(Fields(3)
                                .add("chain", chain->name)
                                .add("asset", asset->symbol)
                                .add("amount", holding.amount.to_string(asset->decimals))
                                .take());
  }
  JsonObject json = address_json(record, asked);
  json.emplace("balances", std::move(balances));
  return json;
}

std::vector<net::Response> get_or_create_addresses(const Calls& calls) {
  std::vector<AddressBook::User> users;
  for (Call* const call : calls) {
    const Input body = call->body({"chain", "user_id"});
    const ChainConfig& chain = read_chain(body["chain"], call->config);
    users.emplace_back(&chain, body["user_id"].identifier());
  }
  std::vector<net::Response> replies;
  for (const store::AddressRecord& record :
       addresses_for_users(calls[0]->store(), calls[0]->config, users, calls[0]->now)) {
    replies.push_back(json_reply(address_json(record, users[replies.size()].first)));
  }
  return replies;
}

ImportList read_import(const Call& call) {
  const ImportDefaults defaults{call.parameter("mode", parse_address_mode), call.chain_parameter()};
  const std::string type =
      lower_case(net::find_header(call.request.headers, "Content-Type").value_or(""));
  return type.starts_with("text/csv") || type.starts_with("text/tab-separated-values")
             ? read_csv_import(call.request.body, defaults, call.config, max_import_rows)
             : read_json_import(call.request.body, defaults, call.config, max_import_rows);
}

std::size_t import_at_heads(Call& call, const std::vector<ImportRow>& rows) {
  std::set<const ChainConfig*> chains;
  for (const ImportRow& row : rows) {
    chains.insert(row.chain);
  }
  pause_matching(call.store(), chains);
  Heads heads;
  for (const ChainConfig* chain : chains) {
    heads[chain] = call.pipeline.fresh_head(*chain);
  }
  return import_addresses(call.store(), call.config, rows, heads, call.now);
}

net::Response import_list(Call& call) {
  const std::string dry_run = call.parameter("dry_run").value_or("false");
  if (dry_run != "true" && dry_run != "false") throw InputError("dry_run: must be true or false");
  const bool is_dry_run = dry_run == "true";
  const ImportList list = read_import(call);
  const std::size_t added =
      is_dry_run ? count_new_rows(call.store(), list.rows) : import_at_heads(call, list.rows);
  return json_reply(import_outcome(list, static_cast<std::int64_t>(added), is_dry_run));
}

/// Also accepts "disabled", which is StableOps' word for "retired".
store::AddressStatus read_address_status(std::string_view name) {
  return parse_enum<store::AddressStatus>(name == "disabled" ? "retired" : name);
}

net::Response get_address(Call& call) {
  const auto record =
      found(store::lock_address(call.store(), call.id<AddressPrefix>("address")), "address");
  JsonObject json =
      with_balances(call, record, nullptr, store::find_holdings(call.store(), {record.address}));
  json.emplace("allocations", allocations_json(call, record, call.now));
  return json_reply(json);
}

void patch_user(Call& call, const Input& body) {
  const std::string user_id = read_user_id(body["user_id"]);
  const std::string note = body["note"].paragraphs();
  const store::AddressRecord before = change_address_user(
      call.store(), call.config, call.id<AddressPrefix>("address"), user_id, call.now);
  call.log_detail = std::format(R"(the user of {} is "{}", and was {}: {})",
                                find_family(before.family).format_address(before.address), user_id,
                                before.user_id ? '"' + *before.user_id + '"' : "nobody", note);
  call.notify_after_commit();
}

net::Response patch_address(Call& call) {
  using enum store::AddressStatus;
  const Input body = call.body({"label", "mode", "status", "user_id", "note"});
  if (body["user_id"]) patch_user(call, body);
  AddressChange change;
  if (body["label"].is_given()) change.label.emplace(body["label"].optional_text());
  if (body["mode"]) change.mode = body["mode"].parse(parse_address_mode);
  if (body["status"]) {
    const auto status = body["status"].parse(read_address_status);
    if (status == allocated || status == resting) body["status"].fail("is for orders to set");
    change.is_retired = status == retired;
  }
  return json_reply(address_json(
      change_address(call.store(), call.id<AddressPrefix>("address"), change, call.now), nullptr));
}

net::Response delete_address(Call& call) {
  const bool is_retired = remove_address(call.store(), call.id<AddressPrefix>("address"), call.now);
  return json_reply(Fields().put("success", true).put("retired", is_retired).take());
}

JsonObject pool_json(const Config& config, const ChainConfig& chain, AddressMode mode,
                     const std::vector<store::PoolLevel>& levels) {
  JsonObject pool = Fields().add("chain", chain.name).add("mode", mode).take();
  for (const char* const count : {"total", "available", "allocated", "resting", "retired"}) {
    pool.emplace(count, 0);
  }
  for (const store::PoolLevel& level : levels) {
    if (level.network != chain.network.key() || level.mode != mode) continue;
    pool[to_string(level.status)] = level.count;
    pool["total"].as_int64() += level.count;
  }
  pool["low"] = mode == AddressMode::single && pool["total"] != 0 &&
                pool["available"].as_int64() <= config.orders.pool_low;
  return pool;
}

net::Response list_pools(Call& call) {
  const std::vector<store::PoolLevel> levels = store::count_pools(call.store());
  JsonArray pools;
  for (const ChainConfig& chain : call.config.chains) {
    for (const AddressMode mode : {AddressMode::single, AddressMode::shared}) {
      pools.emplace_back(pool_json(call.config, chain, mode, levels));
    }
  }
  return json_reply(Fields().put("pools", std::move(pools)).take());
}

net::Response list_addresses(Call& call) {
  const ChainConfig* chain = call.chain_parameter();
  store::AddressFilter filter{
      .user_id = call.parameter("user_id"),
      .address = call.address_parameter(),
      .mode = call.parameter("mode", parse_address_mode),
      .status = call.parameter("status", read_address_status),
  };
  if (chain != nullptr) {
    filter.family = chain->family().name();
    filter.network = chain->network.key();
  }
  const auto page = store::list_addresses(call.store(), filter, call.paging());
  std::vector<Address> addresses(page.items.size());
  std::ranges::transform(page.items, addresses.begin(), &store::AddressRecord::address);
  const std::vector<store::HoldingRecord> holdings = store::find_holdings(call.store(), addresses);
  return list_reply(page, [&](const store::AddressRecord& record) {
    return with_balances(call, record, chain, holdings);
  });
}

}  // namespace

JsonArray allocations_json(Call& call, const store::AddressRecord& record, Time until) {
  JsonArray history;
  for (const auto& one :
       store::find_allocations(call.store(), record.family, record.address, until)) {
    history.emplace_back(Fields()
                             .add("payment_order_id", one.order)
                             .add("amount", one.amount)
                             .add("from", one.started_at)
                             .add("until", one.ended_at)
                             .add("free_at", one.free_at)
                             .take());
  }
  return history;
}

Routes address_routes() {
  return {
      {.method = "POST",
       .path = "/v1/addresses",
       .is_routine = true,
       .handle_group = get_or_create_addresses},
      {"POST", "/v1/addresses/import", import_list, {"mode", "chain", "dry_run"}, max_import_bytes},
      {"GET", "/v1/addresses", list_addresses,
       list_parameters({"chain", "user_id", "address", "mode", "status"})},
      {"GET", "/v1/addresses/pools", list_pools},
      {"GET", "/v1/addresses/{}", get_address},
      {"PATCH", "/v1/addresses/{}", patch_address},
      {"DELETE", "/v1/addresses/{}", delete_address},
  };
}

}  // namespace depositd::api
