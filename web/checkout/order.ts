// The order as the payer may see it, and the requests that read it. api/orders/checkout.cpp answers them.
import type { Api } from '../openapi/types'

export interface PaymentOption {
  chain: string
  asset: string
  /** The server withholds the address once the order should no longer be paid. */
  address: string | null
}

export interface Order {
  /** `pending` means that a payment is in the mempool. */
  status: Api['OrderStatus'] | 'pending'
  amount: string
  /** The time on the server's clock. */
  now: string
  expires_at: string
  options: PaymentOption[]
  title: string | null
  description: string | null
  success_url: string | null
  cancel_url: string | null
}

/** The page's own query holds the order's secret, so each request repeats that query. */
const orderUrl = (path: string): string => `${location.pathname}/${path}${location.search}`

export const qrCodeUrl = (optionIndex: number): string => orderUrl(`qr/${optionIndex}`)

/** Returns null if the link names no order, and throws if the server gives no answer. */
export async function fetchOrder(): Promise<Order | null> {
  const response = await fetch(orderUrl('status'), { signal: AbortSignal.timeout(10_000) })
  if (response.status === 404) return null
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  return (await response.json()) as Order
}
