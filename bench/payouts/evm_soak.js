// The payout soak on anvil.
import assert from 'node:assert/strict'
import { formatUnits } from 'viem'
import { HOT_WALLET, Paying, usdc, withdrawal } from '../../tests/support/paying.js'
import { Run, SITE } from './run.js'
import { runSoak } from './soak.js'

const BLOCK_MS = 200

/** One payout in ten is in ether, and no two amounts are equal. */
function nthWithdrawal(number) {
  const amount = formatUnits(BigInt(10_000 + number), 6)
  return withdrawal(`w-${number}`, amount, number % 10 === 9 ? 'ETH' : 'USDC')
}

export async function soak({ count, kills, seed }) {
  await using run = new Run()
  const site = await Paying.start(run, { ...SITE, hasEther: true })
  run.mineEvery(site.node, BLOCK_MS)
  const requests = Array.from({ length: count }, (_, number) => nthWithdrawal(number))
  await runSoak(site, requests, { kills, seed })

  const tokens = requests.filter((request) => request.asset === 'USDC')
  const paid = tokens.reduce((total, request) => total + usdc(request.amount), 0n)
  assert.equal(await site.tokensOf(HOT_WALLET.address), usdc(SITE.tokens) - paid)
}
