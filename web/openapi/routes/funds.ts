import { chain } from '../fields.ts'
import { change, filters, get, list, paging, type Routes, statusFilter } from '../route.ts'
import { Balance, Funds, GasWallet, Report, Sweep, SweepStatus } from '../schemas/index.ts'
import { array, decimal, extend, flag, id, listOf, object, oneOf, optional, someOf, text, time } from '../values.ts'

const balances = extend(listOf(Balance), {
  totals: array(Funds, 'This list holds the unswept funds of each asset at all addresses together.'),
  gas_wallets: array(
    GasWallet,
    'This list holds the gas wallet of each chain that is set up for sweeps, except Bitcoin.',
  ),
})

const sweepRequest = object({
  chain,
  ...someOf({
    asset: text('Sweep only the asset with this symbol.'),
    address: text('Sweep only this address.'),
    min_amount: decimal('Sweep only the balances of at least this amount. You must send `asset` with this field.'),
    contract: text(
      'This is the contract of a token that your config does not list. Use this field to recover such a token from one address. You must send `address` with this field, and you cannot send `asset` or `min_amount`. Bitcoin has no tokens, and refuses this field.',
    ),
    dry_run: flag('If this is true, depositd plans the sweeps and their cost, and sends nothing.'),
  }).properties,
})

const startedSweeps = extend(listOf(Sweep), {
  batch: id(
    'batch',
    'This is the id that all sweeps of this request share. Use the id as a filter to follow the sweeps.',
  ),
  has_sweeper: flag('This is true if a sweeper is running for the chain. Without a sweeper, the sweeps stay queued.'),
})

const reportRequest = object({
  chain,
  from: optional(time('This is the start of the period. The default is the last midnight UTC before `to`.')),
  to: optional(time('This is the end of the period, which must not be in the future. The default is now.')),
})

const format = oneOf('This is the format of the reply.', {
  json: 'The reply is the whole report. This is the default.',
  csv: 'The reply is a table with the totals of each asset. The report must be finished.',
})

export const funds: Routes = {
  'GET /v1/balances': get('listBalances', 'List the funds that have not been swept', balances, {
    chain: filters.chain,
    asset: text('Return only the balances of the asset with this symbol.'),
    address: filters.address,
    ...paging,
  }),
  'POST /v1/sweeps': change('startSweeps', 'Queue sweeps, or plan them', sweepRequest, startedSweeps, 202),
  'GET /v1/sweeps': list('listSweeps', 'List sweeps', Sweep, {
    chain: filters.chain,
    status: statusFilter(SweepStatus),
    address: filters.address,
    tx_hash: filters.tx_hash,
    batch: id('batch', 'Return only the sweeps of this batch. Dry runs are listed only with this filter.'),
  }),
  'GET /v1/sweeps/{id}': get('getSweep', 'Get a sweep', Sweep),
  'POST /v1/sweeps/{id}/cancel': change('cancelSweep', 'Cancel a sweep that has not begun', undefined, Sweep),
  'POST /v1/reconciliations': change('reconcile', 'Ask for a reconciliation report', reportRequest, Report, 202),
  'GET /v1/reconciliations': list('listReports', 'List reports', Report, { chain: filters.chain }),
  'GET /v1/reconciliations/{id}': { ...get('getReport', 'Get a report', Report, { format }), alsoGives: 'text/csv' },
}
