import { asset, chain } from '../fields.ts'
import { array, count, decimal, extend, id, nullable, object, oneOf, optional, text, time } from '../values.ts'
import { Mismatch } from './exceptions.ts'

const fiatTotal = object(
  {
    currency: text('This is the currency that `rates.currency` named when the report was made.'),
    credited: decimal("This is the sum of the `fiat_value` of the asset's deposits that were credited in the period."),
    unvalued: count(
      'This is the number of those deposits that have no value in this currency, and are not in the sum.',
    ),
  },
  'This is the value of the credits. It is null if your config does not set `rates.currency`. A report that an earlier release stored does not have this field.',
)

export const Totals = object(
  {
    asset,
    opening: decimal("This is the amount that your addresses held at the start of the period, by depositd's records."),
    imported: decimal('This is the amount that imported addresses already held when you imported them.'),
    credited: decimal('This is the amount that credit events gave, rounded down to `ledger_decimals`.'),
    rounding: decimal('This is the amount that was left over when credits were rounded down.'),
    held: decimal(
      'This is the amount that came into exceptions, minus the amount that left exceptions. The result can be negative.',
    ),
    settled: decimal('This is the amount that left exceptions as `refund`, `refunded` or `settled_externally`.'),
    dust: decimal('These are the deposits that were ignored as dust, minus those that your staff credited or settled.'),
    internal: decimal(
      'These are the deposits that were ignored as your own money, minus those that your staff credited or settled.',
    ),
    historical: decimal(
      'These are the deposits from before `credit_from_block`, minus those that your staff credited or settled.',
    ),
    swept: decimal('This is the amount that was moved out of your addresses.'),
    fees: decimal('This is the amount that your addresses paid in fees.'),
    closing: decimal(
      'This is the amount that your addresses held at the end of the period. It is the sum of `opening` to `historical`, minus `swept` and `fees`.',
    ),
    fiat: optional(nullable(fiatTotal)),
  },
  "The totals show how one asset moved in a report's period.",
)

export const HotWalletTotals = object(
  {
    asset,
    opening: decimal("This is the amount that the hot wallet held at the start of the period, by depositd's records."),
    imported: decimal('This is the amount that the hot wallet already held when depositd began to watch it.'),
    internal: decimal(
      'This is the amount that came to the hot wallet, minus the amount that your staff credited or settled.',
    ),
    credited: decimal(
      "This is the part of the hot wallet's income that your staff credited, rounded down to `ledger_decimals`.",
    ),
    rounding: Totals.properties.rounding,
    settled: decimal("This is the part of the hot wallet's income that your staff refunded or settled by hand."),
    paid_out: decimal('This is the amount that left the hot wallet, including unexplained outflows.'),
    fees: decimal('This is the amount that the hot wallet paid in fees.'),
    closing: decimal(
      'This is the amount that the hot wallet held at the end of the period. It is the sum of `opening` to `settled`, minus `paid_out` and `fees`.',
    ),
  },
  "These totals show how one asset moved through the hot wallet in a report's period.",
)

export const ReportStatus = oneOf('This is the result of a reconciliation report.', {
  running: 'depositd is still checking.',
  balanced: 'Every balance that was checked agrees, and every credit has its event and a delivery.',
  differences:
    'A balance differs, a credit lacks its event or its delivery, or the hot wallet has an unexplained outflow.',
  incomplete: 'depositd could not check some balances.',
})

const balances = object(
  {
    due: count('This is the number of balances that the report has to check.'),
    checked: count('This is the number of balances that depositd has compared with its records.'),
    unchecked: count('This is the number of balances that depositd could not check.'),
  },
  'This is the progress of the balance checks. One balance is one asset at one address.',
)

const credits = object(
  {
    deposits: count(
      'This is the number of deposits that were credited in the period. The parts of one order count as one deposit.',
    ),
    events: count('This is the number of those deposits that have their credit event.'),
    delivered: count('This is the number of those credit events that an endpoint has accepted.'),
  },
  'These are the counts that show whether every credit reached you. The three counts should be equal, unless you poll for events with `webhooks.polled`.',
)

const gas = object(
  {
    sweeps: count('This is the number of sweeps that became final in the period.'),
    top_ups: decimal('This is the amount that the gas wallet sent to your addresses.'),
    gas_wallet_fees: decimal(
      "These are the fees that the gas wallet paid for its own transactions. On Solana, the gas wallet pays all the sweeps' fees.",
    ),
    address_fees: decimal('These are the fees that your addresses paid.'),
  },
  'This is the cost of the sweeps in the period, in the native coin.',
)

const hotWallet = object(
  {
    address: text('This is the address of the hot wallet.'),
    payouts: count('This is the number of payouts whose transaction succeeded in the period.'),
    payout_fees: decimal("These are the fees of the hot wallet's transactions in the period, in the native coin."),
    unexplained_outflows: count('This is the number of outflows that were unexplained when the report was finished.'),
    totals: array(HotWalletTotals, "This list holds the hot wallet's totals of each asset in the period."),
  },
  'This is the account of the hot wallet. It is null if the chain has no hot wallet. A report that an earlier release stored does not have this field.',
)

export const Report = object(
  {
    id: id('rec', 'This is the id of the report.'),
    chain,
    status: ReportStatus,
    from: time("This is the start of the report's period."),
    to: time("This is the end of the report's period."),
    by: nullable(text('This is the name of the API key that asked for the report. It is null for the daily report.')),
    created_at: time('This is the time when the report was requested.'),
    ended_at: nullable(time('This is the time when the report was finished. It is null while the report is running.')),
    balances,
    mismatches: optional(
      array(
        extend(Mismatch, {
          exception_id: id('exc', 'This is the id of the exception that was opened for the mismatch.'),
        }),
        "This list holds the balances that differ from depositd's records.",
      ),
    ),
    estimated_openings: optional(
      count(
        "This is the number of opening balances that depositd took from its first check, because no provider had the balance at the address's import.",
      ),
    ),
    credits: optional(credits),
    totals: optional(
      array(Totals, 'This list holds the totals of each asset at your deposit addresses in the period.'),
    ),
    hot_wallet: optional(nullable(hotWallet)),
    gas: optional(gas),
  },
  "A report compares depositd's records with one chain. The optional fields appear when the report is finished.",
)
