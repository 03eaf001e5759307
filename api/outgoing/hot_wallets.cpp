#include "workflows/outgoing/hot_wallets.hpp"

#include "api/routes.hpp"
#include "events/payout.hpp"
#include "store/outgoing/hot_wallets.hpp"

namespace depositd::api {
namespace {

JsonObject hot_wallet_json(Call& call, const ChainConfig& chain, const HotWallet& wallet) {
  JsonArray balances;
  for (const auto& [contract, balance] :
       store::find_hot_balances(call.store(), chain.network.key())) {
    const std::optional<Asset> asset = hot_wallet_asset(chain, contract);
    if (!asset) continue;
    balances.emplace_back(Fields()
                              .add("asset", asset->symbol)
                              .add("amount", balance.amount.to_string(asset->decimals))
                              .add("checked_at", balance.checked_at)
                              .take());
  }
  return Fields()
      .add("chain", chain.name)
      .add("address", chain.family().format_address(wallet.address))
      .put("balances", std::move(balances))
      .put("recovery", wallet.recovery == Recovery::none ? Json() : to_json(wallet.recovery))
      .take();
}

net::Response list_hot_wallets(Call& call) {
  JsonArray items;
  for (const ChainConfig& chain : call.config.chains) {
    const auto wallet =
        chain.payouts ? store::find_hot_wallet(call.store(), chain.network.key()) : std::nullopt;
    if (wallet) items.emplace_back(hot_wallet_json(call, chain, *wallet));
  }
  return json_reply(Fields().put("items", std::move(items)).take());
}

JsonObject outflow_json(const Transfer& outflow, const ChainConfig& chain) {
  const Family& family = chain.family();
  const Asset* const asset = find_asset(chain.network.assets, outflow.contract);
  return Fields()
      .add("chain", chain.name)
      .add("tx_hash", family.format_hash(outflow.tx_hash.bytes()))
      .add("block_number", outflow.block.height)
      .put("asset", asset != nullptr ? to_json(asset->symbol) : Json())
      .add("to_address", family.format_address(outflow.to))
      .add("amount", outflow.amount.to_string(asset != nullptr ? asset->decimals : 0))
      .take();
}

net::Response list_outflows(Call& call) {
  JsonArray items;
  for (const ChainConfig& chain : call.config.chains) {
    for (const Transfer& outflow :
         store::find_unexplained_outflows(call.store(), chain.network.key())) {
      items.emplace_back(outflow_json(outflow, chain));
    }
  }
  return json_reply(Fields().put("items", std::move(items)).take());
}

net::Response post_explanation(Call& call) {
  const Input body = call.body(
      {"chain", "tx_hash", "merchant_payout_id", "note", "payment_order_id", "to_address"});
  const ChainConfig& chain = read_chain(body["chain"], call.config);
  Explanation explanation{
      body["tx_hash"].parse([&](auto& text) { return chain.family().parse_tx_hash(trim(text)); }),
      body["merchant_payout_id"].optional_identifier()};
  if (body["note"]) explanation.note = body["note"].paragraphs();
  if (body["to_address"])
    explanation.to = body["to_address"].parse(
        [&](auto& text) { return chain.family().parse_address(trim(text)); });
  if (body["payment_order_id"])
    explanation.refunded_order = body["payment_order_id"].parse(read_id<OrderPrefix>);
  if (explanation.note.has_value() == explanation.merchant_payout_id.has_value())
    throw InputError(
        "give either merchant_payout_id, or a note if the transaction was not a payout");
  const std::optional<Payout> payout =
      explain_outflow(call.store(), call.config, chain, explanation, call.now);
  call.notify_after_commit();
  call.log_detail = std::format("{}: {}", chain.family().format_hash(explanation.tx_hash.bytes()),
                                payout ? to_string(payout->id) : *explanation.note);
  return json_reply(Fields().put("payout", payout ? payout_json(*payout) : Json()).take());
}

}  // namespace

Routes hot_wallet_routes() {
  return {
      {"GET", "/v1/hot-wallets", list_hot_wallets},
      {"GET", "/v1/hot-wallets/outflows", list_outflows},
      {"POST", "/v1/hot-wallets/outflows/explain", post_explanation},
  };
}

}  // namespace depositd::api
