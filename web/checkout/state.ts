// Decides which state the page shows. This file uses no network and no clock.
import type { Order } from './order'

/** `closed` means that the time to pay is over, but the order has not expired yet. `unknown` means a wrong link. */
export type PageState = Order['status'] | 'loading' | 'closed' | 'unknown'

/** The order is undefined before the first reply, and null if the link names no order. */
export function pageState(order: Order | null | undefined, millisecondsLeft: number): PageState {
  if (order === undefined) return 'loading'
  if (order === null) return 'unknown'
  const isPayable = millisecondsLeft > 0 && order.options.every((option) => option.address)
  return order.status === 'created' && !isPayable ? 'closed' : order.status
}

export const hasEnded = (order: Order): boolean => ['finalized', 'expired', 'canceled'].includes(order.status)

export const isPaymentUnderWay = (order: Order): boolean => ['pending', 'detected', 'confirmed'].includes(order.status)
