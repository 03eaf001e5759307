#include "workflows/addresses.hpp"

#include "api/routes.hpp"

namespace depositd::api {
namespace {

constexpr std::size_t max_import_rows = 100'000;
constexpr std::size_t max_import_bytes = std::size_t{32} << 20U;

/// A derived address is on every chain of its family, and is shown with the one that was asked for.
JsonObject address_json(const store::AddressRecord& record, const ChainConfig* asked) {
  const bool is_imported = !record.network.empty();
  return Fields(12)
      .add("id", record.id)
      .add("chain", asked != nullptr ? asked->name : record.chain)
      .add("family", record.family)
      .add("address", find_family(record.family).format_address(record.address))
      .add("mode", "permanent")
      .add("user_id", record.user_id)
      .add("label", record.label)
      .add("derivation_index", record.derivation_index)
      .put("counts_from_block", is_imported ? to_json(record.counts_from) : Json())
      .add("created_at", record.created_at)
      .take();
}

net::Response get_or_create_address(Call& call) {
  const Input body = call.body({"chain", "user_id"});
  const ChainConfig& chain = read_chain(body["chain"], call.config);
  const store::AddressRecord record =
      address_for_user(call.store(), call.config, chain, body["user_id"].identifier(), call.now);
  // Also for one that was found, since the request that made it may not have got this far yet.
  call.follow_ups.emplace_back([&call, record] {
    for (const ChainConfig& each : call.config.chains) {
      if (each.family().name() == record.family && record.serves(each.network.key())) {
        call.pipeline.watch(each, {record.address});
      }
    }
  });
  return json_reply(address_json(record, &chain));
}

std::vector<ImportRow> read_import_rows(const Input& list, const Config& config) {
  std::vector<ImportRow> rows;
  for (const Json& item : list.list(max_import_rows)) {
    const std::size_t number = rows.size() + 1;
    const Input row(item, fmt::format("row {}: ", number));
    row.allow_only({"chain", "address", "user_id", "label"});
    const ChainConfig& chain = read_chain(row["chain"], config);
    const auto parse = [&](std::string_view text) {
      return chain.family().parse_address(trim(text));
    };
    rows.push_back({number, &chain, row["address"].parse(parse), row["user_id"].identifier(),
                    row["label"].optional_text()});
  }
  return rows;
}

net::Response import_list(Call& call) {
  const Input body = call.body({"mode", "addresses"});
  if (lower_case(body["mode"].text()) != "permanent") body["mode"].fail(R"(must be "permanent")");
  const std::vector<ImportRow> rows = read_import_rows(body["addresses"], call.config);

  std::map<const ChainConfig*, std::vector<Address>> by_chain;
  for (const ImportRow& row : rows) {
    by_chain[row.chain].push_back(row.address);
  }
  Heads heads;
  for (auto& [chain, addresses] : by_chain) {
    const auto watch = [&call, chain = chain, addresses = std::move(addresses)] {
      call.pipeline.watch(*chain, addresses);
    };
    watch();
    heads[chain] = call.pipeline.fresh_head(*chain);
    // The pollers may be replaced before the commit, by ones that load only what is stored.
    call.follow_ups.emplace_back(watch);
  }
  const auto added =
      static_cast<std::int64_t>(import_addresses(call.store(), rows, heads, call.now));
  return json_reply(
      Fields().add("imported", added).add("unchanged", std::ssize(rows) - added).take());
}

net::Response list_addresses(Call& call) {
  const ChainConfig* chain = call.chain_parameter();
  store::AddressFilter filter{
      .user_id = call.parameter("user_id"),
      .address =
          call.parameter("address", [&](auto& text) { return read_any_address(text, chain); }),
  };
  if (chain != nullptr) {
    filter.family = chain->family().name();
    filter.network = chain->network.key();
  }
  return list_reply(
      store::list_addresses(call.store(), filter, call.paging()),
      [&](const store::AddressRecord& record) { return address_json(record, chain); });
}

}  // namespace

Routes address_routes() {
  return {
      {"POST", "/v1/addresses", get_or_create_address},
      {"POST", "/v1/addresses/import", import_list, {}, max_import_bytes},
      {"GET", "/v1/addresses", list_addresses, list_parameters({"chain", "user_id", "address"})},
  };
}

}  // namespace depositd::api
