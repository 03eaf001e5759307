import { asset, chain } from '../fields.ts'
import { array, count, decimal, extend, id, nullable, object, oneOf, optional, text, time } from '../values.ts'
import { Mismatch } from './exceptions.ts'

export const Totals = object(
  {
    asset,
    opening: decimal("The amount that your addresses held at the start of the period, by depositd's records."),
    imported: decimal('The amount that imported addresses already held when you imported them.'),
    credited: decimal('The amount that credit events gave, rounded down to `ledger_decimals`.'),
    rounding: decimal('The amount that was left over when credits were rounded down.'),
    held: decimal(
      'The amount that came into exceptions, minus the amount that left exceptions. The result can be negative.',
    ),
    settled: decimal('The amount that left exceptions as `refunded` or `settled_externally`.'),
    dust: decimal('The deposits that were ignored as dust, minus those that your staff credited or settled.'),
    internal: decimal(
      'The deposits that were ignored as your own money, minus those that your staff credited or settled.',
    ),
    historical: decimal(
      'The deposits from before `credit_from_block`, minus those that your staff credited or settled.',
    ),
    swept: decimal('The amount that was moved out of your addresses.'),
    fees: decimal('The amount that your addresses paid in fees.'),
    closing: decimal(
      'The amount that your addresses held at the end of the period. It is the sum of `opening` to `historical`, minus `swept` and `fees`.',
    ),
  },
  "The totals show how one asset moved in a report's period.",
)

export const ReportStatus = oneOf('The result of a reconciliation report.', {
  running: 'depositd is still checking.',
  balanced: 'Every balance that was checked agrees, and every credit has its event and a delivery.',
  differences: 'A balance differs, or a credit lacks its event or its delivery.',
  incomplete: 'depositd could not check some balances.',
})

const balances = object(
  {
    due: count('The number of balances that the report has to check.'),
    checked: count('The number of balances that depositd has compared with its records.'),
    unchecked: count('The number of balances that depositd could not check.'),
  },
  'The progress of the balance checks. One balance is one asset at one address.',
)

const credits = object(
  {
    deposits: count('The number of deposits that were credited in the period.'),
    events: count('The number of those deposits that have their credit event.'),
    delivered: count('The number of those credit events that an endpoint has accepted.'),
  },
  'The counts that show whether every credit reached you. The three counts should be equal, unless you poll for events with `webhooks.polled`.',
)

const gas = object(
  {
    sweeps: count('The number of sweeps that became final in the period.'),
    top_ups: decimal('The amount that the gas wallet sent to your addresses.'),
    gas_wallet_fees: decimal('The fees that the gas wallet paid for its own transactions.'),
    address_fees: decimal('The fees that your addresses paid.'),
  },
  'The cost of the sweeps in the period, in the native coin.',
)

export const Report = object(
  {
    id: id('rec', 'The id of the report.'),
    chain,
    status: ReportStatus,
    from: time("The start of the report's period."),
    to: time("The end of the report's period."),
    by: nullable(text('The name of the API key that asked for the report. It is null for the daily report.')),
    created_at: time('The time when the report was requested.'),
    ended_at: nullable(time('The time when the report was finished. It is null while the report is running.')),
    balances,
    mismatches: optional(
      array(
        extend(Mismatch, { exception_id: id('exc', 'The id of the exception that was opened for the mismatch.') }),
        "The balances that differ from depositd's records.",
      ),
    ),
    estimated_openings: optional(
      count(
        "The number of opening balances that depositd took from its first check, because no provider had the balance at the address's import.",
      ),
    ),
    credits: optional(credits),
    totals: optional(array(Totals, 'The totals of each asset in the period.')),
    gas: optional(gas),
  },
  "A report compares depositd's records with one chain. The optional fields appear when the report is finished.",
)
