import { asset, chain, metadata, note, txHash } from '../fields.ts'
import { change, filters, get, list, type Routes, statusFilter } from '../route.ts'
import { HotWallet, Outflow, Payout, PayoutHold, PayoutStatus } from '../schemas/index.ts'
import {
  array,
  count,
  decimal,
  describe,
  flag,
  identifier,
  nullable,
  object,
  oneOf,
  optional,
  text,
} from '../values.ts'

const merchantPayoutId = identifier(
  'This is your own id for the payout, which stays unique for ever. If you repeat the same request, you get the same payout again. A different request with the same id gets status 409.',
)

const payoutRequest = object({
  merchant_payout_id: merchantPayoutId,
  chain,
  asset,
  to_address: text('This is the address to pay.'),
  amount: decimal(
    'This is the amount that the recipient gets. The amount must not be above `payouts.max_amount`. On Bitcoin, it must not be below the dust limit of the address.',
  ),
  user_id: optional(identifier('This is your id for the user who gets the payout.')),
  metadata: optional(metadata),
})

const batchRequest = object({
  payouts: array(
    payoutRequest,
    'This list holds up to 10,000 payouts. If depositd refuses one payout, it creates none of them.',
  ),
  dry_run: optional(flag('If this is true, depositd checks and counts the payouts, and creates nothing.')),
})

const batchTotal = object({
  chain,
  asset,
  count: count('This is the number of new payouts of this asset.'),
  amount: decimal('This is the sum of the new payouts of this asset.'),
  pending_approval: count('This is the number of those payouts that need an approval.'),
})

const batchResult = object({
  created: count('This is the number of new payouts. In a dry run, it is the number that depositd would create.'),
  unchanged: count('This is the number of items that repeat an earlier payout.'),
  totals: array(batchTotal, 'This list holds the totals of the new payouts for each chain and asset.'),
})

const refundRequest = object({
  merchant_payout_id: merchantPayoutId,
  to_address: text(
    'This is the address that gets the refund. Ask the customer for the address, because the sender of the payment may be an exchange.',
  ),
  amount: optional(
    decimal('This is the amount to refund. The default is all of the payment that is not refunded yet.'),
  ),
})

const reviewResult = object({
  status: oneOf('This is the result of your review.', {
    finalized: 'The recipient was paid. depositd sends `payout.finalized`.',
    failed: 'The recipient was not paid. depositd sends `payout.failed`.',
  }),
  note,
})

const explanation = object({
  chain,
  tx_hash: txHash,
  to_address: optional(
    text(
      'Explain only the outflow to this recipient. With `merchant_payout_id`, you must send this field if a Bitcoin transaction has several unexplained outflows.',
    ),
  ),
  merchant_payout_id: optional(
    identifier(
      'This is your id for the payout that the transaction paid. depositd finalizes that payout, and first creates the payout if it is unknown. Send either this field or `note`.',
    ),
  ),
  note: optional(
    text(
      'This text says what the transaction was, if it was not a payout. Send either this field or `merchant_payout_id`.',
    ),
  ),
  payment_order_id: optional(
    text(
      'If the payout was the refund of an order, send the id of that order. The refund then counts towards the total of that order.',
    ),
  ),
})

const explained = object({
  payout: nullable(describe(Payout, 'This is the payout that the transaction paid. It is null if you sent a note.')),
})

export const payouts: Routes = {
  'POST /v1/payouts': change('createPayout', 'Create a payout', payoutRequest, Payout, 201),
  'POST /v1/payouts/batch': change('createPayouts', 'Create many payouts, or check them', batchRequest, batchResult),
  'GET /v1/payouts': list('listPayouts', 'List payouts', Payout, {
    chain: filters.chain,
    status: statusFilter(PayoutStatus),
    hold: describe(PayoutHold, 'Return only the payouts that have this hold.'),
    merchant_payout_id: text('Return only the payout that has this id of yours.'),
    user_id: filters.user_id,
    address: text('Return only the payouts to this address.'),
    tx_hash: filters.tx_hash,
    deposit_id: describe(filters.deposit_id, 'Return only the refunds of the deposit with this id.'),
  }),
  'GET /v1/payouts/{id}': get('getPayout', 'Get a payout', Payout),
  'POST /v1/payouts/{id}/approve': change(
    'approvePayout',
    'Approve a payout that another key asked for',
    undefined,
    Payout,
  ),
  'POST /v1/payouts/{id}/cancel': change('cancelPayout', 'Cancel a payout that is not signed', undefined, Payout),
  'POST /v1/payouts/{id}/release': change('releasePayout', 'Release a payout that a restore holds', undefined, Payout),
  'POST /v1/payouts/{id}/resolve': change('resolvePayout', 'End the review of a payout', reviewResult, Payout),
  'POST /v1/payment-orders/{id}/refunds': change('refundOrder', 'Refund a finalized order', refundRequest, Payout, 201),
  'GET /v1/hot-wallets': get(
    'listHotWallets',
    'List the hot wallets and their balances',
    object({ items: array(HotWallet, 'This list holds the hot wallet of each chain that is set up for payouts.') }),
  ),
  'GET /v1/hot-wallets/outflows': get(
    'listOutflows',
    'List the unexplained outflows of the hot wallets',
    object({ items: array(Outflow, 'This list holds up to 10,000 unexplained outflows of each chain, oldest first.') }),
  ),
  'POST /v1/hot-wallets/outflows/explain': change(
    'explainOutflow',
    'Explain an outflow of a hot wallet',
    explanation,
    explained,
  ),
}
