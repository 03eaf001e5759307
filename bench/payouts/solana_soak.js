// The payout soak on litesvm.
import assert from 'node:assert/strict'
import { formatUnits } from 'viem'
import { HOT_WALLET, SolanaPaying, unitsOf, withdrawal } from '../../tests/support/solana_paying.js'
import { Run, show } from './run.js'
import { runSoak } from './soak.js'

/** Blocks come four times as fast as on the real network, so that a lost transaction soon expires. */
const BLOCK_MS = 50
const HOT_FUNDS = '10000'
/** A round with few payouts is short, so that most kills come after the gateway has sent something. */
const PAYOUTS = 'daily_fees = "1000"\nmax_pending = 32'
/** For one payout in this many, the node loses the first transaction, however often it is sent. */
const LOSS_EVERY = 10

/** One payout in ten is in SOL, and no two amounts are equal. Each amount of SOL covers the rent of a new account. */
function nthWithdrawal(number) {
  const amount = formatUnits(BigInt(10_000 + number), 6)
  return withdrawal(`w-${number}`, amount, number % 10 === 9 ? 'SOL' : 'USDC')
}

/** Makes the node lose some transactions, and gives the set that collects their signatures. */
function loseSome(node) {
  const lost = new Set()
  const seen = new Set()
  node.loses = ({ signature, message }) => {
    // The accounts of a payout's transactions are always the same, and differ from those of other payouts.
    const accounts = message.staticAccounts.join()
    if (!seen.has(accounts) && seen.add(accounts).size % LOSS_EVERY === 0) lost.add(signature)
    return lost.has(signature)
  }
  return lost
}

export async function soak({ count, kills, seed }) {
  await using run = new Run()
  const site = await SolanaPaying.start(run, { hotFunds: HOT_FUNDS, payouts: PAYOUTS })
  const lost = loseSome(site.node)
  run.mineEvery(site.node, BLOCK_MS)
  const requests = Array.from({ length: count }, (_, number) => nthWithdrawal(number))
  await runSoak(site, requests, { kills, seed })

  const total = (amounts, asset) => amounts.reduce((sum, amount) => sum + unitsOf(amount, asset), 0n)
  const fees = (await site.gateway.list('/v1/payouts?')).map((payout) => payout.fee)
  for (const asset of ['USDC', 'SOL']) {
    const paid = requests.filter((request) => request.asset === asset).map((request) => request.amount)
    const spent = total(asset === 'SOL' ? [...paid, ...fees] : paid, asset)
    assert.equal(await site.balance(HOT_WALLET, asset), unitsOf(HOT_FUNDS, asset) - spent)
  }
  await site.assertBalanced()
  show('transactions that the node lost', lost.size)
}
