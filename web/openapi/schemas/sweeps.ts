import { amountRaw, asset, chain } from '../fields.ts'
import { array, count, decimal, flag, id, nullable, object, oneOf, text, time } from '../values.ts'
import { Address, Funds } from './addresses.ts'
import { OutgoingTransaction } from './transactions.ts'

export const SweepStatus = oneOf('This value says how far a sweep has come.', {
  queued: 'The sweep is waiting for its turn.',
  waiting: 'Something holds the sweep back, and `reason` names the cause. The sweep continues by itself.',
  sending: "The sweep's transactions are under way.",
  finalized: 'The transfer is in a final block.',
  failed: 'The sweep did not succeed. The money is still at the address.',
  skipped: 'depositd has no key for the address, the money is gone, or the sweep would cost more than it moves.',
  canceled: 'You canceled the sweep before it began.',
  planned: 'The sweep is a dry run, so depositd sends nothing.',
})

export const Sweep = object(
  {
    id: id('sweep', 'This is the id of the sweep.'),
    status: SweepStatus,
    reason: nullable(
      text(
        'This is the reason why the sweep is waiting, has failed or was skipped. It is null if there is nothing to explain.',
      ),
    ),
    chain,
    asset: text(
      "This is the asset's symbol. If the sweep was requested with `contract`, this is the token's contract.",
    ),
    address: text('This is the address that the funds are taken from.'),
    amount: decimal(
      'This is the amount that the sweep moves. On Bitcoin, the fee is already subtracted. If the sweep was requested with `contract`, the amount is in the smallest unit of the token.',
    ),
    amount_raw: amountRaw,
    fee: decimal("This is the total cost of the sweep's final transactions, in the native coin."),
    transactions: array(OutgoingTransaction, 'This list holds the transactions of the sweep, oldest first.'),
    batch: nullable(
      id('batch', 'This is the id that all sweeps of one request share. It is null for an automatic sweep.'),
    ),
    by: nullable(text('This is the name of the API key that asked for the sweep. It is null for an automatic sweep.')),
    dry_run: flag('This is true if the sweep is only a plan.'),
    created_at: time('This is the time when the sweep was queued.'),
    ended_at: nullable(time('This is the time when the sweep ended. It is null until then.')),
  },
  'A sweep moves one asset from one address to your treasury, or to the hot wallet if that holds less than `payouts.keep`.',
)

export const Balance = object(
  {
    id: id('bal', 'This is the id of the balance, which you can use for `after`.'),
    chain,
    asset,
    address: text('This is the address that holds the funds.'),
    user_id: Address.properties.user_id,
    amount: Funds.properties.amount,
    amount_raw: amountRaw,
    failed_sweeps: count('This is the number of sweeps of this balance that have failed in a row.'),
  },
  'A balance is the amount of one asset that waits at one address for a sweep.',
)

export const GasWallet = object(
  {
    chain,
    asset: text("This is the symbol of the chain's native coin, which pays the fees."),
    address: text('This is the address of the gas wallet.'),
    balance: nullable(
      decimal('This is the amount that the gas wallet holds. It is null until a sweeper has read the balance.'),
    ),
    shortfall: decimal(
      'This is the amount that you must add to the gas wallet so that the waiting sweeps can continue.',
    ),
    checked_at: nullable(
      time('This is the time when a sweeper last read the balance. It is null if no sweeper has read the balance.'),
    ),
    treasury: text('This is the address that sweeps on this chain send the funds to.'),
  },
  'A gas wallet pays the fees of the sweeps on one chain. Bitcoin has no gas wallet.',
)
