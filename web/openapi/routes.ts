// Every route, by its group. A test holds this to the program's own table, and to its real replies.
import Type, { type TProperties, type TSchema } from 'typebox'
import * as money from './money.ts'
import * as running from './running.ts'
import {
  anyObject,
  array,
  count,
  decimal,
  extend,
  flag,
  id,
  identifier,
  listOf,
  mapOf,
  nullable,
  number,
  object,
  oneOf,
  optional,
  someOf,
  text,
  time,
} from './values.ts'

export interface Route {
  name: string
  summary: string
  query?: TProperties
  body?: TSchema
  /** By status. Text has its media type in place of a schema. */
  replies: Record<number, TSchema | string>
  /** A media type that it takes or gives besides JSON. */
  alsoTakes?: string
  alsoGives?: string
  isOpen?: boolean
}

const paging = {
  limit: count('50 by default, at most 1,000.'),
  after: text('The last id that you have.'),
  offset: count(),
}
const get = (name: string, summary: string, reply: TSchema | string, query?: TProperties): Route => ({
  name,
  summary,
  query,
  replies: { 200: reply },
})
const list = (name: string, summary: string, item: TSchema, filters: TProperties = {}) =>
  get(name, summary, listOf(item), { ...filters, ...paging })
const change = (name: string, summary: string, body: TSchema | undefined, reply: TSchema, status = 200): Route => ({
  name,
  summary,
  body,
  replies: { [status]: reply },
})

const chain = text('Its name in the config.')
const success = object({ success: flag() })
const replayed = object({ delivery_id: text() })
const controlled = object({ chain: text(), result: text() })
const withSecret = extend(running.Endpoint, { secret: text('Shown only here.') })
const sandboxPayment = object({ chain, address: text(), asset: text(), amount: decimal() })

const metadata = Type.Union([anyObject, array(Type.Unknown(), { maxItems: 0 })], {
  description: 'Numbers keep their digits. An empty list, as PHP writes an empty map, counts as an empty object.',
})

const orderRequest = object({
  merchant_order_id: identifier,
  amount: decimal(),
  accepted_assets: array(money.AcceptedAsset),
  expires_at: time(),
  ...someOf({ amount_mode: oneOf('exact', 'auto'), user_id: identifier, metadata }).properties,
})
const checkoutText = someOf({
  title: text(),
  description: text(),
  success_url: text(),
  cancel_url: text(),
  walletconnect_project_id: text(),
})

const endpointSettings = someOf({
  url: text(),
  description: nullable(text()),
  enabled_events: nullable(array(text())),
  redact_metadata: flag(),
  disabled: flag(),
  reply_mode: oneOf('status', 'body'),
  reference_path: nullable(text()),
  retry_after: nullable(array(text())),
})

const providerSettings = someOf({
  name: nullable(text()),
  url: text(),
  ws_url: nullable(text()),
  solidity_url: nullable(text()),
  headers: nullable(mapOf(text())),
  qps: nullable(number),
  priority: nullable(count()),
  daily_limit: nullable(count()),
  disabled: flag(),
})

const importRow = object({
  address: text(),
  ...someOf({ chain, user_id: identifier, label: text(), mode: money.AddressMode }).properties,
})

const importColumns = array(
  object({
    heading: nullable(text('Null if the list has no header.')),
    read_as: nullable(oneOf('address', 'chain', 'user_id', 'label', 'mode')),
  }),
  { description: "Only in a dry run: the CSV file's columns in order, and what each was read as." },
)

