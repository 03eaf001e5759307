// Chains, webhooks, reports and access. Each export is a named schema of the document.
import { Deposit, Mismatch } from './money.ts'
import {
  anyObject,
  array,
  count,
  decimal,
  extend,
  flag,
  id,
  mapOf,
  nullable,
  number,
  object,
  oneOf,
  optional,
  text,
  time,
} from './values.ts'

export const Problem = object(
  {
    type: text(),
    title: text(),
    status: count(),
    code: text('Stable, for programs.'),
    detail: text(),
    message: text(),
  },
  { description: 'RFC 9457.' },
)

export const ChainState = oneOf('syncing', 'live', 'degraded', 'paused', 'halted')
export const ProviderState = oneOf('ok', 'failing', 'disabled')

export const Chain = object({
  chain: text(),
  state: ChainState,
  reason: nullable(text()),
  head: count(),
  scanned: count(),
  finalized: count(),
  scan_gap: count('How far the scan means to stay behind the head.'),
  providers: array(object({ name: text(), state: ProviderState, reason: nullable(text()) })),
  family: text(),
  assets: array(text()),
  block_time_ms: count(),
  explorer: nullable(text("A transaction's page, with `{}` for its hash.")),
  sweeps: flag(),
})

export const Gap = object({
  id: text('The first block, for `after`.'),
  chain: text(),
  from_block: count(),
  to_block: count(),
  missing: oneOf('coins_paid_by_contracts'),
  opened_at: time(),
})

export const Provider = object({
  id: id('prov'),
  chain: text(),
  name: text(),
  source: oneOf('config', 'api', 'config_and_api'),
  state: ProviderState,
  reason: nullable(text()),
  disabled: flag(),
  priority: count(),
  qps: number,
  daily_limit: nullable(count()),
  calls_today: count(),
  websocket: flag(),
})

export const Verdict = oneOf(
  'missed',
  'before_start',
  'not_scanned_yet',
  'recorded',
  'dust',
  'other_token',
  'sweep',
  'untraced',
  'not_our_address',
  'no_transfer',
  'failed',
  'unknown',
)

export const Transaction = object({
  chain: text(),
  tx_hash: text(),
  verdict: Verdict,
  block_number: nullable(count()),
  scanned: count(),
  transfers: array(
    object({
      verdict: Verdict,
      asset: nullable(text('Null for a token that is not configured.')),
      contract: nullable(text()),
      amount: nullable(decimal()),
      amount_raw: decimal(),
      from_address: nullable(text()),
      to_address: nullable(text()),
      deposit_id: nullable(id('dep')),
    }),
    { description: 'Up to 100, ours first.' },
  ),
})

export const Rescan = object({
  id: id('rescan'),
  chain: text(),
  status: oneOf('running', 'done', 'failed'),
  tx_hash: nullable(text()),
  from_block: nullable(count()),
  to_block: nullable(count()),
  next_block: nullable(count()),
  dry_run: flag(),
  found: count(),
  untraced_blocks: count('In these, coins paid by contracts could not be seen.'),
  deposits: array(extend(Deposit, { outcome: oneOf('user', 'order', 'exception', 'ignored') })),
  error: nullable(text()),
  by: text(),
  created_at: time(),
  ended_at: nullable(time()),
})

export const AlertKind = oneOf(
  'no_progress',
  'halted',
  'finality_stalled',
  'falling_behind',
  'blind_spot',
  'provider_down',
  'provider_contradicted',
  'witness_silent',
  'audit_stalled',
  'audit_found_deposit',
  'dead_letters',
  'credit_unreceived',
  'quota_low',
  'unusual_silence',
  'reconciliation_stalled',
  'chain_unfollowed',
  'mempool_unread',
  'chain_unswept',
  'gap_open',
  'malformed_transfer',
  'chain_removed',
  'gas_low',
  'sweeps_stalled',
)
export const AlertStatus = oneOf('open', 'cleared')

