// Every type of event. To add a type, add one entry to `eventTypes`.
import Type, { type Static, type TSchema } from 'typebox'
import { LowPool } from './schemas/addresses.ts'
import { Alert } from './schemas/alerts.ts'
import { ContractEvent } from './schemas/contract_events.ts'
import { Credit, Deposit } from './schemas/deposits.ts'
import { DeadLetter } from './schemas/endpoints.ts'
import { BareException } from './schemas/exceptions.ts'
import { OrderChange, OrderCredit, PartialPayment } from './schemas/orders.ts'
import { Payout } from './schemas/payouts.ts'
import { Sweep } from './schemas/sweeps.ts'
import { constant, describe, extend, id, object, time } from './values.ts'

const credit = { credit: Credit }

const eventTypes = {
  'deposit.detected': ['A deposit to a permanent address is in a block.', Deposit],
  'deposit.confirmed': ['A deposit has the number of confirmations that your config asks for.', Deposit],
  'deposit.finalized': ['A deposit is final. Add `data.credit` to your ledger.', extend(Deposit, credit)],
  'deposit.reverted': ['A deposit is no longer on the chain, or now belongs to someone else.', Deposit],
  'payment_order.created': ['An order was created.', OrderChange],
  'payment_order.canceled': ['An order was canceled.', OrderChange],
  'payment.partial': [
    'A part of a payment is in a block, or a reorg has removed a part. The order still has too little.',
    PartialPayment,
  ],
  'payment.detected': ["An order's payment is in a block.", OrderChange],
  'payment.confirmed': ["An order's payment has the number of confirmations that your config asks for.", OrderChange],
  'payment.finalized': [
    "An order's payment is final, or your staff have accepted a payment for the order. Add `data.credit` to your ledger.",
    OrderCredit,
  ],
  'payment.reverted': ["An order's payment is no longer on the chain.", OrderChange],
  'payment.expired': ['An order was not paid in time.', OrderChange],
  'exception.opened': ['An exception needs a decision by a person.', BareException],
  'exception.credited': [
    'A person has credited an exception. Add `data.credit` to your ledger.',
    extend(BareException, credit),
  ],
  'exception.closed': ['An exception was closed without a credit event of its own.', BareException],
  'sweep.finalized': ['The funds of a sweep have reached your treasury or your hot wallet.', Sweep],
  'sweep.failed': ['A sweep has failed, and the funds are still at the address.', Sweep],
  'payout.created': ['A payout was created.', Payout],
  'payout.sent': [
    'depositd has signed a transaction for a payout. The event comes again for each new transaction.',
    Payout,
  ],
  'payout.finalized': [
    'A payout is paid and final. Each payout ends with exactly one of `payout.finalized`, `payout.failed` and `payout.canceled`.',
    Payout,
  ],
  'payout.failed': ['A payout has failed, and was not paid. Release the money in your ledger.', Payout],
  'payout.canceled': ['A payout was canceled, and was not paid. Release the money in your ledger.', Payout],
  'contract.event': ["A watched contract's log is in a block, is final, or has left the chain.", ContractEvent],
  'address.pool.low': ['A pool of addresses is running out.', LowPool],
  'webhook.delivery.failed': ['depositd has given up on a delivery.', DeadLetter],
  'alert.raised': ['A problem needs attention from a person.', Alert],
  'alert.cleared': ['The problem of an alert has ended.', Alert],
} satisfies Record<string, [description: string, data: TSchema]>

type EventTypes = typeof eventTypes
type AnyEvent = {
  [Name in keyof EventTypes]: { id: string; type: Name; timestamp: string; data: Static<EventTypes[Name][1]> }
}[keyof EventTypes]

/** Turns `payment_order.created` into `PaymentOrderCreatedEvent`. */
const schemaName = (type: string): string =>
  `${type.replace(/(?:^|[._])(\w)/g, (_, letter: string) => letter.toUpperCase())}Event`

export const events = Object.entries(eventTypes).map(([type, [description, data]]) => ({
  type,
  description,
  name: schemaName(type),
  schema: object(
    {
      id: id('evt', 'This is the id of the event. An event can arrive more than once, and always has the same id.'),
      type: constant(type, 'This is the type of the event, which decides the fields of `data`.'),
      timestamp: time('This is the time when depositd created the event.'),
      data: describe(data, 'This is the record that the event is about, as the record was at the time of the event.'),
    },
    description,
  ),
}))

export const Event = Type.Unsafe<AnyEvent>({
  description: 'An event reports a change. Read `type` to learn which fields `data` has.',
  oneOf: events.map((event) => event.schema),
  discriminator: {
    propertyName: 'type',
    mapping: Object.fromEntries(events.map(({ type, name }) => [type, `#/components/schemas/${name}`])),
  },
})
