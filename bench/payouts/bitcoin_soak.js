// The payout soak on litecoind.
import assert from 'node:assert/strict'
import { btc, PAYMENTS, satoshis, sum } from '../../tests/support/bitcoin_keys.js'
import { BitcoinSite, HOT_WALLET, payoutsTable, withdrawal } from '../../tests/support/bitcoin_site.js'
import { Run, show } from './run.js'
import { runSoak } from './soak.js'

const BLOCK_MS = 400
const FUNDS = Array(8).fill([HOT_WALLET, '5'])
const KINDS = Object.keys(PAYMENTS)

/** The recipients have every kind of address, and no two amounts are equal. */
const nthWithdrawal = (number) => withdrawal(`w-${number}`, btc(BigInt(10_000 + number)), KINDS[number % KINDS.length])

class SoakSite extends BitcoinSite {
  /** The ids of the mined transactions, which are all from the hot wallet. */
  mined = new Set()
  #blocks = 0

  /**
   * Only one block in four takes transactions from the mempool, and the fee estimate rises until that block. So
   * transactions are replaced while the gateway is being killed. Some of the other blocks take a replaced transaction.
   */
  async mine() {
    const turn = this.#blocks++ % 4
    this.feeRate = 2 + 5 * turn
    const block = turn === 0 ? (await this.node.mine({ blocks: 1 }))[0] : await this.#mineReplaced(turn === 3)
    for (const id of (await this.node.call('getblock', block)).tx.slice(1)) this.mined.add(id)
  }

  async #mineReplaced(isWanted) {
    const mempool = await this.node.mempool()
    const firstInputOf = (transaction) => JSON.stringify(transaction?.inputs[0])
    const contested = new Set(mempool.map((id) => firstInputOf(this.signed.get(id))))
    const isReplaced = (one) => !mempool.includes(one.id) && contested.has(firstInputOf(one))
    const replaced = isWanted && this.signed.values().find(isReplaced)
    return replaced ? this.node.mineOnly(replaced.hex) : this.node.mineOnly()
  }

  minedCount() {
    return this.mined.size
  }
}

async function assertBalanced(site, requests) {
  const funded = sum(FUNDS.map(([, amount]) => satoshis(amount)))
  const paid = sum(requests.map((request) => satoshis(request.amount)))
  const fees = sum((await site.gateway.list('/v1/payouts?')).map((payout) => satoshis(payout.fee)))
  const balance = await site.node.balanceOf(HOT_WALLET)
  assert.equal(balance, funded - paid - fees)

  const { status, hot_wallet } = await site.reconcile()
  const { paid_out, fees: booked, closing } = hot_wallet.totals[0]
  assert.deepEqual([status, paid_out, booked, closing], ['balanced', btc(paid), btc(fees), btc(balance)])
  show('fees, on which the node and the books agree', Number(fees), 'sat')
}

export async function soak({ count, kills, seed }) {
  await using run = new Run()
  const site = await SoakSite.start(run, payoutsTable('replace_after = "200ms"\nmax_pending = 4096'))
  await site.fund(...FUNDS)
  const requests = Array.from({ length: count }, (_, number) => nthWithdrawal(number))
  {
    await using mining = new Run()
    mining.mineEvery(site, BLOCK_MS)
    await runSoak(site, requests, { kills, seed })
  }
  show('transactions that lost to a rival of ours', site.signed.size - site.mined.size)
  await assertBalanced(site, requests)

  // A second payment that was still in the mempool has been mined by now.
  await site.assertPaidOnce(...requests)
}
