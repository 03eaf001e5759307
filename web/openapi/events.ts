// Each type of event: when it is sent, and its `data`.
import type { TSchema } from 'typebox'
import { BareException, Credit, Deposit, OrderStatus, Sweep } from './money.ts'
import { Alert } from './running.ts'
import { anyObject, array, count, decimal, extend, id, nullable, object, oneOf, text, time } from './values.ts'

const payment = object({
  payment_order_id: id('po'),
  merchant_order_id: text(),
  status: OrderStatus,
  sequence: count(),
  amount: decimal(),
  requested_amount: decimal(),
  metadata: nullable(anyObject),
  confirmations: count(),
  reason: nullable(text()),
  deposit: nullable(Deposit),
})

const occurrence = object({
  id: id('ce'),
  status: oneOf('detected', 'finalized', 'reverted'),
  sequence: count(),
  watch_id: id('cw'),
  chain: text(),
  contract: text(),
  event: text(),
  args: nullable(anyObject),
  topics: array(text()),
  data: text(),
  tx_hash: text(),
  event_index: count(),
  block_number: count(),
  block_hash: text(),
  block_time: time(),
})

const deadLetter = object({
  delivery_id: text(),
  webhook_endpoint_id: id('we'),
  event_id: id('evt'),
  event_type: text(),
  attempts: count(),
  response_status: nullable(count()),
  error_message: nullable(text()),
})

const credit = { credit: Credit }

export const events: Record<string, [summary: string, data: TSchema]> = {
  'deposit.detected': ['Money to a permanent address is in a block', Deposit],
  'deposit.confirmed': ['It has reached the configured depth', Deposit],
  'deposit.finalized': ['A credit event: it is final', extend(Deposit, credit)],
  'deposit.reverted': ['A reorg has dropped it', Deposit],
  'payment_order.created': ['An order was made', payment],
  'payment_order.canceled': ['An order was canceled', payment],
  'payment.detected': ["An order's payment is in a block", payment],
  'payment.confirmed': ['It has reached the configured depth', payment],
  'payment.finalized': ['A credit event: it is final', extend(payment, credit)],
  'payment.reverted': ['A reorg has dropped it', payment],
  'payment.expired': ['An order was not paid in time', payment],
  'exception.opened': ['Money fits no rule', BareException],
  'exception.credited': ['A credit event: a person has credited it', extend(BareException, credit)],
  'exception.closed': ['It has ended in another way', BareException],
  'sweep.finalized': ['Funds have reached the treasury', Sweep],
  'sweep.failed': ['A sweep has failed', Sweep],
  'contract.event': ["A watched contract's log was seen, is final, or was dropped", occurrence],
  'address.pool.low': ['A pool is running out', object({ chain: text(), available: count(), threshold: count() })],
  'webhook.delivery.failed': ['A delivery is a dead letter', deadLetter],
  'alert.raised': ['Something needs a person', Alert],
  'alert.cleared': ['Its cause has ended', Alert],
}
