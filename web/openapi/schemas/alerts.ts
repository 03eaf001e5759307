import { sequence } from '../fields.ts'
import { id, nullable, object, oneOf, text, time } from '../values.ts'

export const AlertKind = oneOf('This is the problem that an alert reports.', {
  no_progress: 'The scan keeps failing, or the chain shows no new block.',
  halted: 'A final block has changed.',
  finality_stalled: 'No new block has become final for too long.',
  falling_behind: 'The scan is more than five minutes behind the chain.',
  blind_spot: 'No provider offers call traces.',
  provider_down: 'A provider keeps failing, or has fallen behind.',
  provider_contradicted: 'The providers disagree about a deposit, so depositd holds the deposit.',
  witness_silent: 'The latest credit went ahead without a check by a second provider.',
  audit_stalled: 'The second reading of final blocks, or a rescan, keeps failing.',
  audit_found_deposit: 'The second reading found a deposit that the first reading had missed.',
  dead_letters: 'An endpoint has deliveries that depositd has given up on.',
  credit_unreceived: 'A credit event has no endpoint to go to.',
  quota_low: 'A provider has used 90% of its `daily_limit`.',
  unusual_silence: 'No deposit has come for much longer than usual.',
  reconciliation_stalled: 'depositd cannot read balances.',
  chain_unfollowed: 'No process is following a chain.',
  mempool_unread: "depositd cannot read Bitcoin's mempool while an order is unpaid.",
  chain_unswept: 'A chain is set up for sweeps, but no sweeper is running.',
  gap_open: 'A chain has blocks that no provider could trace.',
  malformed_transfer: 'A token logged a transfer to your address with no readable amount.',
  chain_removed: 'A chain has left the config, but still has unpaid orders or open deposits.',
  payer_missing: 'A chain is set up for payouts, but no process is sending them.',
  rate_source_failing: 'A source of exchange rates keeps failing, or gives a price that depositd rejects.',
  rate_unavailable: 'An asset has no usable rate, so depositd refuses orders with a currency that accept the asset.',
  gas_low: 'Sweeps are waiting for you to fund the gas wallet.',
  sweeps_stalled: 'The sweeper keeps failing, or sweeps have been held for too long.',
  hot_wallet_low: 'The hot wallet lacks funds for the waiting payouts, or holds less than a fifth of `payouts.keep`.',
  payouts_stalled:
    'Sending keeps failing, a transaction has been pending for 30 minutes, or payouts have waited for over an hour. Both times are longer on Bitcoin, and with a long `replace_after`.',
  payouts_held: 'A recovery after a restore is under way, or some payouts have a `hold`.',
  unexplained_outflow: 'Money has left the hot wallet in a transaction that belongs to no known payout.',
})

export const AlertStatus = oneOf('This value says whether the problem of an alert still exists.', {
  open: 'The problem still exists.',
  cleared: 'The problem has ended.',
})

export const Alert = object(
  {
    id: id('alert', 'This is the id of the alert.'),
    kind: AlertKind,
    status: AlertStatus,
    sequence,
    chain: nullable(
      text('This is the name of the chain that raised the alert. It is null for an alert about the whole gateway.'),
    ),
    subject: nullable(
      text(
        'This is the provider, endpoint, chain, asset or rate source that has the problem. It is null if the kind of alert has no subject.',
      ),
    ),
    message: text('This is a description of the problem for people.'),
    raised_at: time('This is the time when depositd raised the alert.'),
    cleared_at: nullable(time('This is the time when depositd cleared the alert. It is null while the alert is open.')),
  },
  'An alert reports a problem that needs attention from a person.',
)
