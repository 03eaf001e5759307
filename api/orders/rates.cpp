#include "api/routes.hpp"
#include "core/rates/currency.hpp"
#include "events/order.hpp"

namespace depositd::api {
namespace {

net::Response list_rates(Call& call) {
  const RateConfig& settings = call.config.rates;
  const std::string currency =
      call.parameter("currency", parse_currency).value_or(settings.main_currency());
  JsonArray items;
  for (const std::string& symbol : call.config.asset_symbols()) {
    const auto rate = settings.board->find(symbol, currency, call.now);
    items.emplace_back(Fields()
                           .add("asset", symbol)
                           .put("rate", rate ? rate_json(*rate) : Json())
                           .put("error", rate ? Json() : to_json(rate.error()))
                           .take());
  }
  return json_reply(Fields()
                        .add("currency", currency)
                        .add("markup", Margin{.size = settings.markup}.to_string())
                        .put("items", std::move(items))
                        .take());
}

}  // namespace

Routes rate_routes() {
  return {{"GET", "/v1/rates", list_rates, {"currency"}}};
}

}  // namespace depositd::api