export const routes: Record<string, Record<string, Route>> = {
  Addresses: {
    'POST /v1/addresses': change(
      'getOrCreateAddress',
      "Get a user's permanent address",
      object({ chain, user_id: identifier }),
      money.Address,
    ),
    'POST /v1/addresses/import': {
      ...change(
        'importAddresses',
        'Import a list, all or nothing',
        object({ mode: optional(money.AddressMode), addresses: array(importRow) }),
        object({ imported: count(), unchanged: count(), columns: optional(importColumns) }),
      ),
      query: { mode: money.AddressMode, chain, dry_run: flag() },
      alsoTakes: 'text/csv',
    },
    'GET /v1/addresses': list('listAddresses', 'List addresses', money.ListedAddress, {
      chain,
      user_id: text(),
      address: text(),
      mode: money.AddressMode,
      status: money.AddressStatus,
    }),
    'GET /v1/addresses/pools': get('listPools', 'Count the pools', object({ pools: array(money.Pool) })),
    'GET /v1/addresses/{id}': get('getAddress', 'Get an address', money.AddressDetail),
    'PATCH /v1/addresses/{id}': change(
      'updateAddress',
      'Label or retire an address, or correct its user',
      someOf({
        label: nullable(text()),
        mode: money.AddressMode,
        status: money.AddressStatus,
        user_id: text('The right user of a permanent address, or of one that a restore has skipped.'),
        note: text('Required with `user_id`. It goes into the audit log.'),
      }),
      money.Address,
    ),
    'DELETE /v1/addresses/{id}': change(
      'deleteAddress',
      'Delete an unused address, or retire one',
      undefined,
      extend(success, { retired: flag() }),
    ),
  },
  Deposits: {
    'GET /v1/deposits': list('listDeposits', 'List deposits', money.Deposit, {
      chain,
      status: money.DepositStatus,
      user_id: text(),
      address: text(),
      tx_hash: text(),
      payment_order_id: id('po'),
      ledger_reference: text(),
      block_time_from: time(),
      block_time_to: time(),
      credited_at_from: time(),
      credited_at_to: time(),
    }),
    'GET /v1/deposits/{id}': get('getDeposit', 'Get a deposit', money.Deposit),
    'GET /v1/chains/{chain}/transactions/{tx_hash}': get(
      'explainTransaction',
      'Ask the chain why a transaction is or is not a deposit',
      running.Transaction,
    ),
  },
  Orders: {
    'POST /v1/payment-orders': change('createOrder', 'Make an order', orderRequest, money.OrderDetail, 201),
    'GET /v1/payment-orders': list('listOrders', 'List orders', money.Order, {
      status: money.OrderStatus,
      merchant_order_id: text(),
      user_id: text(),
    }),
    'GET /v1/payment-orders/{id}': get('getOrder', 'Get an order', money.OrderDetail),
    'POST /v1/payment-orders/{id}/cancel': change(
      'cancelOrder',
      'Cancel an unpaid order',
      undefined,
      money.OrderDetail,
    ),
    'POST /v1/checkout-sessions': change(
      'createCheckoutSession',
      'Make an order with a checkout page',
      extend(orderRequest, checkoutText.properties),
      money.CheckoutSession,
      201,
    ),
  },
  Exceptions: {
    'GET /v1/exceptions': list('listExceptions', 'List exceptions', money.Exception, {
      status: money.ExceptionStatus,
      kind: money.ExceptionKind,
      chain,
      payment_order_id: id('po'),
      deposit_id: id('dep'),
    }),
    'POST /v1/exceptions': change(
      'reportTransaction',
      'Open one from a complaint',
      object({ chain, tx_hash: text(), note: text() }),
      money.Exception,
      201,
    ),
    'GET /v1/exceptions/{id}': get('getException', 'Get an exception', money.Exception),
    'POST /v1/exceptions/{id}/resolve': {
      name: 'resolveException',
      summary: 'Resolve one; 202 if it awaits a second key',
      body: object({
        action: money.Resolution,
        note: text(),
        ...someOf({ user_id: identifier, tx_hash: text(), reference: text() }).properties,
      }),
      replies: { 200: money.Exception, 202: money.Exception },
    },
  },
  Webhooks: {
    'GET /v1/events': list('listEvents', 'List events, oldest first', running.Event, {
      type: text('A type, or `credits`.'),
      deposit_id: id('dep'),
    }),
    'POST /v1/webhook-endpoints': change(
      'createEndpoint',
      'Add an endpoint',
      extend(endpointSettings, { url: text() }),
      withSecret,
      201,
    ),
    'GET /v1/webhook-endpoints': list('listEndpoints', 'List endpoints', running.Endpoint),
    'GET /v1/webhook-endpoints/{id}': get('getEndpoint', 'Get an endpoint', running.Endpoint),
    'PATCH /v1/webhook-endpoints/{id}': change(
      'updateEndpoint',
      'Change an endpoint',
      endpointSettings,
      running.Endpoint,
    ),
    'DELETE /v1/webhook-endpoints/{id}': change('deleteEndpoint', 'Delete an endpoint', undefined, success),
    'POST /v1/webhook-endpoints/{id}/rotate-secret': change(
      'rotateSecret',
      'Make a new secret; the old one signs for a day more',
      undefined,
      withSecret,
    ),
    'POST /v1/webhook-endpoints/{id}/replay': change(
      'replayEvent',
      'Send it any event',
      object({ event_id: id('evt') }),
      replayed,
    ),
    'POST /v1/webhook-endpoints/{id}/replay-unreceived': change(
      'replayUnreceived',
      'Send it the credits that have reached no endpoint',
      undefined,
      object({ replayed: count() }),
    ),
    'GET /v1/webhook-deliveries': list('listDeliveries', 'List deliveries', running.Delivery, {
      status: running.DeliveryStatus,
      endpoint_id: id('we'),
      event_id: id('evt'),
      payment_order_id: id('po'),
      deposit_id: id('dep'),
    }),
    'POST /v1/webhook-deliveries/replay-dead-letters': change(
      'replayDeadLetters',
      'Send dead letters again',
      someOf({ endpoint_id: id('we'), limit: count() }),
      object({ replayed: count(), items: array(extend(replayed, { original_id: text() })), has_more: flag() }),
    ),
    'GET /v1/webhook-deliveries/{id}': get('getDelivery', 'Get a delivery, with each attempt', running.DeliveryDetail),
    'POST /v1/webhook-deliveries/{id}/replay': change('replayDelivery', 'Send it again', undefined, replayed),
    'POST /v1/contract-watches': change(
      'createWatch',
      "Watch a contract's event",
      object({ chain, contract: text(), event: text(), filters: optional(anyObject) }),
      running.Watch,
      201,
    ),
    'GET /v1/contract-watches': list('listWatches', 'List watches', running.Watch, { chain }),
    'GET /v1/contract-watches/{id}': get('getWatch', 'Get a watch', running.Watch),
    'DELETE /v1/contract-watches/{id}': change('deleteWatch', 'End a watch', undefined, success),
  },
  Funds: {
    'GET /v1/balances': get(
      'listBalances',
      'List unswept funds',
      extend(listOf(money.Balance), { totals: array(money.Funds), gas_wallets: array(money.GasWallet) }),
      { chain, asset: text(), address: text(), ...paging },
    ),
    'POST /v1/sweeps': change(
      'startSweeps',
      'Queue sweeps, or plan them',
      extend(someOf({ asset: text(), address: text(), min_amount: decimal(), dry_run: flag() }), { chain }),
      extend(listOf(money.Sweep), { batch: id('batch'), has_sweeper: flag() }),
      202,
    ),
    'GET /v1/sweeps': list('listSweeps', 'List sweeps', money.Sweep, {
      chain,
      status: money.SweepStatus,
      address: text(),
      tx_hash: text(),
      batch: id('batch'),
    }),
    'GET /v1/sweeps/{id}': get('getSweep', 'Get a sweep', money.Sweep),
    'POST /v1/sweeps/{id}/cancel': change('cancelSweep', 'Cancel one that has not begun', undefined, money.Sweep),
    'POST /v1/reconciliations': change(
      'reconcile',
      'Ask for a report',
      object({ chain, from: optional(time()), to: optional(time()) }),
      running.Report,
      202,
    ),
    'GET /v1/reconciliations': list('listReports', 'List reports', running.Report, { chain }),
    'GET /v1/reconciliations/{id}': {
      ...get('getReport', 'Get a report', running.Report, { format: oneOf('json', 'csv') }),
      alsoGives: 'text/csv',
    },
  },
  Chains: {
    'GET /v1/chains': get('listChains', "Get each chain's state", listOf(running.Chain)),
    'POST /v1/chains/{chain}/pause': change('pauseChain', 'Hold its credits', object({ note: text() }), controlled),
    'POST /v1/chains/{chain}/resume': change(
      'resumeChain',
      'End a pause or a halt',
      object({ note: text(), from_block: optional(count()) }),
      controlled,
    ),
    'POST /v1/chains/{chain}/skip': change(
      'skipBlocks',
      'Pass blocks that no provider has',
      object({ note: text(), to_block: count() }),
      controlled,
    ),
    'GET /v1/chains/{chain}/gaps': list('listGaps', 'List the blocks that could not be traced', running.Gap),
    'POST /v1/chains/{chain}/gaps/dismiss': change(
      'dismissGaps',
      'Stop trying to trace some blocks',
      object({ note: text(), from_block: count(), to_block: count() }),
      controlled,
    ),
    'POST /v1/chains/{chain}/rescans': change(
      'startRescan',
      'Read a range or a transaction again',
      someOf({ from_block: count(), to_block: count(), tx_hash: text(), dry_run: flag() }),
      running.Rescan,
      202,
    ),
    'GET /v1/chains/{chain}/rescans': list('listRescans', 'List rescans', running.Rescan),
    'GET /v1/chains/{chain}/rescans/{id}': get('getRescan', 'Get a rescan', running.Rescan),
    'DELETE /v1/chains/{chain}/rescans/{id}': change('stopRescan', 'Stop a rescan', undefined, running.Rescan),
    'POST /v1/providers': change(
      'addProvider',
      'Add a provider',
      extend(providerSettings, { chain, name: text(), url: text() }),
      running.Provider,
      201,
    ),
    'GET /v1/providers': get('listProviders', 'List providers', listOf(running.Provider), { chain }),
    'GET /v1/providers/{id}': get('getProvider', 'Get a provider', running.Provider),
    'PATCH /v1/providers/{id}': change(
      'updateProvider',
      'Change or disable a provider',
      providerSettings,
      running.Provider,
    ),
    'DELETE /v1/providers/{id}': change('deleteProvider', 'Delete one that the API has added', undefined, success),
  },
  Health: {
    'GET /v1/alerts': list('listAlerts', 'List alerts', running.Alert, { status: running.AlertStatus }),
    'GET /v1/stats': get('getStats', 'Count deposits and deliveries over time', running.Stats, {
      range: oneOf('1h', '24h', '7d'),
    }),
    'GET /metrics': get('getMetrics', 'For Prometheus', 'text/plain'),
    'GET /healthz': { ...get('checkProcess', '200 while the process runs', object({ status: text() })), isOpen: true },
    'GET /readyz': {
      ...get('checkStore', '200 while the store takes writes', object({ status: text() })),
      isOpen: true,
    },
  },
  Access: {
    'POST /v1/api-keys': change(
      'createKey',
      'Make a key',
      extend(someOf({ scope: running.Scope, signing: flag(), networks: array(text()), rate_limit: count() }), {
        name: text(),
      }),
      extend(running.ApiKey, { key: text('Shown only here.') }),
      201,
    ),
    'GET /v1/api-keys': list('listKeys', 'List keys', running.ApiKey),
    'DELETE /v1/api-keys/{id}': change('revokeKey', 'Revoke a key', undefined, running.ApiKey),
    'GET /v1/audit-log': list('listAuditLog', 'List who has changed what', running.LogEntry, {
      by: text("A key's name."),
    }),
    'POST /v1/session': change('signIn', 'Trade a bearer key for a cookie', undefined, running.Session, 201),
    'GET /v1/session': get('getSession', "Get the cookie's session", running.Session),
    'DELETE /v1/session': change('signOut', 'End it', undefined, success),
  },
  Sandbox: {
    'POST /v1/sandbox/pay': change('sandboxPay', 'Pay an address', sandboxPayment, object({ tx_hash: text() })),
    'POST /v1/sandbox/reorg': change(
      'sandboxReorg',
      'Pay it, and lose that in a reorg',
      sandboxPayment,
      object({ tx_hash: text() }),
    ),
    'POST /v1/sandbox/outage': change(
      'sandboxOutage',
      "Break a chain's provider for a while",
      object({ chain, seconds: count() }),
      object({ until: time() }),
    ),
  },
}
