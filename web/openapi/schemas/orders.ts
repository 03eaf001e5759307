import { asset, chain, sequence } from '../fields.ts'
import {
  anyObject,
  array,
  count,
  decimal,
  describe,
  extend,
  flag,
  id,
  nullable,
  object,
  oneOf,
  optional,
  text,
  time,
} from '../values.ts'
import { Credit, Deposit } from './deposits.ts'
import { Rate } from './rates.ts'

export const OrderStatus = oneOf('This value says how far the payment of an order has come.', {
  created: 'The order is waiting for a payment, or for the rest of a payment in parts.',
  detected: 'The payment is in a block.',
  confirmed: 'The payment has the number of confirmations that your config asks for.',
  finalized: 'The payment is final, so the order is paid.',
  reverted:
    'The payment, or a part that the order needs, is no longer on the chain. Only a transfer that returns can still pay the order.',
  expired: 'The order was not paid in time. Your staff can still accept a short or late payment.',
  canceled: 'You canceled the order.',
})

export const AcceptedAsset = object({ chain, asset }, 'This is an asset on one chain that the payer may pay with.')

const orderId = id('po', 'This is the id of the order.')
const reason = nullable(
  text(
    'This is a code for the cause of the change: `order_created`, `part_seen`, `payment_seen`, `depth_reached`, `block_final`, `accepted_by_staff`, `reorg`, `not_paid_in_time` or `canceled_by_merchant`.',
  ),
)

export const PaymentInstruction = extend(
  AcceptedAsset,
  {
    address: text('This is the address that the payer must send this asset to.'),
    amount: decimal('This is the amount of this asset that the payer is asked to send.'),
    min_amount: decimal('This is the smallest amount of this asset that pays the order.'),
    max_amount: nullable(
      decimal('This is the largest amount of this asset that pays the order. It is null if any larger amount pays.'),
    ),
    partial_payments: flag('This is true if several transfers of this asset can add up to the amount.'),
    rate: nullable(
      describe(Rate, "This is the rate that converted the order's price. It is null if the order has no currency."),
    ),
    received: decimal('This is the sum of the deposits of this asset that count towards the order.'),
    remaining: decimal('This is the amount of this asset that is missing. It is 0 once the order has enough.'),
  },
  'A payment instruction says how to pay an order with one asset on one chain.',
)

export const BareOrder = object(
  {
    id: orderId,
    merchant_order_id: text('This is your own id for the order.'),
    amount: decimal(
      'This is the price in `currency`. If the order has no currency, this is the amount to send in any accepted asset, and `amount_mode` `auto` can put that amount a little above `requested_amount`.',
    ),
    currency: nullable(
      text("This is the ISO 4217 code of the price's currency. It is null if the price is in tokens."),
    ),
    requested_amount: decimal('This is the amount that you asked for when you created the order.'),
    status: OrderStatus,
    sequence,
    user_id: nullable(text('This is your id for the user who pays the order. It is null if you named no user.')),
    deposit_id: nullable(
      id(
        'dep',
        'This is the id of the deposit that pays the order, or of the last part. It is null until enough money is in a block.',
      ),
    ),
    pending_tx_hash: nullable(
      text("This is the hash of a payment that is waiting in Bitcoin's mempool. It is null if no payment is waiting."),
    ),
    expires_at: time('This is the deadline for the payment.'),
    metadata: nullable(
      anyObject(
        'This is your own data for the order. It is null if you sent no data, and in webhooks to an endpoint that has `redact_metadata`.',
      ),
    ),
    created_at: time('This is the time when the order was created.'),
    accepted_assets: array(AcceptedAsset, 'This list holds the assets that the payer may pay with.'),
    payment_instructions: array(
      PaymentInstruction,
      'This list holds the address and the amount to pay for each accepted asset.',
    ),
  },
  'An order asks for a payment before a deadline.',
)

const checkoutUrl = text(
  "This is the URL of the order's checkout page. The URL holds a secret, so give the URL only to the payer.",
)

export const Order = extend(
  BareOrder,
  { checkout_url: checkoutUrl },
  'This is an order with the URL of its checkout page.',
)

export const OrderDetail = extend(
  Order,
  {
    timeline: array(
      object({
        from: nullable(describe(OrderStatus, 'This is the status before the change. It is null in the first entry.')),
        to: describe(OrderStatus, 'This is the status after the change.'),
        reason,
        at: time('This is the time when the status changed.'),
      }),
      "This list holds each change of the order's status, oldest first.",
    ),
  },
  'This is an order with the history of its status.',
)

export const CheckoutSession = object(
  {
    id: orderId,
    client_secret: text('This is the secret that opens the checkout page. The `url` already holds this secret.'),
    url: checkoutUrl,
    status: oneOf("This is a summary of the order's status.", {
      open: 'The order has not ended yet.',
      completed: 'The order is paid.',
      expired: 'The order was not paid in time.',
      canceled: 'You canceled the order.',
    }),
    walletconnect_project_id: nullable(text('This field is always null. It exists for the SDKs of StableOps.')),
    expires_at: BareOrder.properties.expires_at,
    created_at: BareOrder.properties.created_at,
    payment_order: describe(Order, 'This is the order that the page asks the payer to pay.'),
    title: nullable(text('This is the heading of the page. It is null if you sent no title.')),
    description: nullable(text('This is the text below the heading. It is null if you sent no description.')),
    success_url: nullable(
      text('This is the URL that the payer goes to after the payment is final. It is null if you sent no such URL.'),
    ),
    cancel_url: nullable(
      text('This is the URL that the payer can go back to without paying. It is null if you sent no such URL.'),
    ),
  },
  'A checkout session is an order whose checkout page has your own texts and links.',
)

export const OrderChange = object(
  {
    payment_order_id: orderId,
    merchant_order_id: BareOrder.properties.merchant_order_id,
    status: OrderStatus,
    sequence,
    amount: BareOrder.properties.amount,
    currency: optional(
      describe(
        BareOrder.properties.currency,
        'This is the currency of `amount`, or null. Events that release 0.1.0 stored do not have this field.',
      ),
    ),
    requested_amount: BareOrder.properties.requested_amount,
    metadata: BareOrder.properties.metadata,
    confirmations: count('This is the number of confirmations that the payment has. It is 0 if there is no payment.'),
    reason,
    deposit: nullable(
      describe(
        Deposit,
        'This is the deposit that pays the order, or the part that the event is about. It is null if the event is not about a payment.',
      ),
    ),
  },
  'This is an order just after its status changed.',
)

export const PartialPayment = extend(
  OrderChange,
  {
    received: PaymentInstruction.properties.received,
    remaining: PaymentInstruction.properties.remaining,
  },
  "This is an unpaid order just after the sum of its parts changed. The sums are in the deposit's asset.",
)

const part = object({
  deposit_id: id('dep', "This is the id of the part's deposit."),
  amount: decimal('This is the amount of the part.'),
})

export const OrderCredit = extend(
  OrderChange,
  {
    deposits: optional(
      array(
        Deposit,
        'This list holds each deposit that pays the order, with `deposit` as its last entry. Events that release 0.1.0 stored do not have this field.',
      ),
    ),
    credit: extend(
      Credit,
      {
        parts: optional(
          array(
            part,
            'This list holds the deposits that add up to `amount`. Events that release 0.1.0 stored do not have this field.',
          ),
        ),
      },
      'This is the one credit for all the deposits that pay the order. Add the money only once for each event id.',
    ),
  },
  'This is an order that has just been paid, with its credit.',
)
