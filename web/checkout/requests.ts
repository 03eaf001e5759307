// The requests that the page makes. api/orders/checkout.cpp answers them.
import { readParameter } from './link'
import type { Order } from './order'

function orderUrl(path: string, parameters: Record<string, string> = {}): string {
  const query = new URLSearchParams({ client_secret: readParameter('client_secret') ?? '', ...parameters })
  return `${location.pathname}/${path}?${query.toString()}`
}

export const addressQrUrl = (optionIndex: number): string => orderUrl(`qr/${optionIndex}`)

export const walletQrUrl = (optionIndex: number, amount: string): string =>
  orderUrl(`wallet-qr/${optionIndex}`, { amount })

/** Returns null if the link names no order, and throws if the server gives no answer. */
export async function fetchOrder(): Promise<Order | null> {
  const response = await fetch(orderUrl('status'), { signal: AbortSignal.timeout(10_000) })
  if (response.status === 404) return null
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  return (await response.json()) as Order
}
