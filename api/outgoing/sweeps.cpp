#include "store/outgoing/sweeps.hpp"

#include <format>

#include "api/routes.hpp"
#include "codec/hash.hpp"
#include "events/sweep.hpp"
#include "store/operations/leases.hpp"
#include "workflows/outgoing/sweeps.hpp"

namespace depositd::api {
namespace {

/// If the request names no address, each asset needs a minimum amount. Otherwise the sweep would
/// pay a fee for every address that holds only dust.
std::vector<store::SweepRequest> read_sweep_requests(const Input& body, const ChainConfig& chain,
                                                     store::SweepRequest sweep_request) {
  const Asset* named = nullptr;
  if (body["asset"])
    named =
        body["asset"].parse([&](std::string_view symbol) { return &chain.asset(trim(symbol)); });
  if (body["address"])
    sweep_request.address = body["address"].parse(
        [&](std::string_view text) { return chain.family().parse_address(trim(text)); });
  if (body["min_amount"] && named == nullptr) body["asset"].fail("is required with min_amount");

  std::vector<store::SweepRequest> sweep_requests;
  for (const Asset& asset : chain.network.assets) {
    if (named != nullptr && named != &asset) continue;
    const Amount* const configured = chain.sweep->min_amount(asset.contract);
    sweep_request.asset = &asset;
    if (body["min_amount"]) {
      sweep_request.min_amount = body["min_amount"].parse(
          [&](std::string_view text) { return Amount::parse(text, asset.decimals); });
    } else if (sweep_request.address || configured != nullptr) {
      sweep_request.min_amount = sweep_request.address ? asset.min_amount : *configured;
    } else {
      continue;
    }
    sweep_requests.push_back(sweep_request);
  }
  if (sweep_requests.empty())
    throw InputError(
        "give an asset and its min_amount, or an address, since sweep.min_amount has none for "
        "this");
  return sweep_requests;
}

Sweep read_foreign_sweep(const Input& body, const Family& family) {
  if (!family.traits().has_tokens) body["contract"].fail("is only for a chain that has tokens");
  if (body["asset"] || body["min_amount"])
    body["contract"].fail("cannot be given with asset or min_amount");
  const auto read = [&](std::string_view text) { return family.parse_address(trim(text)); };
  return {Holding{body["address"].parse(read), body["contract"].parse(read)}};
}

net::Response post_sweeps(Call& call) {
  const Input body = call.body({"chain", "asset", "address", "min_amount", "contract", "dry_run"});
  const ChainConfig& chain = read_chain(body["chain"], call.config);
  const std::string network = chain.network.key();
  if (!chain.sweep)
    throw Refusal(Refusal::Kind::conflict, "sweep_not_configured",
                  "the config has no [chains.{}.sweep]", chain.name);

  const BatchId batch(random_bytes(BatchId::capacity));
  const bool is_dry_run = body["dry_run"] && body["dry_run"].flag();
  if (body["contract"]) {
    Sweep sweep = read_foreign_sweep(body, chain.family());
    sweep.batch = batch;
    sweep.actor = call.caller.name;
    sweep.is_dry_run = is_dry_run;
    request_foreign_sweep(call.store(), chain, sweep, call.now);
  } else {
    request_sweeps(
        call.store(), chain,
        read_sweep_requests(body, chain,
                            {.batch = batch, .actor = call.caller.name, .is_dry_run = is_dry_run}),
        call.now);
  }
  call.poll_store_after_commit();
  call.log_detail =
      std::format("{}{} on {}", is_dry_run ? "dry run " : "", to_string(batch), chain.name);

  JsonObject reply = list_json(store::list_sweeps(call.store(), {.batch = batch}, {}), sweep_json);
  reply.emplace("batch", to_json(batch));
  reply.emplace("has_sweeper", store::is_lease_held(call.store(), store::sweeps_lease(network)));
  return json_reply(reply, 202);
}

net::Response list_sweeps(Call& call) {
  const store::SweepFilter filter{
      .network = call.network_parameter(),
      .status = call.parameter("status", parse_enum<SweepStatus>),
      .address = call.address_parameter(),
      .tx_hash = call.tx_hash_parameter(),
      .batch = call.parameter("batch", read_id<BatchPrefix>),
  };
  return list_reply(store::list_sweeps(call.store(), filter, call.paging()), sweep_json);
}

net::Response get_sweep(Call& call) {
  return json_reply(
      sweep_json(found(store::find_sweep(call.store(), call.id<SweepPrefix>("sweep")), "sweep")));
}

net::Response post_sweep_cancel(Call& call) {
  call.body({});
  return json_reply(
      sweep_json(cancel_sweep(call.store(), call.id<SweepPrefix>("sweep"), call.now)));
}

}  // namespace

Routes sweep_routes() {
  return {
      {"POST", "/v1/sweeps", post_sweeps},
      {"GET", "/v1/sweeps", list_sweeps,
       list_parameters({"chain", "status", "address", "tx_hash", "batch"})},
      {"GET", "/v1/sweeps/{}", get_sweep},
      {"POST", "/v1/sweeps/{}/cancel", post_sweep_cancel},
  };
}

}  // namespace depositd::api
