// Every route, by its group. tests/api/openapi.cpp compares this list with the program's own table.
import type { Routes } from '../route.ts'
import { access } from './access.ts'
import { addresses } from './addresses.ts'
import { chains } from './chains.ts'
import { contractWatches } from './contract_watches.ts'
import { deposits } from './deposits.ts'
import { exceptions } from './exceptions.ts'
import { funds } from './funds.ts'
import { health } from './health.ts'
import { orders } from './orders.ts'
import { payouts } from './payouts.ts'
import { providers } from './providers.ts'
import { sandbox } from './sandbox.ts'
import { webhooks } from './webhooks.ts'

export const groups: Record<string, [description: string, routes: Routes]> = {
  Addresses: ['Give each user a permanent address, or import your own addresses.', addresses],
  Deposits: ['Read the transfers that have come to your addresses.', deposits],
  Orders: ['Ask for a payment before a deadline, with a price in tokens or in a fiat currency.', orders],
  Exceptions: ['Decide what happens to money that fits no rule.', exceptions],
  Payouts: ['Pay withdrawals and refunds from a hot wallet.', payouts],
  Webhooks: ['Receive events, check their deliveries, and watch contracts.', { ...webhooks, ...contractWatches }],
  Funds: ['Move funds to your treasury, and compare the records with the chain.', funds],
  Chains: ['Watch and control how depositd reads each chain.', { ...chains, ...providers }],
  Health: ['Monitor the gateway.', health],
  Access: ['Manage API keys and sessions, and read the audit log.', access],
  Sandbox: ['Cause payments and failures on simulated chains. These routes work only in `depositd sandbox`.', sandbox],
}