export const Alert = object({
  id: id('alert'),
  kind: AlertKind,
  status: AlertStatus,
  sequence: count(),
  chain: nullable(text()),
  subject: nullable(text()),
  message: text(),
  raised_at: time(),
  cleared_at: nullable(time()),
})

export const Stats = object({
  step_seconds: count(),
  items: array(
    object({
      from: time(),
      deposits: mapOf(count('By chain and block time, other than ignored ones.')),
      deliveries: count(),
      latency_p50_ms: nullable(count('A bound that half of them met, from the event to its delivery.')),
      latency_p99_ms: nullable(count()),
    }),
  ),
})

export const Event = object(
  { id: id('evt'), type: text(), timestamp: time(), data: anyObject },
  { description: 'See `webhooks` for each type.' },
)

export const Endpoint = object({
  id: id('we'),
  url: text(),
  description: nullable(text()),
  enabled_events: array(text(), { description: 'Empty for all. `credits` stands for the three credit events.' }),
  redact_metadata: flag(),
  reply_mode: oneOf('status', 'body'),
  reference_path: nullable(text()),
  retry_after: nullable(array(text())),
  disabled_at: nullable(time()),
  created_at: time(),
})

export const DeliveryStatus = oneOf('pending', 'succeeded', 'failed', 'dead_letter')

const outcome = {
  response_status: nullable(count()),
  response_duration_ms: nullable(count()),
  error_message: nullable(text()),
  response_body: nullable(text('Its first 500 bytes.')),
}

export const Delivery = object({
  id: text(),
  webhook_endpoint_id: id('we'),
  event_id: id('evt'),
  event_type: text(),
  payment_order_id: nullable(id('po')),
  status: DeliveryStatus,
  attempts: count(),
  ...outcome,
  next_retry_at: nullable(time()),
  last_attempt_at: nullable(time()),
  succeeded_at: nullable(time()),
  dead_lettered_at: nullable(time()),
  created_at: time(),
  payload: Event,
})
export const DeliveryDetail = extend(Delivery, {
  attempt_log: array(object({ number: count(), at: time(), ...outcome })),
})

export const Watch = object({
  id: id('cw'),
  chain: text(),
  contract: text(),
  event: text(),
  topic: text(),
  filters: anyObject,
  from_block: count(),
  created_at: time(),
})

export const Totals = object({
  asset: text(),
  opening: decimal(),
  imported: decimal(),
  credited: decimal(),
  rounding: decimal(),
  held: decimal(),
  settled: decimal(),
  dust: decimal(),
  internal: decimal(),
  historical: decimal(),
  swept: decimal(),
  fees: decimal(),
  closing: decimal(),
})

export const ReportStatus = oneOf('running', 'balanced', 'differences', 'incomplete')

export const Report = object(
  {
    id: id('rec'),
    chain: text(),
    status: ReportStatus,
    from: time(),
    to: time(),
    by: nullable(text()),
    created_at: time(),
    ended_at: nullable(time()),
    balances: object({ due: count(), checked: count(), unchecked: count() }),
    mismatches: optional(array(extend(Mismatch, { exception_id: id('exc') }))),
    estimated_openings: optional(count()),
    credits: optional(object({ deposits: count(), events: count(), delivered: count() })),
    totals: optional(array(Totals)),
    gas: optional(object({ sweeps: count(), top_ups: decimal(), gas_wallet_fees: decimal(), address_fees: decimal() })),
  },
  { description: 'The optional fields come when it ends.' },
)

export const Scope = oneOf('read_only', 'merchant', 'admin', 'owner')

export const ApiKey = object({
  id: id('key'),
  name: text(),
  scope: Scope,
  signing: flag(),
  networks: array(text()),
  rate_limit: nullable(count()),
  created_at: time(),
  revoked_at: nullable(time()),
})

export const Session = object({ name: text(), scope: Scope, csrf_token: text(), expires_at: time(), sandbox: flag() })

export const LogEntry = object({ id: id('log'), at: time(), by: text(), request: text(), detail: nullable(text()) })
