// The loop that a merchant would write with viem to send token payouts, made as fast as it can be.
// It keeps the nonce itself, waits for no receipt, and works on several payouts at once. Like depositd,
// it estimates gas for each recipient, and stores each signed transaction before it sends it.
import pg from 'pg'
import { createPublicClient, encodeFunctionData, erc20Abi, http, keccak256, parseUnits } from 'viem'

const WORKERS = 16

export class ViemPayer {
  constructor({ nodeUrl, store, account, token, blockMs }) {
    Object.assign(this, { account, token, blockMs })
    this.client = createPublicClient({ transport: http(nodeUrl) })
    this.pool = new pg.Pool({ ...store, max: WORKERS, idleTimeoutMillis: 0 })
    // `end` returns before the connections have closed, so they can still see their server stop.
    this.pool.on('error', (error) => {
      if (!this.pool.ending) throw error
    })
  }

  /** Does the work that a long-running program does only once. */
  async prepare() {
    await this.pool.query(`CREATE TABLE payouts (
      id text PRIMARY KEY, recipient text NOT NULL, amount numeric NOT NULL,
      nonce bigint NOT NULL UNIQUE, tx_hash text NOT NULL, signed text NOT NULL)`)
    await Promise.all(Array.from({ length: WORKERS }, () => this.pool.query('SELECT 1')))
    this.chainId = await this.client.getChainId()
    this.nonce = await this.client.getTransactionCount(this.account)
  }

  async send(requests) {
    const queue = requests.values()
    const work = async () => {
      for (const request of queue) await this.#pay(request)
    }
    await Promise.all(Array.from({ length: WORKERS }, work))
  }

  #fees() {
    if (!this.fees || Date.now() - this.feesAt >= this.blockMs) {
      this.fees = this.client.estimateFeesPerGas()
      this.feesAt = Date.now()
    }
    return this.fees
  }

  async #pay({ merchant_payout_id: id, to_address: recipient, amount }) {
    const args = [recipient, parseUnits(amount, 6)]
    const call = { to: this.token, data: encodeFunctionData({ abi: erc20Abi, functionName: 'transfer', args }) }
    const [gas, fees] = await Promise.all([
      this.client.estimateGas({ ...call, account: this.account.address, blockTag: 'latest', prepare: false }),
      this.#fees(),
    ])
    const nonce = this.nonce++
    const signed = await this.account.signTransaction({ ...call, ...fees, gas, nonce, chainId: this.chainId })
    await this.pool.query({
      name: 'store',
      text: 'INSERT INTO payouts VALUES ($1, $2, $3, $4, $5, $6)',
      values: [id, recipient, amount, nonce, keccak256(signed), signed],
    })
    await this.client.sendRawTransaction({ serializedTransaction: signed })
  }
}
