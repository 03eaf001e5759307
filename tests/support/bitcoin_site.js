// A gateway on litecoind, through a proxy that answers the requests for a fee estimate.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { addressNamed, MASTER, PAYMENTS, PHRASE, satoshis } from './bitcoin_keys.js'
import { decode, GENESIS, Litecoind } from './litecoind.js'
import { Gateway, until } from './programs.js'
import { withPayoutCalls } from './payout_calls.js'

export const FINAL_AFTER = 6
export const HOT_KEY = MASTER.derive("m/84'/1'/2'/0/0")
export const HOT_WALLET = PAYMENTS.p2wpkh(HOT_KEY.publicKey).address
export const TREASURY = addressNamed('treasury')

export const sweepTable = (more = '') => `[chains.regtest.sweep]
  to = "${TREASURY}"
  max_fee = "0.002"
  max_fee_rate = "100"
  daily_gas = "1"
  ${more}\n`

export const payoutsTable = (more = '') => `[chains.regtest.payouts]
  max_amount.BTC = "5"
  daily_limit.BTC = "1000"
  max_fee = "0.002"
  max_fee_rate = "100"
  daily_fees = "1"
  ${more}\n`

/** Builds the request for a payout. Each id has a recipient of its own, who starts with nothing. */
export function withdrawal(id, amount, kind) {
  return { merchant_payout_id: id, chain: 'regtest', asset: 'BTC', to_address: addressNamed(id, kind), amount }
}

export class BitcoinSite extends withPayoutCalls(Object) {
  /** Each transaction that depositd has sent, by its id. */
  signed = new Map()
  /** The estimate in sat/vB. With null, the node answers, and it has no estimate. */
  feeRate = null

  /** Starts a node, and a gateway that has a keystore. `tables` follows the chain's settings. */
  static async start(t, tables) {
    const site = await this.startNode(t)
    site.gateway = site.newGateway(t, tables)
    await site.gateway.run(['wallet', 'restore'], PHRASE)
    await site.startGateway()
    return site
  }

  static async startNode(t) {
    const site = new this()
    site.node = await Litecoind.start(t)
    const proxy = createServer((request, response) => site.#answer(request, response).catch(() => response.destroy()))
    await once(proxy.listen(0, '127.0.0.1'), 'listening')
    site.proxyUrl = `http://127.0.0.1:${proxy.address().port}`
    t.after(() => {
      proxy.close()
      proxy.closeAllConnections()
    })
    return site
  }

  newGateway(t, tables) {
    return new Gateway(t, `keystore.path = "keystore.json"\n${this.settings()}${tables}`)
  }

  settings() {
    return `webhooks.polled = true
      [chains.regtest]
      family = "bitcoin"
      network = "regtest"
      genesis = "${GENESIS}"
      providers = [{ url = "${this.proxyUrl}", qps = 100000 }]
      assets = ["BTC"]
      poll_every = "50ms"
      audit_after = "0s"\n`
  }

  async startGateway() {
    await this.gateway.start()
    await until('the scan', async () => (await this.gateway.call('/v1/chains')).items[0].state === 'live')
  }

  async #answer(request, response) {
    const body = await text(request)
    const { id, method, params } = JSON.parse(body)
    if (method === 'estimatesmartfee' && this.feeRate !== null)
      return response.end(JSON.stringify({ id, error: null, result: { feerate: this.feeRate / 1e5, blocks: 3 } }))
    const reply = await this.node.post(body)
    if (method === 'sendrawtransaction') {
      const transaction = decode(params[0])
      this.signed.set(transaction.id, transaction)
    }
    response.writeHead(reply.statusCode).end(await text(reply))
  }

  async addressOf(user) {
    return (await this.gateway.call('/v1/addresses', { chain: 'regtest', user_id: user })).address
  }

  /** Mines blocks, and waits until the gateway has read them. By default, all that is in the mempool becomes final. */
  async settle(blocks = FINAL_AFTER) {
    await this.node.mine({ blocks })
    const finalized = (await this.node.call('getblockcount')) - FINAL_AFTER + 1
    await until('finality', async () => (await this.gateway.call('/v1/chains')).items[0].finalized === finalized)
  }

  /** Makes final payments, as `Litecoind.pay` describes them. */
  async fund(...payments) {
    const coins = await this.node.pay(...payments)
    await this.settle()
    return coins
  }

  /** Waits until the mempool has a transaction of depositd that is not among `known`, and gives it. */
  nextInMempool(...known) {
    const isNew = (id) => this.signed.has(id) && !known.some((transaction) => transaction.id === id)
    return until('a transaction', async () => this.signed.get((await this.node.mempool()).find(isNew)), 30)
  }

  /** Gives the fee in satoshis of a transaction in the mempool. */
  async feeOf({ id }) {
    return satoshis((await this.node.call('getmempoolentry', id)).fees.base.toFixed(8))
  }

  mineUntil(what, check) {
    return until(what, async () => (await check()) || void (await this.node.mine({ blocks: 1 })), 30)
  }

  /** Checks that the node has exactly one output for each recipient, with the right amount. */
  async assertPaidOnce(...requests) {
    assert.deepEqual(
      await this.node.coinsOf(...requests.map((request) => request.to_address)),
      requests.map((request) => [satoshis(request.amount)]),
    )
  }

  /** A report waits for the audit, but its period ends at the request. So only a second report has all the totals. */
  async reconcile() {
    await this.#report()
    return this.#report()
  }

  async #report() {
    const { id } = await this.gateway.call('/v1/reconciliations', { chain: 'regtest', from: '2020-01-01T00:00:00Z' })
    return this.mineUntil('the report', async () => {
      const report = await this.gateway.call(`/v1/reconciliations/${id}`)
      return report.ended_at && report
    })
  }
}
