// The order as the payer may see it. api/orders/checkout_status.cpp writes this document.
import type { Api } from '../openapi/types'

export interface PaymentOption {
  chain: string
  asset: string
  amount: string
  /** The sum of the payments that count for this option. */
  received: string
  remaining: string
  /** How much more than `amount` has been received. */
  excess: string
  partial_payments: boolean
  /** The price of one coin in the order's currency. */
  rate: string | null
  /** The server withholds the address and the link once the order should no longer be paid. */
  address: string | null
  wallet_uri: string | null
  has_wallet_qr: boolean
}

export interface Transaction {
  chain: string
  tx_hash: string
  explorer_url: string | null
}

export interface Progress {
  blocks: number
  blocks_left: number
  /** There is no estimate while the gateway does not follow the chain. */
  seconds_left: number | null
}

export type Problem = 'underpaid' | 'overpaid' | 'wrong_asset' | 'wrong_chain' | 'late_payment' | 'duplicate_payment'

export interface Payment extends Transaction {
  asset: string
  amount: string
  /** The time of the payment's block. */
  at: string
  outcome: 'counted' | 'in_review' | 'reviewed' | 'refunding' | 'refunded' | 'dropped'
  /** Why the payment does not pay the order by itself. */
  problem: Problem | null
  /** Set while the payment waits for finality. */
  progress: Progress | null
}

export interface Order {
  id: string
  /** `pending` means that a payment is in the mempool. */
  status: Api['OrderStatus'] | 'pending'
  /** The amount is in `currency`, if the order has one. */
  amount: string
  currency: string | null
  /** The time on the server's clock. */
  now: string
  expires_at: string
  /** The server spreads the requests of all open pages over time. */
  poll_after_ms: number
  paid_at: string | null
  shop_name: string | null
  has_logo: boolean
  options: PaymentOption[]
  pending: Transaction | null
  /** The oldest payment comes first. */
  payments: Payment[]
  title: string | null
  description: string | null
  success_url: string | null
  cancel_url: string | null
}
