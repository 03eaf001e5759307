#include <algorithm>
#include <format>
#include <regex>

#include "api/pages.hpp"
#include "api/routes.hpp"
#include "codec/text.hpp"
#include "core/deposits/deposit.hpp"
#include "core/exceptions/exception.hpp"
#include "core/operations/alert.hpp"
#include "core/orders/matching.hpp"
#include "core/orders/order.hpp"
#include "core/outgoing/hot_wallet.hpp"
#include "core/outgoing/payout.hpp"
#include "core/outgoing/sweep.hpp"
#include "core/scan/chain_status.hpp"
#include "core/webhooks/delivery.hpp"
#include "core/webhooks/event.hpp"
#include "store/access/api_keys.hpp"
#include "store/addresses/addresses.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

const Json document = parse_stored(api::openapi_document());

std::string describe(std::string_view method, std::string_view path, Texts parameters) {
  std::ranges::sort(parameters);
  return std::format("{} {} {}", lower_case(method),
                     std::regex_replace(std::string(path), std::regex(R"(\{\w*\})"), "{}"),
                     join(parameters, " "));
}

/// `omitted` names a value of the enum that the API never uses in this schema.
template <class Enum>
void check_enum(const char* name, std::string_view omitted = "") {
  constexpr auto all = names_of(Enum{});
  Texts expected(all.begin(), all.end());
  std::erase(expected, omitted);
  CHECK(document.at("components").at("schemas").at(name).at("enum") == to_json(expected));
}

}  // namespace

TEST_CASE("the OpenAPI document has exactly the program's routes and parameters") {
  Texts documented;
  for (const auto& [path, methods] : document.at("paths").as_object()) {
    for (const auto& [method, operation] : methods.as_object()) {
      Texts parameters;
      for (const Json& parameter : operation.at("parameters").as_array()) {
        if (parameter.at("in") == "query") parameters.push_back(text_at(parameter, "/name"));
      }
      documented.push_back(describe(method, path, parameters));
    }
  }
  Texts real = {"get /healthz ", "get /readyz "};
  for (const api::Route& route : api::all_routes()) {
    real.push_back(
        describe(route.method, route.path, {route.parameters.begin(), route.parameters.end()}));
  }
  CHECK_THAT(documented, Catch::UnorderedEquals(real));
}

TEST_CASE("the OpenAPI document has exactly the program's events and kinds") {
  Texts documented;
  for (const auto& webhook : document.at("webhooks").as_object()) {
    documented.emplace_back(webhook.key());
  }
  constexpr auto types = names_of(EventType{});
  CHECK_THAT(documented, Catch::UnorderedEquals(Texts(types.begin(), types.end())));
  check_enum<AlertKind>("AlertKind");
  check_enum<ExceptionKind>("ExceptionKind");
  check_enum<SweepStatus>("SweepStatus");
  check_enum<PayoutStatus>("PayoutStatus");
  check_enum<PayoutHold>("PayoutHold");
  check_enum<Recovery>("Recovery", "none");
  check_enum<StepKind>("StepKind");
  check_enum<StepState>("StepStatus");
  check_enum<ChainState>("ChainState");
  check_enum<OrderStatus>("OrderStatus");
  check_enum<DepositStatus>("DepositStatus");
  check_enum<Settlement>("Settlement");
  check_enum<Ignored>("Ignored");
  check_enum<AddressMode>("AddressMode", "hot_wallet");
  check_enum<AddressMode>("RecipientMode");
  check_enum<DeliveryStatus>("DeliveryStatus");
  check_enum<store::AddressStatus>("AddressStatus");
  check_enum<store::Scope>("Scope");
}

}  // namespace depositd::test
