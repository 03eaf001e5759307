import { filters, get, list, type Routes, statusFilter } from '../route.ts'
import { Deposit, DepositStatus, Transaction } from '../schemas/index.ts'
import { text, time } from '../values.ts'

export const deposits: Routes = {
  'GET /v1/deposits': list('listDeposits', 'List deposits', Deposit, {
    chain: filters.chain,
    status: statusFilter(DepositStatus),
    user_id: filters.user_id,
    address: filters.address,
    tx_hash: filters.tx_hash,
    payment_order_id: filters.payment_order_id,
    ledger_reference: text('Return only the deposits that have this reference from your ledger.'),
    block_time_from: time('Return only the deposits whose block time is this time or later.'),
    block_time_to: time('Return only the deposits whose block time is before this time.'),
    credited_at_from: time('Return only the deposits that were credited at this time or later.'),
    credited_at_to: time('Return only the deposits that were credited before this time.'),
  }),
  'GET /v1/deposits/{id}': get('getDeposit', 'Get a deposit', Deposit),
  'GET /v1/chains/{chain}/transactions/{tx_hash}': get(
    'explainTransaction',
    'Ask the chain why a transaction is or is not a deposit',
    Transaction,
  ),
}
