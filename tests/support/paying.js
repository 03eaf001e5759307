// A gateway that pays out on anvil, from a hot wallet that starts with tokens and ether.
import assert from 'node:assert/strict'
import { getAddress, keccak256, parseEther, parseUnits, toHex } from 'viem'
import { mnemonicToAccount } from 'viem/accounts'
import { PHRASE, Sweeping } from './sweeping.js'
import { withPayoutCalls } from './payout_calls.js'

export const HOT_WALLET = mnemonicToAccount(PHRASE, { accountIndex: 2 })
export const usdc = (amount) => parseUnits(amount, 6)

/** Builds the request for a payout. Each id has a recipient of its own, who starts with nothing. */
export function withdrawal(id, amount, asset = 'USDC') {
  const recipient = getAddress(keccak256(toHex(id)).slice(0, 42))
  return { merchant_payout_id: id, chain: 'ethereum', asset, to_address: recipient, amount }
}

export class Paying extends withPayoutCalls(Sweeping) {
  async startNode(t, { tokens = '1000' } = {}) {
    await super.startNode(t)
    await this.node.setBalance({ address: HOT_WALLET.address, value: parseEther('100') })
    await this.invoke('mint', [HOT_WALLET.address], [usdc(tokens)])
    await this.node.mine({ blocks: 4 })
  }

  /** With `isDirect`, the gateway calls anvil itself, so `signed` and `intercept` do nothing. */
  settings({ payouts = '', hasSweeps, isDirect, hasEther = true } = {}) {
    const ether = (text) => (hasEther ? `, ${text}` : '')
    return `webhooks.polled = true
      [chains.ethereum]
      providers = [{ url = "${isDirect ? this.node.url : this.proxyUrl}", qps = 1000000 }]
      assets = ["USDC"${ether('"ETH"')}]
      poll_every = "50ms"
      audit_after = "0s"
      ${hasSweeps ? this.sweepTable() : ''}
      [chains.ethereum.payouts]
      max_amount = { USDC = "5000"${ether('ETH = "5"')} }
      daily_limit = { USDC = "100000000"${ether('ETH = "100"')} }
      ${payouts}`
  }

  /** Gives the recipient's balance on the chain. */
  received({ asset, to_address: address }) {
    return asset === 'ETH' ? this.node.getBalance({ address }) : this.tokensOf(address)
  }

  async assertPaidOnce(...requests) {
    for (const request of requests) {
      const amount = request.asset === 'ETH' ? parseEther(request.amount) : usdc(request.amount)
      const received = await this.received(request)
      assert.equal(received, amount, `${request.merchant_payout_id} paid ${received} units, not ${amount}`)
    }
  }

  /** Checks that each payout has one final event, which is `payout.finalized`, and that there are no others. */
  async assertFinalizedOnce(...requests) {
    const found = []
    for (const type of ['payout.finalized', 'payout.failed', 'payout.canceled']) {
      const events = await this.gateway.list(`/v1/events?type=${type}`)
      found.push(...events.map((event) => `${event.data.merchant_payout_id} ${type}`))
    }
    assert.deepEqual(found.sort(), requests.map((request) => `${request.merchant_payout_id} payout.finalized`).sort())
  }

  /** Gives the number of the hot wallet's transactions that have been mined. */
  minedCount() {
    return this.node.getTransactionCount({ address: HOT_WALLET.address })
  }
}
