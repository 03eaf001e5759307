// How an order's price and progress are shown, on the order's own page and on other pages.
import type { JSX } from 'preact'
import type { Api } from './api'
import { Badge, Money } from './values'

type Order = Api['BareOrder']

export const isUnpaid = (order: Order): boolean => order.status === 'created' || order.status === 'reverted'

export const hasParts = (order: Order): boolean => order.payment_instructions.some((one) => one.received !== '0')

/** Returns the instruction for the deposit's chain and asset, if the order accepts that asset. */
export const instructionFor = (order: Order, deposit: Api['Deposit']): Api['PaymentInstruction'] | undefined =>
  order.payment_instructions.find((one) => one.chain === deposit.chain && one.asset === deposit.asset)

export function Price({ order }: { order: Order }): JSX.Element {
  const assets = [...new Set(order.accepted_assets.map((one) => one.asset))]
  return <Money amount={order.amount} asset={order.currency ?? assets.join(' / ')} />
}

/** The status alone would hide the money that is on its way to an unpaid order, or that has already arrived. */
export function OrderBadges({ order }: { order: Order }): JSX.Element {
  return (
    <>
      <Badge value={order.status} /> {isUnpaid(order) && hasParts(order) && <Badge value="partly_paid" />}{' '}
      {order.pending_tx_hash && <Badge value="in_mempool" />}
    </>
  )
}
