// Addresses, deposits, orders, exceptions and sweeps. Each export is a named schema of the document.
import {
  anyObject,
  array,
  count,
  decimal,
  extend,
  flag,
  id,
  nullable,
  object,
  oneOf,
  optional,
  text,
  time,
} from './values.ts'

export const AddressMode = oneOf('permanent', 'single', 'shared')
export const AddressStatus = oneOf('available', 'allocated', 'resting', 'active', 'retired')

export const Funds = object({ chain: text(), asset: text(), amount: decimal() })

export const Allocation = object({
  payment_order_id: id('po'),
  amount: decimal(),
  from: time(),
  until: nullable(time()),
  free_at: nullable(time()),
})

export const Address = object({
  id: id('addr'),
  chain: nullable(text('Null for a derived address, which serves its whole family, unless a chain was named.')),
  family: text(),
  address: text(),
  mode: AddressMode,
  status: AddressStatus,
  user_id: nullable(text()),
  label: nullable(text()),
  derivation_index: nullable(count()),
  counts_from_block: nullable(count('Of an imported address.')),
  created_at: time(),
})
export const ListedAddress = extend(Address, { balances: array(Funds) })
export const AddressDetail = extend(ListedAddress, { allocations: array(Allocation) })

export const Pool = object({
  chain: text(),
  mode: AddressMode,
  total: count(),
  available: count(),
  allocated: count(),
  resting: count(),
  retired: count(),
  low: flag(),
})

const ledgerAmount = optional(text('In whole units of `ledger_decimals`, if that is set.'))

export const DepositStatus = oneOf('detected', 'confirmed', 'finalized', 'reverted')
export const Ignored = oneOf('dust', 'internal', 'historical')

export const Settlement = oneOf('credited', 'refunded', 'settled_externally')

export const Deposit = object({
  id: id('dep'),
  status: DepositStatus,
  sequence: count('Rises with each change.'),
  chain: text(),
  asset: text(),
  contract: nullable(text('Null for the native coin.')),
  amount: decimal(),
  amount_raw: decimal(),
  decimals: count(),
  from_address: nullable(text()),
  to_address: text(),
  user_id: nullable(text()),
  payment_order_id: nullable(id('po')),
  tx_hash: text(),
  transfer_index: count(),
  block_number: count(),
  block_hash: text(),
  block_time: time(),
  confirmations: count(),
  ignored: nullable(Ignored),
  // The events that release 0.1.0 has stored lack this field.
  settlement: optional(nullable(Settlement)),
  credited_at: nullable(time()),
  credit_event_id: nullable(id('evt')),
  ledger_reference: nullable(text()),
  ledger_amount: ledgerAmount,
})

export const Credit = object(
  {
    deposit_id: id('dep'),
    user_id: nullable(text()),
    chain: text(),
    asset: text(),
    amount: decimal(),
    ledger_amount: ledgerAmount,
  },
  { description: 'Credit this once for each event id.' },
)

export const OrderStatus = oneOf('created', 'detected', 'confirmed', 'finalized', 'reverted', 'expired', 'canceled')
export const AcceptedAsset = object({ chain: text(), asset: text() })

export const BareOrder = object({
  id: id('po'),
  merchant_order_id: text(),
  amount: decimal('What the payer must send, with any tail.'),
  requested_amount: decimal(),
  status: OrderStatus,
  sequence: count(),
  user_id: nullable(text()),
  deposit_id: nullable(id('dep')),
  pending_tx_hash: nullable(text('A payment that is in the mempool.')),
  expires_at: time(),
  metadata: nullable(anyObject),
  created_at: time(),
  accepted_assets: array(AcceptedAsset),
  payment_instructions: array(extend(AcceptedAsset, { address: text() })),
})
export const Order = extend(BareOrder, { checkout_url: text() })
export const OrderDetail = extend(Order, {
  timeline: array(object({ from: nullable(OrderStatus), to: OrderStatus, reason: nullable(text()), at: time() })),
})

export const CheckoutSession = object({
  id: id('po'),
  client_secret: text(),
  url: text(),
  status: oneOf('open', 'completed', 'expired', 'canceled'),
  walletconnect_project_id: nullable(text()),
  expires_at: time(),
  created_at: time(),
  payment_order: Order,
  title: nullable(text()),
  description: nullable(text()),
  success_url: nullable(text()),
  cancel_url: nullable(text()),
})

