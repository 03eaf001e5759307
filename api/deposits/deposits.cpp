#include "store/deposits/deposits.hpp"

#include "api/routes.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd::api {
namespace {

net::Response list_deposits(Call& call) {
  const store::DepositFilter filter{
      .network = call.network_parameter(),
      .status = call.parameter("status", parse_enum<DepositStatus>),
      .user_id = call.parameter("user_id"),
      .address = call.address_parameter(),
      .tx_hash = call.tx_hash_parameter(),
      .order = call.parameter("payment_order_id", read_id<OrderPrefix>),
      .ledger_reference = call.parameter("ledger_reference"),
      .block_time_from = call.parameter("block_time_from", read_time),
      .block_time_to = call.parameter("block_time_to", read_time),
      .credited_at_from = call.parameter("credited_at_from", read_time),
      .credited_at_to = call.parameter("credited_at_to", read_time),
  };
  return list_reply(store::list_deposits(call.store(), filter, call.paging()),
                    [&](const auto& record) { return deposit_json(view_of(record, call.config)); });
}

net::Response get_deposit(Call& call) {
  const DepositId id = call.id<DepositPrefix>("deposit");
  const store::DepositRecord record = found(store::find_deposit(call.store(), id), "deposit");
  return json_reply(deposit_json(view_of(record, call.config)));
}

}  // namespace

Routes deposit_routes() {
  return {
      {"GET", "/v1/deposits", list_deposits,
       list_parameters({"chain", "status", "user_id", "address", "tx_hash", "payment_order_id",
                        "ledger_reference", "block_time_from", "block_time_to", "credited_at_from",
                        "credited_at_to"})},
      {"GET", "/v1/deposits/{}", get_deposit},
  };
}

}  // namespace depositd::api
