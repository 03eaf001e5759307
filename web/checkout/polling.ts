// Keeps the order and its remaining time up to date.
import { useEffect, useState } from 'preact/hooks'
import type { Order } from './order'
import { fetchOrder } from './requests'
import { millisecondsToNextPoll } from './state'

const TICK_MS = 250

/** A moment on both clocks of the device. The wall clock can be set, and the steady clock stops during sleep. */
interface Moment {
  wall: number
  steady: number
}

const currentMoment = (): Moment => ({ wall: Date.now(), steady: performance.now() })

const millisecondsSince = (start: Moment): number => Math.max(Date.now() - start.wall, performance.now() - start.steady)

interface Reply {
  order: Order | null
  askedAt: Moment
}

export interface LiveOrder {
  /** The order is undefined before the first reply, and null if the link names no order. */
  order: Order | null | undefined
  /** This time counts from the server's clock, because the device's clock may be wrong. */
  millisecondsLeft: number
  isOffline: boolean
}

/** Renders the calling component again at each interval. */
function useTick(milliseconds: number): void {
  const [, setTicks] = useState(0)
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), milliseconds)
    return () => clearInterval(timer)
  }, [milliseconds])
}

/** Asks for the order again and again, and at once when the payer or the connection returns. */
function startPolling(onReply: (reply: Reply) => void, onFailure: () => void): void {
  let latest: Order | undefined
  let failures = 0
  let timer: ReturnType<typeof setTimeout> | undefined

  async function poll(): Promise<void> {
    clearTimeout(timer)
    timer = undefined
    const askedAt = currentMoment()
    try {
      const order = await fetchOrder()
      onReply({ order, askedAt })
      if (!order) return
      latest = order
      failures = 0
    } catch {
      failures += 1
      onFailure()
    }
    timer = setTimeout(() => void poll(), millisecondsToNextPoll(latest, document.hidden, failures))
  }

  /** There is no timer while a request is under way, so replies never overtake each other. */
  function wake(): void {
    if (timer !== undefined && !document.hidden) void poll()
  }

  document.addEventListener('visibilitychange', wake)
  for (const event of ['online', 'offline']) addEventListener(event, wake)
  void poll()
}

/** The last reply stays in use while the server is out of reach. */
export function useLiveOrder(): LiveOrder {
  const [reply, setReply] = useState<Reply>()
  const [isOffline, setOffline] = useState(false)
  useTick(TICK_MS)

  useEffect(() => {
    function show(next: Reply): void {
      setReply(next)
      setOffline(false)
    }
    startPolling(show, () => setOffline(true))
  }, [])

  const order = reply?.order
  const millisecondsLeft = order
    ? Date.parse(order.expires_at) - Date.parse(order.now) - millisecondsSince(reply.askedAt)
    : 0
  return { order, millisecondsLeft, isOffline }
}
