// Keeps the order and its remaining time up to date.
import { useEffect, useState } from 'preact/hooks'
import { fetchOrder, type Order } from './order'
import { hasEnded } from './state'

const POLL_MS = 1000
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

/** Asks for the order until the order has ended. The last reply stays in use while the server is out of reach. */
export function useLiveOrder(): LiveOrder {
  const [reply, setReply] = useState<Reply>()
  const [isOffline, setOffline] = useState(false)
  useTick(TICK_MS)

  useEffect(() => {
    async function poll(): Promise<void> {
      const askedAt = currentMoment()
      try {
        const order = await fetchOrder()
        setReply({ order, askedAt })
        setOffline(false)
        if (!order || hasEnded(order)) return
      } catch {
        setOffline(true)
      }
      setTimeout(() => void poll(), POLL_MS)
    }
    void poll()
  }, [])

  const order = reply?.order
  const millisecondsLeft = order
    ? Date.parse(order.expires_at) - Date.parse(order.now) - millisecondsSince(reply.askedAt)
    : 0
  return { order, millisecondsLeft, isOffline }
}
