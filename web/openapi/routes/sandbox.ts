import { asset, chain, txHash } from '../fields.ts'
import { change, type Routes } from '../route.ts'
import { count, decimal, object, text, time } from '../values.ts'

const payment = object({
  chain,
  address: text('This is the address to pay.'),
  asset,
  amount: decimal('This is the amount to pay.'),
})
const paid = object({ tx_hash: txHash })

export const sandbox: Routes = {
  'POST /v1/sandbox/pay': change('sandboxPay', 'Pay an address', payment, paid),
  'POST /v1/sandbox/reorg': change(
    'sandboxReorg',
    'Pay an address, and then lose the payment in a reorg',
    payment,
    paid,
  ),
  'POST /v1/sandbox/outage': change(
    'sandboxOutage',
    "Break a chain's provider for a while",
    object({ chain, seconds: count('This is the length of the outage in seconds, up to 3,600.') }),
    object({ until: time('This is the time when the provider works again.') }),
  ),
}
