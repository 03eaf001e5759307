import { asset, chain, sequence } from '../fields.ts'
import {
  anyObject,
  array,
  count,
  decimal,
  describe,
  extend,
  id,
  nullable,
  object,
  oneOf,
  text,
  time,
} from '../values.ts'
import { Deposit } from './deposits.ts'

export const OrderStatus = oneOf('This value says how far the payment of an order has come.', {
  created: 'The order is waiting for a payment.',
  detected: 'The payment is in a block.',
  confirmed: 'The payment has the number of confirmations that your config asks for.',
  finalized: 'The payment is final, so the order is paid.',
  reverted: 'The payment is no longer on the chain. Only the same transfer can still pay the order.',
  expired: 'The order was not paid in time.',
  canceled: 'You canceled the order.',
})

export const AcceptedAsset = object({ chain, asset }, 'This is an asset on one chain that the payer may pay with.')

const orderId = id('po', 'This is the id of the order.')
const reason = nullable(
  text(
    'This is a code for the cause of the change: `order_created`, `payment_seen`, `depth_reached`, `block_final`, `reorg`, `not_paid_in_time` or `canceled_by_merchant`.',
  ),
)

export const BareOrder = object(
  {
    id: orderId,
    merchant_order_id: text('This is your own id for the order.'),
    amount: decimal(
      'This is the exact amount that the payer must send. If `amount_mode` was `auto`, this amount can be a little above `requested_amount`.',
    ),
    requested_amount: decimal('This is the amount that you asked for when you created the order.'),
    status: OrderStatus,
    sequence,
    user_id: nullable(text('This is your id for the user who pays the order. It is null if you named no user.')),
    deposit_id: nullable(
      id('dep', 'This is the id of the deposit that pays the order. It is null until a payment is in a block.'),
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
      extend(AcceptedAsset, { address: text('This is the address that the payer must send this asset to.') }),
      'This list holds the address to pay for each accepted asset.',
    ),
  },
  'An order asks for one exact payment before a deadline.',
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
    requested_amount: BareOrder.properties.requested_amount,
    metadata: BareOrder.properties.metadata,
    confirmations: count('This is the number of confirmations that the payment has. It is 0 if there is no payment.'),
    reason,
    deposit: nullable(
      describe(Deposit, 'This is the deposit that pays the order. It is null if the event is not about a payment.'),
    ),
  },
  'This is an order just after its status changed.',
)
