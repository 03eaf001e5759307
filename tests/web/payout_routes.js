// The payouts' part of the test that compares the program with the OpenAPI document.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { renameSync, rmSync } from 'node:fs'
import { promisify } from 'node:util'
import { parseEther } from 'viem'
import { ENV, stop, until } from '../support/programs.js'
import { Sweeping } from '../support/sweeping.js'

const RECIPIENT = '0x70997970C51812dc3A010C7d01b50e0d17dc79C8'
const TRON_RECIPIENT = 'TLa2f6VPqDgRE67v1736s7bJ8Ray5wYjU7'
const Quirk = { blacklisted: 1, movesNothing: 4 }

const payoutRequest = (merchant_payout_id, amount, chain = 'polygon') => ({
  merchant_payout_id,
  chain,
  asset: 'USDC',
  to_address: RECIPIENT,
  amount,
})

/** `order` is paid, and `exception` is open and has a final deposit. Both are on TRON. Returns a payout. */
export async function callPayoutRoutes(contract, sandbox, { order, exception }) {
  const api = contract.connect(sandbox)
  const { key } = await api.createKey({ body: { name: 'ledger', scope: 'payouts' } })
  const ledger = contract.connect({ url: sandbox.url, key })

  const large = await ledger.createPayout({
    body: { ...payoutRequest('large', '1500'), user_id: 7, metadata: { a: 1 } },
  })
  assert.equal((await api.approvePayout(large)).status, 'queued')
  const batch = await ledger.createPayouts({ body: { payouts: [payoutRequest('unwanted', '2000')] } })
  assert.equal(batch.totals[0].pending_approval, 1)
  await ledger.cancelPayout((await ledger.listPayouts({ query: { merchant_payout_id: 'unwanted' } })).items[0])
  assert.equal((await ledger.createPayout({ body: payoutRequest('large', '1') })).code, 'payout_conflict')

  await until('the paid order', async () => (await api.getOrder(order)).status === 'finalized')
  const refund = { merchant_payout_id: 'a refund', to_address: TRON_RECIPIENT, amount: '5' }
  assert.equal((await ledger.refundOrder({ id: order.id, body: refund })).refund_of, order.id)
  const resolved = await api.resolveException({
    id: exception.id,
    body: { action: 'refund', to_address: TRON_RECIPIENT, note: 'seen' },
  })
  assert.equal(resolved.resolution.to_address, TRON_RECIPIENT)

  await until('the payout', async () => (await ledger.getPayout(large)).status === 'finalized')
  await until('the balances', async () => (await ledger.listHotWallets()).items[0].balances.length)
  return large
}

async function backUpAndRestore({ gateway }) {
  const backup = `${gateway.folder}/backup`
  const run = (...args) => promisify(execFile)(process.env.DEPOSITD, [...args, '-c', gateway.config], { env: ENV })
  await run('backup', backup)
  await stop(gateway.child)
  renameSync(`${gateway.folder}/data`, `${gateway.folder}/lost-data`)
  rmSync(`${gateway.folder}/keystore.json`)
  await run('restore', backup, '--skip', '0')
  await gateway.start()
}

/** The sandbox cannot cause a failed payout, a hold or an unexplained outflow, so a chain on anvil causes them. */
export async function causePayoutFaults(t, contract) {
  const site = await Sweeping.start(t, {
    sweep: `[chains.ethereum.payouts]
      max_amount.USDC = "100"
      daily_limit.USDC = "1000"
      approval_above.USDC = "50"`,
  })
  const api = contract.connect(site.gateway)
  const create = (name, amount) => api.createPayout({ body: payoutRequest(name, amount, site.chain) })
  const mineUntil = (what, payout, check) => site.mineUntil(what, async () => check(await api.getPayout(payout)))
  const [{ address }] = (await api.listHotWallets()).items
  await site.node.setBalance({ address, value: parseEther('10') })
  await site.invoke('mint', [address], [500_000_000n])

  await site.invoke('setQuirk', address, Quirk.blacklisted)
  await site.node.mine({ blocks: 1 })
  await mineUntil('the failure', await create('refused', '1'), (payout) => payout.status === 'failed')

  await site.invoke('setQuirk', address, Quirk.movesNothing)
  await site.node.mine({ blocks: 1 })
  const doubtful = await create('doubtful', '2')
  await mineUntil('the review', doubtful, (payout) => payout.hold === 'review')
  await api.resolvePayout({ id: doubtful.id, body: { status: 'failed', note: 'nothing moved' } })

  await site.node.impersonateAccount({ address })
  const tx_hash = await site.node.sendTransaction({
    account: address,
    to: RECIPIENT,
    value: parseEther('1'),
    chain: null,
  })
  await site.node.mine({ blocks: 1 })
  // The audit would find the outflow only after `audit_after`, and a rescan finds it sooner.
  await api.startRescan({ chain: site.chain, body: { tx_hash } })
  await site.mineUntil('the outflow', async () => (await api.listOutflows()).items[0])
  const explained = await api.explainOutflow({ body: { chain: site.chain, tx_hash, merchant_payout_id: 'forgotten' } })
  assert.equal(explained.payout.status, 'finalized')
  for (const event of (await api.listEvents({ query: { limit: 1000 } })).items) contract.checkWebhook(event)

  const unfinished = await create('unfinished', '60')
  await backUpAndRestore(site)
  const restored = contract.connect(site.gateway)
  assert.ok((await restored.listHotWallets()).items[0].recovery)
  assert.equal((await restored.getPayout(unfinished)).hold, 'restored')
  assert.equal((await restored.releasePayout(unfinished)).hold, null)
}