export const ExceptionKind = oneOf(
  'underpaid',
  'overpaid',
  'wrong_asset',
  'wrong_chain',
  'late_payment',
  'duplicate_payment',
  'unmatched',
  'retired_address',
  'reported',
  'rejected_by_merchant',
  'balance_mismatch',
  'contradicted_credit',
  'already_settled',
  'internal_transfer',
  'unlisted_asset',
  'paid_before_restore',
)
export const ExceptionStatus = oneOf('open', 'resolved')
export const Resolution = oneOf('credit', 'refunded', 'notify', 'settled_externally', 'ignore')

export const ExceptionStep = object({
  action: text('A resolution, or what has happened by itself, such as `opened` or `reverted`.'),
  proposed: flag('It awaits a second key.'),
  at: time(),
  by: nullable(text()),
  note: nullable(text()),
  user_id: nullable(text()),
  reference: optional(nullable(text())),
  tx_hash: optional(nullable(text('Of a refund.'))),
  verified: optional(flag("Whether a provider has shown the refund's transaction in a block.")),
})

export const Mismatch = object({
  address: text(),
  asset: text(),
  difference: decimal('The chain less the books.'),
  block_number: count(),
})

export const BareException = object({
  id: id('exc'),
  kind: ExceptionKind,
  status: ExceptionStatus,
  sequence: count(),
  chain: text(),
  tx_hash: nullable(text()),
  deposit: nullable(Deposit),
  payment_order_id: nullable(id('po')),
  rejection: nullable(object({ code: count(), message: text(), delivery_id: text() })),
  mismatch: nullable(Mismatch),
  predates_restore: flag(),
  resolution: nullable(ExceptionStep),
  history: array(ExceptionStep),
  created_at: time(),
})

export const Exception = extend(BareException, {
  evidence: object({
    payment_order: nullable(BareOrder),
    address: nullable(
      object({
        id: id('addr'),
        mode: AddressMode,
        user_id: nullable(text()),
        label: nullable(text()),
        retired_at: nullable(time()),
        allocations: array(Allocation),
      }),
    ),
    other_deposits: array(Deposit),
  }),
})

export const SweepStatus = oneOf(
  'queued',
  'waiting',
  'sending',
  'finalized',
  'failed',
  'skipped',
  'canceled',
  'planned',
)
export const StepKind = oneOf('activation', 'top_up', 'delegation', 'transfer', 'reclaim')
export const StepStatus = oneOf('planned', 'pending', 'mined', 'succeeded', 'failed', 'dropped')

export const SweepTransaction = object({
  kind: StepKind,
  status: StepStatus,
  tx_hash: nullable(text()),
  from_address: text(),
  to_address: text(),
  amount: decimal('Of the swept asset in a transfer, and otherwise of the native coin.'),
  max_fee: decimal(),
  fee: nullable(decimal()),
  nonce: nullable(count()),
  block_number: nullable(count()),
  error: nullable(text()),
  signed_at: nullable(time()),
})

export const Sweep = object({
  id: id('sweep'),
  status: SweepStatus,
  reason: nullable(text('Why it waits, or has failed.')),
  chain: text(),
  asset: text(),
  address: text(),
  amount: decimal(),
  amount_raw: decimal(),
  fee: decimal('Of its final transactions, in the native coin.'),
  transactions: array(SweepTransaction),
  batch: nullable(id('batch')),
  by: nullable(text('Null for an automatic one.')),
  dry_run: flag(),
  created_at: time(),
  ended_at: nullable(time()),
})

export const Balance = object({
  id: id('bal'),
  chain: text(),
  asset: text(),
  address: text(),
  user_id: nullable(text()),
  amount: decimal(),
  amount_raw: decimal(),
  failed_sweeps: count('In a row.'),
})

export const GasWallet = object({
  chain: text(),
  asset: text(),
  address: text(),
  balance: nullable(decimal()),
  shortfall: decimal('What it lacks for the sweeps that wait.'),
  checked_at: nullable(time()),
  treasury: text(),
})
