#include "workflows/reconciliation/report.hpp"

#include <map>

#include "events/exception.hpp"
#include "store/exceptions/exceptions.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "store/outgoing/payouts.hpp"
#include "store/outgoing/sweeps.hpp"
#include "store/reconciliation/accounts.hpp"

namespace depositd {
namespace {

/// Returns the smallest amount that the ledger can hold.
Amount ledger_unit(const Asset& asset, const Config& config) {
  return Amount::parse(
      "1", std::max(0, asset.decimals - config.ledger_decimals.value_or(asset.decimals)));
}

/// If a held deposit is credited within the period, its amount moves from `held` to `credited`.
JsonObject totals_json(const Asset& asset, const std::vector<store::Subtotal>& subtotals,
                       std::span<const std::string_view> shown) {
  std::map<std::string_view, SignedAmount> totals;
  for (const store::Subtotal& part : subtotals) {
    totals["opening"] += part.before;
    totals["closing"] += part.before + part.booked;
    totals["credited"] += part.credited - part.rounding;
    totals["rounding"] += part.rounding;
    totals["settled"] += part.settled;

    const SignedAmount rest = part.booked - part.credited - part.settled;
    if (part.kind == "opening") {
      totals["imported"] += rest;
    } else if (part.kind == "change") {
      // The change comes back as an internal deposit, and the two cancel out.
      totals["internal"] += rest;
    } else if (part.kind == "payout") {
      totals["paid_out"] += SignedAmount() - rest;
    } else if (part.kind == "swept" || part.kind == "fee") {
      totals[part.kind == "fee" ? "fees" : "swept"] += SignedAmount() - rest;
    } else {
      totals[part.kind == "exception" ? "held" : std::string_view(part.kind)] += rest;
    }
  }
  Fields fields(shown.size() + 1);
  fields.add("asset", asset.symbol);
  for (const std::string_view name : shown) {
    fields.add(name, totals[name].to_string(asset.decimals));
  }
  return fields.take();
}

Json fiat_json(store::Transaction& transaction, const Config& config, const store::Report& report,
               const Asset& asset) {
  const std::string& currency = config.rates.currency;
  if (currency.empty()) return nullptr;
  const store::FiatTotal total =
      store::total_fiat_value(transaction, report.network, asset.contract, currency, report.period);
  return Fields()
      .add("currency", currency)
      .add("credited", total.value)
      .add("unvalued", total.unvalued)
      .take();
}

JsonObject gas_json(store::GasTotals totals, const Traits& traits) {
  const int decimals = traits.native_decimals;
  if (traits.has_fee_payer) totals.gas_wallet_fees += std::exchange(totals.address_fees, {});
  return Fields()
      .add("sweeps", totals.sweeps)
      .add("top_ups", totals.top_ups.to_string(decimals))
      .add("gas_wallet_fees", totals.gas_wallet_fees.to_string(decimals))
      .add("address_fees", totals.address_fees.to_string(decimals))
      .take();
}

Json hot_wallet_json(store::Transaction& transaction, const Config& config,
                     const ChainConfig& chain, const store::Period& period) {
  const std::string network = chain.network.key();
  const std::optional<HotWallet> wallet = store::find_hot_wallet(transaction, network);
  if (!wallet) return nullptr;
  JsonArray totals;
  for (const Asset& asset : chain.network.assets) {
    totals.emplace_back(totals_json(
        asset,
        store::load_subtotals(transaction, network, asset.contract, ledger_unit(asset, config),
                              period, /*of_hot_wallet=*/true),
        hot_wallet_total_names));
  }
  const store::PayoutTotals payouts =
      store::total_payouts(transaction, network, period.from, period.to);
  return Fields()
      .add("address", chain.family().format_address(wallet->address))
      .add("payouts", payouts.count)
      .add("payout_fees", payouts.fees.to_string(chain.family().traits().native_decimals))
      .add("unexplained_outflows", store::count_unexplained_outflows(transaction, network))
      .put("totals", std::move(totals))
      .take();
}

JsonArray mismatches_json(store::Transaction& transaction, const ChainConfig& chain) {
  constexpr std::int64_t max_shown = 1000;
  const store::ExceptionFilter open{true, ExceptionKind::balance_mismatch, chain.network.key()};
  JsonArray list;
  for (const Exception& exception :
       store::list_exceptions(transaction, open, {.limit = max_shown}).items) {
    JsonObject shown = mismatch_json(exception.mismatch.value(), chain.family());
    shown.emplace("exception_id", to_json(exception.id));
    list.emplace_back(std::move(shown));
  }
  return list;
}

}  // namespace

store::Report summarize(store::Transaction& transaction, const Config& config,
                        const ChainConfig& chain, const ReportId& id, Time now) {
  store::Report report = store::find_report(transaction, id).value();
  JsonArray totals;
  for (const Asset& asset : chain.network.assets) {
    totals.emplace_back(totals_json(
        asset,
        store::load_subtotals(transaction, report.network, asset.contract,
                              ledger_unit(asset, config), report.period, /*of_hot_wallet=*/false),
        total_names));
    totals.back().as_object().emplace("fiat", fiat_json(transaction, config, report, asset));
  }
  const store::CreditCounts credits =
      store::count_credits(transaction, report.network, report.period);
  const JsonArray mismatches = mismatches_json(transaction, chain);

  std::string_view status = report.unchecked > 0 ? "incomplete" : "balanced";
  const bool is_undelivered = !config.webhooks.is_polled && credits.delivered != credits.events;
  const Json hot_wallet = hot_wallet_json(transaction, config, chain, report.period);
  const bool has_unexplained = !hot_wallet.is_null() && hot_wallet.at("unexplained_outflows") != 0;
  if (!mismatches.empty() || has_unexplained || credits.events != credits.deposits ||
      is_undelivered)
    status = "differences";

  report.ended_at = now;
  report.result = boost::json::serialize(
      Fields()
          .add("status", status)
          .put("mismatches", mismatches)
          .add("estimated_openings", store::count_estimated_openings(transaction, report.network))
          .put("credits", Fields()
                              .add("deposits", credits.deposits)
                              .add("events", credits.events)
                              .add("delivered", credits.delivered)
                              .take())
          .put("totals", std::move(totals))
          .put("hot_wallet", hot_wallet)
          .put("gas", gas_json(store::total_gas(transaction, report.network, report.period),
                               chain.family().traits()))
          .take());
  return report;
}

}  // namespace depositd
