#pragma once

#include "api/orders/checkout_order.hpp"
#include "config/config.hpp"
#include "events/json.hpp"

namespace depositd::api {

/// Returns all that the payer may know about the order. web/checkout/order.ts describes the fields.
/// The document names no user and no sender, and has none of the merchant's own data.
JsonObject checkout_status(const CheckoutOrder& checkout, const Config& config, Time now);

Fields& add_checkout_text(Fields& fields, const CheckoutText& text);

}  // namespace depositd::api
