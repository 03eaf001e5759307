// Decides all that the page shows and asks for. This file uses no network and no clock.
import type { Order, Payment, PaymentOption, Progress } from './order'

export type PageState =
  | Order['status']
  | 'loading'
  /** The link is wrong. */
  | 'unknown'
  /** Some parts have arrived, and the payer has to send the rest. */
  | 'partial'
  /** Parts have arrived in several options, and the payer has to complete one option. */
  | 'split'
  /** Money has arrived that does not pay the order, and staff decide what happens to it. */
  | 'review'
  /** Staff have dealt with such money, but have neither accepted nor refunded it. */
  | 'reviewed'
  /** The time to pay is over, but the order has not expired yet. */
  | 'closed'
  /** The time to pay is over, and the parts are short. */
  | 'short'
  /** The time to pay is over, and the network has dropped the payment. */
  | 'lost'

export interface PageView {
  state: PageState
  /** The options in which the payer may still pay. The list is empty if the payer must not pay. */
  options: PaymentOption[]
  /** An earlier payment may still count, so the page shows how to pay only if the payer asks. */
  warnsOfPayingTwice: boolean
  /** The progress of the payment that the order waits for longest. */
  progress: Progress | null
  /** The link back to the shop. There is none while a payment is under way. */
  exitUrl: string | null
  /** True if the order is paid, and the page has nothing more to tell the payer. */
  mayRedirect: boolean
}

const isInReview = (payment: Payment): boolean => payment.outcome === 'in_review'
const isCounted = (payment: Payment): boolean => payment.outcome === 'counted'
const hasParts = (option: PaymentOption): boolean => option.received !== '0'

/** While the payer may still pay, the latest payment decides, because it is what the payer has just done. */
function payableState({ payments, options }: Order): PageState {
  const latest = payments.at(-1)
  if (latest?.outcome === 'dropped') return 'reverted'
  if (latest?.outcome === 'in_review') return 'review'
  if (latest?.outcome === 'reviewed') return 'reviewed'
  if (payments.some(isCounted)) return options.filter(hasParts).length > 1 ? 'split' : 'partial'
  return payments.some(isInReview) ? 'review' : 'created'
}

/** Money that has arrived matters more than money that was dropped, and both matter more than the clock. */
function overdueState({ status, payments }: Order): PageState {
  if (payments.some(isInReview)) return 'review'
  if (status === 'expired') return 'expired'
  if (payments.some(isCounted)) return 'short'
  return status === 'reverted' || payments.at(-1)?.outcome === 'dropped' ? 'lost' : 'closed'
}

function stateOf(order: Order, hasTime: boolean, isPayable: boolean): PageState {
  switch (order.status) {
    case 'created':
      // The list of payments can be a moment ahead of the status.
      if (order.options.some((option) => option.remaining === '0')) return 'detected'
      return isPayable ? payableState(order) : overdueState(order)
    case 'reverted':
      if (!hasTime) return overdueState(order)
      return order.payments.at(-1)?.outcome === 'in_review' ? 'review' : 'reverted'
    case 'expired':
      return overdueState(order)
    default:
      return order.status
  }
}

/** Parts add up within one option only, so the payer has to go on as they began. */
function openOptions({ options }: Order): PaymentOption[] {
  return options.some(hasParts) ? options.filter(hasParts) : options
}

function slowestProgress({ payments }: Order): Progress | null {
  const waits = payments.filter(isCounted).flatMap((payment) => payment.progress ?? [])
  return waits.sort((left, right) => right.blocks_left - left.blocks_left)[0] ?? null
}

const isUnderWay = (state: PageState): boolean => ['pending', 'detected', 'confirmed'].includes(state)

function exitUrl(order: Order, state: PageState): string | null {
  if (state === 'finalized') return order.success_url
  return isUnderWay(state) || state === 'partial' || state === 'split' ? null : order.cancel_url
}

/** The order is undefined before the first reply, and null if the link names no order. */
export function pageView(order: Order | null | undefined, millisecondsLeft: number): PageView {
  if (!order) {
    const state = order === null ? 'unknown' : 'loading'
    return { state, options: [], warnsOfPayingTwice: false, progress: null, exitUrl: null, mayRedirect: false }
  }
  const hasTime = millisecondsLeft > 0
  const isPayable = hasTime && order.options.every((option) => option.address)
  const state = stateOf(order, hasTime, isPayable)
  return {
    state,
    options: isPayable ? openOptions(order) : [],
    warnsOfPayingTwice: isPayable && ['review', 'reviewed', 'reverted'].includes(state),
    progress: isUnderWay(state) ? slowestProgress(order) : null,
    exitUrl: exitUrl(order, state),
    mayRedirect: state === 'finalized' && !order.payments.some(isInReview),
  }
}

/** An order that has ended can still get a late payment, and staff can still accept an expired order. */
export function millisecondsToNextPoll(order: Order | undefined, isHidden: boolean, failures: number): number {
  const hasEnded = order && ['finalized', 'expired', 'canceled'].includes(order.status)
  if (isHidden) return hasEnded ? 300_000 : 30_000
  if (failures > 0) return Math.min(500 * 2 ** failures, 10_000)
  return Math.max(order?.poll_after_ms ?? 0, hasEnded ? 5000 : 0)
}
