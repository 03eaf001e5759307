import { metadata } from '../fields.ts'
import { change, filters, get, list, type Routes, statusFilter } from '../route.ts'
import { AcceptedAsset, CheckoutSession, Order, OrderDetail, OrderStatus, Rates } from '../schemas/index.ts'
import { array, decimal, describe, extend, flag, identifier, object, oneOf, someOf, text, time } from '../values.ts'

const tolerance = describe(
  someOf({
    under: text(
      "This is how much less still pays the order: a percentage below 100% such as `1%`, or an amount in the order's unit such as `1.5`.",
    ),
    over: text("This is how much more still pays the order: a percentage, an amount in the order's unit, or `any`."),
  }),
  'This says how far a payment may differ from the amount, at an address that serves only this order. The default is `orders.tolerance` from your config. Without that setting, an order with a currency takes any larger amount, and any other order needs the exact amount.',
)

const orderRequest = object({
  merchant_order_id: identifier(
    'This is your own unique id for the order. If you repeat the same request, you get the same order again.',
  ),
  amount: decimal(
    'This is the price in `currency`. Without a currency, the number is the same in every accepted asset.',
  ),
  accepted_assets: array(
    AcceptedAsset,
    'This list holds the assets that the payer may pay with, from 1 to 32. Without a currency, list only assets of equal value.',
  ),
  expires_at: time('This is the deadline for the payment, at most 30 days from now.'),
  ...someOf({
    currency: text(
      'This is the ISO 4217 code of the currency of `amount`, such as `EUR`. depositd converts the price once, for each accepted asset. If one of those assets has no rate, the status is 503 and the code is `rate_unavailable`.',
    ),
    tolerance,
    partial_payments: flag(
      'If this is true, several transfers of one asset can add up to the amount, at an address that serves only this order. The default is `orders.partial_payments` from your config. Without that setting, only an order with a currency takes parts.',
    ),
    amount_mode: oneOf('This value says what happens if the amount clashes with another order at the same address.', {
      exact: 'depositd refuses the order with status 409. This is the default for an order with no currency.',
      auto: 'depositd adds a small amount, always below 1, to make the amount unique. This is the default for an order with a currency.',
    }),
    user_id: identifier("This is your id for the user who pays. The order then uses that user's permanent address."),
    metadata,
  }).properties,
})

const checkoutText = someOf({
  title: text('This is the heading of the checkout page.'),
  description: text('This is the text below the heading.'),
  success_url: text(
    'This is the URL that the payer goes to after the payment is final. Do not credit on that visit, but wait for the webhook.',
  ),
  cancel_url: text('This is the URL that the payer can go back to without paying.'),
  walletconnect_project_id: text('depositd ignores this field. It exists for the SDKs of StableOps.'),
})

export const orders: Routes = {
  'POST /v1/payment-orders': change('createOrder', 'Create an order', orderRequest, OrderDetail, 201),
  'GET /v1/payment-orders': list('listOrders', 'List orders', Order, {
    status: statusFilter(OrderStatus),
    merchant_order_id: text('Return only the order that has this id of yours.'),
    user_id: filters.user_id,
  }),
  'GET /v1/payment-orders/{id}': get('getOrder', 'Get an order', OrderDetail),
  'POST /v1/payment-orders/{id}/cancel': change('cancelOrder', 'Cancel an unpaid order', undefined, OrderDetail),
  'POST /v1/checkout-sessions': change(
    'createCheckoutSession',
    'Create an order with your own texts on its checkout page',
    extend(orderRequest, checkoutText.properties),
    CheckoutSession,
    201,
  ),
  'GET /v1/rates': get('getRates', 'Get the current exchange rates', Rates, {
    currency: text(
      'This is the ISO 4217 code of the currency. The default is `rates.currency` from your config, or else `USD`.',
    ),
  }),
}
