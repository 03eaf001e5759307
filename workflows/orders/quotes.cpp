#include "workflows/orders/quotes.hpp"

#include <algorithm>

#include "codec/input_error.hpp"
#include "core/rates/currency.hpp"
#include "core/refusal.hpp"

namespace depositd {
namespace {

/// Every asset has the same amount, so the tail must suit them all, and the ledger too.
int common_tail_decimals(const Config& config, const OrderRequest& request) {
  constexpr int finest = 3;
  int decimals = std::min(finest, config.ledger_decimals.value_or(finest));
  for (const AcceptedAsset& accepted : request.accepted) {
    decimals = std::min(decimals, accepted.asset->decimals);
  }
  return decimals;
}

AssetQuote fiat_quote(const Config& config, const Order& order, const AcceptedAsset& accepted,
                      Time now) {
  const Asset& asset = *accepted.asset;
  const std::string& currency = order.currency.value();
  const auto rate = config.rates.board->find(asset.symbol, currency, now);
  if (!rate)
    throw Refusal(Refusal::Kind::unavailable, "rate_unavailable", "there is no rate for {}/{}: {}",
                  asset.symbol, currency, rate.error());

  // A cent of the order's own currency can be worth far less than a wallet can send.
  int places = step_decimals(asset, rate->value, minor_decimals(currency));
  if (!is_dollar_token(asset.symbol) && currency != "USD") {
    if (const auto dollars = config.rates.board->find(asset.symbol, "USD", now))
      places = step_decimals(asset, dollars->value, 2);
  }
  return {accepted,
          convert(Decimal::parse(order.requested_amount), config.rates.markup, rate->value, places),
          std::min({places + 1, asset.decimals, 8}), *rate};
}

}  // namespace

std::vector<AssetQuote> quote_order(const Config& config, const OrderRequest& request, Time now) {
  const Order& order = request.order;
  const std::optional<Margin>& under = request.terms.under;
  if (under && under->unit == Margin::Unit::amount &&
      under->size >= Decimal::parse(order.requested_amount))
    throw InputError(
        "tolerance.under: must be below the amount, or any payment would pay the order");
  std::vector<AssetQuote> quotes;
  for (const AcceptedAsset& accepted : request.accepted) {
    const auto& [chain, asset] = accepted;
    try {
      quotes.push_back(order.currency ? fiat_quote(config, order, accepted, now)
                                      : AssetQuote{accepted, order.requested_amount,
                                                   common_tail_decimals(config, request)});
      if (Amount::parse(quotes.back().amount, asset->decimals) < asset->min_amount)
        throw InputError("less than {} is dust", asset->min_amount.to_string(asset->decimals));
    } catch (const InputError& error) {
      throw InputError("amount: for {} on {}, {}", asset->symbol, chain->name, error.what());
    }
  }
  return quotes;
}

}  // namespace depositd
