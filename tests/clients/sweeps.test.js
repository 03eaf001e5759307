// Sweeps by the real program on anvil.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { formatEther, isAddressEqual, parseEther, parseGwei, toHex } from 'viem'
import { stop, until } from '../support/programs.js'
import { answer, stepsOf, GAS_WALLET, PAYER, Sweeping, TREASURY } from '../support/sweeping.js'

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0n)

async function fundOne(site) {
  const [address] = await site.addresses(1)
  await site.invoke('mint', [address], [100_000_000n])
  return address
}

/** Names the step of a sweep that a call belongs to. */
function stepOf(site, { method, params }, reply) {
  const isGas = JSON.stringify(params).toLowerCase().includes(GAS_WALLET.slice(2).toLowerCase())
  if (method === 'eth_estimateGas' || method === 'eth_getTransactionCount')
    return `${method} ${isGas} ${params[1] === 'pending'}`
  if (method === 'eth_sendRawTransaction')
    return `send ${site.signed.get(params[0]).from === GAS_WALLET} ${Boolean(reply)}`
  if (method === 'eth_getTransactionReceipt' && reply) return `receipt ${reply.result?.logs.length}`
}

test('200 addresses are swept through kill -9 at every step, each with one top-up', { timeout: 400_000 }, async (t) => {
  const site = await Sweeping.start(t, { sweep: 'daily_gas = "5"' })
  const addresses = await site.addresses(200)
  const amounts = addresses.map((_, i) => 1_000_000n + 1_234_567n * BigInt(i))
  await site.invoke('mint', addresses, amounts)

  // It is killed at the 1st, 20th, 70th and 150th time of each step: before the node has the call, and after.
  const seen = {}
  const kills = {}
  let restart = null
  const killAt = (step) => {
    if (!step || restart) return restart
    seen[step] = (seen[step] ?? 0) + 1
    if (![1, 20, 70, 150].includes(seen[step])) return null
    kills[step] = (kills[step] ?? 0) + 1
    const killed = stop(site.gateway.child, 'SIGKILL')
    restart = killed.then(() => site.gateway.start()).then(() => (restart = null))
    return killed
  }
  site.intercept = async (call, forward) => {
    const isSend = call.method === 'eth_sendRawTransaction'
    const killed = isSend && killAt(stepOf(site, call))
    if (killed) throw await killed
    const reply = await forward()
    await killAt(stepOf(site, call, reply))
    return reply
  }

  const count = () =>
    site.gateway.events('sweep.finalized').then(
      (events) => events.length,
      () => 0,
    )
  await site.mineUntil('all sweeps', async () => (await restart, await sleep(150), await count()) === 200, 300)
  site.intercept = (call, forward) => forward()
  await restart
  t.diagnostic(`kills: ${JSON.stringify(kills)}`)

  assert.equal(Object.keys(kills).length, 13)
  assert.equal(await site.tokensOf(TREASURY), sum(amounts))
  assert.deepEqual(new Set((await site.sweeps()).map(stepsOf)), new Set(['finalized, top_up, transfer']))
  assert.equal(site.signed.size, 400)
  assert.equal(await site.node.getTransactionCount({ address: GAS_WALLET }), 200)
  assert.equal((await site.gateway.events('credits')).length, 200)

  const { status, totals, gas } = await site.reconcile()
  const left = sum(await Promise.all(addresses.map((address) => site.node.getBalance({ address }))))
  const spent = parseEther('10') - (await site.node.getBalance({ address: GAS_WALLET }))
  assert.equal(status, 'balanced')
  assert.deepEqual([totals[0].closing, totals[1].closing], ['0', formatEther(left)])
  assert.deepEqual([totals[1].internal, totals[1].fees], [gas.top_ups, gas.address_fees])
  assert.equal(parseEther(gas.top_ups) + parseEther(gas.gas_wallet_fees), spent)
})

test('awkward tokens each end in a clear state', async (t) => {
  const site = await Sweeping.start(t)
  const addresses = await site.addresses(4)
  for (const [i, address] of addresses.entries()) await site.invoke('setQuirk', address, i + 1)
  await site.invoke('mint', addresses, [40_000_000n, 30_000_000n, 20_000_000n, 10_000_000n])

  const [blacklisted, returnsFalse, returnsNothing, movesNothing] = await site.ended(4)
  assert.match(`${stepsOf(blacklisted)}: ${blacklisted.reason}`, /^failed: it would revert.*blacklisted/)
  assert.equal(`${stepsOf(returnsFalse)}: ${returnsFalse.reason}`, "failed: the token's transfer returns false")
  assert.equal(stepsOf(returnsNothing), 'finalized, top_up, transfer')
  assert.equal(stepsOf(movesNothing), 'failed, top_up, transfer failed')
  assert.equal(await site.tokensOf(TREASURY), 20_000_000n)

  const { items, totals } = await site.gateway.call('/v1/balances?asset=USDC&limit=2')
  const rest = await site.gateway.call(`/v1/balances?asset=USDC&after=${items[1].id}`)
  assert.deepEqual(
    [...items, ...rest.items].map((item) => [item.amount, item.failed_sweeps]),
    [
      ['40', 1],
      ['30', 1],
      ['10', 1],
    ],
  )
  assert.equal(totals[0].amount, '80')
})

test('a top-up that stays pending across a restart is not sent twice', async (t) => {
  const site = await Sweeping.start(t, { sweep: 'replace_after = "200ms"' })
  await fundOne(site)
  await site.settle()
  await sleep(600)
  await stop(site.gateway.child, 'SIGKILL')
  await site.node.request({ method: 'anvil_dropAllTransactions' })
  await site.gateway.start()
  await sleep(1000)

  assert.equal(site.signed.size, 1)
  assert.equal(stepsOf((await site.ended())[0]), 'finalized, top_up, transfer')
})

test('when fees rise, stuck transactions are replaced, with one more top-up and no third', async (t) => {
  const site = await Sweeping.start(t, { sweep: 'replace_after = "200ms"\nmax_gas_price = "500"\nmax_fee = "1"' })
  await fundOne(site)
  await site.settle()
  const transfers = () => [...site.signed.values()].filter((transaction) => transaction.data)
  const mineUntil = (what, gwei, check) => until(what, async () => (await check()) || site.mineAt(gwei))
  // Once a transfer is sent, the base fee outruns it.
  let fee = '10'
  site.intercept = (call, forward) =>
    call.method === 'eth_sendRawTransaction' && site.signed.get(call.params[0]).data && fee
      ? answer(call, '0x00')
      : forward()

  await mineUntil('the transfer', fee, () => transfers().length > 0)
  const [first, replacement] = site.topUps()
  assert.deepEqual([replacement.nonce, replacement.value], [first.nonce, first.value])
  assert.ok(replacement.maxPriorityFeePerGas * 10n >= first.maxPriorityFeePerGas * 11n)

  await mineUntil('a reason', '100', async () => /two top-ups/.test((await site.sweeps())[0].reason))
  assert.equal(await site.node.getTransactionCount({ address: GAS_WALLET }), 2)
  fee = null
  await stop(site.gateway.child)
  await site.gateway.start()
  assert.equal((await site.ended())[0].status, 'finalized')
  assert.equal(await site.node.getTransactionCount({ address: GAS_WALLET }), 2)
})

test('a stuck transfer is replaced under its own nonce, after the one extra top-up that this takes', async (t) => {
  const site = await Sweeping.start(t, { sweep: 'replace_after = "200ms"' })
  await fundOne(site)
  await site.settle()
  await site.node.mine({ blocks: 1 })
  await until('the transfer', async () => (await site.node.getTxpoolStatus()).pending === 1 && site.signed.size === 2)
  await until('its replacement', async () => (await site.tokensOf(TREASURY)) > 0n || site.mineAt('10'))

  const [sweep] = await site.ended()
  assert.equal(stepsOf(sweep), 'finalized, top_up, transfer dropped, top_up, transfer')
  assert.deepEqual(
    sweep.transactions.map((step) => step.nonce),
    [0, 0, 1, 0],
  )
})

test('a reorged sweep is sent again, and a nonce that another tool takes is given up', async (t) => {
  const site = await Sweeping.start(t, { sweep: 'replace_after = "200ms"' })
  await fundOne(site)
  await site.settle()
  await until('the top-up', async () => (await site.node.getTxpoolStatus()).pending === 1)
  await site.node.request({ method: 'anvil_dropAllTransactions' })
  await site.node.setNonce({ address: GAS_WALLET, nonce: 1 })
  // A missing receipt is believed only after five minutes of the chain's time.
  await site.node.setBlockTimestampInterval({ interval: 12 })
  await site.mineUntil('the transfer', async () => (await site.tokensOf(TREASURY)) > 0n)

  await site.node.request({ method: 'anvil_rollback', params: [1] })
  await site.node.request({ method: 'anvil_dropAllTransactions' })
  assert.equal(await site.tokensOf(TREASURY), 0n)
  await stop(site.gateway.child)
  await site.gateway.start()
  assert.equal(stepsOf((await site.ended())[0]), 'finalized, top_up dropped, top_up, transfer')
  assert.equal(await site.tokensOf(TREASURY), 100_000_000n)
})

test('a mined sweep is not given up while another provider has its receipt', async (t) => {
  const site = await Sweeping.start(t, { hasSpare: true })
  await site.node.setBlockTimestampInterval({ interval: 12 })
  site.intercept = (call, forward) => (call.method === 'eth_getTransactionReceipt' ? answer(call, null) : forward())
  await fundOne(site)
  assert.equal(stepsOf((await site.ended())[0]), 'finalized, top_up, transfer')
  assert.equal(await site.tokensOf(TREASURY), 100_000_000n)
})

test("ether is swept less its fee and a rollup's data fee, unless that costs more than it moves", async (t) => {
  const site = await Sweeping.start(t, { sweep: 'min_amount.ETH = "0.00001"' })
  const dataFee = parseEther('0.0001')
  const oracle = `0x7f${toHex(dataFee, { size: 32 }).slice(2)}60005260206000f3`
  await site.node.setCode({ address: '0x420000000000000000000000000000000000000F', bytecode: oracle })
  await stop(site.gateway.child)
  await site.gateway.start()
  const [rich, poor] = await site.addresses(2)
  await site.node.sendTransaction({ account: PAYER, chain: null, to: rich, value: parseEther('1') })
  await site.node.sendTransaction({ account: PAYER, chain: null, to: poor, value: parseEther('0.0003') })

  const [swept, skipped] = await site.ended(2)
  const [transfer] = site.signed.values()
  assert.equal(transfer.value + transfer.gas * transfer.maxFeePerGas + 2n * dataFee, parseEther('1'))
  assert.equal(parseEther(swept.amount), await site.node.getBalance({ address: TREASURY }))
  assert.equal(`${skipped.status}: ${skipped.reason}`, 'skipped: the fee would exceed the amount')
  assert.equal((await site.reconcile()).status, 'balanced')
})

test("Polygon's minimum tip is paid, and an empty gas wallet names its shortfall", async (t) => {
  const site = await Sweeping.start(t, { chain: 'polygon', assets: '["USDC"]', gas: '0' })
  await fundOne(site)
  await site.node.mine({ blocks: 8 })
  const [alert] = await until(
    'the alert',
    async () => (await site.gateway.events('alert.raised')).length && site.gateway.events('alert.raised'),
  )
  const [{ shortfall }] = (await site.gateway.call('/v1/balances')).gas_wallets
  assert.equal(alert.message, `the gas wallet ${GAS_WALLET} lacks ${shortfall} POL for the sweeps that wait`)

  await site.node.setBalance({ address: GAS_WALLET, value: parseEther(shortfall) })
  assert.equal((await site.ended())[0].status, 'finalized')
  assert.deepEqual(
    [...site.signed.values()].map((sent) => sent.maxPriorityFeePerGas),
    [parseGwei('30'), parseGwei('30')],
  )
  assert.equal((await site.gateway.events('alert.cleared')).length, 1)
})

test(
  'a lying provider gets nothing signed beyond the caps, and the sweeps end once it is honest',
  { timeout: 120_000 },
  async (t) => {
    const site = await Sweeping.start(t, { sweep: 'replace_after = "200ms"\nmax_fee = "0.002"\ndaily_gas = "0.05"' })
    const addresses = await site.addresses(6)
    const lies = [
      ['eth_estimateGas', '0x2faf080'],
      ['eth_estimateGas', '0x30d40'],
      ['eth_maxPriorityFeePerGas', toHex(parseGwei('5000'))],
      ['eth_maxPriorityFeePerGas', toHex(parseGwei('8'))],
      ['eth_getTransactionCount', '0x3e8'],
      ['eth_getBalance', '0x0'],
    ]
    for (const [i, [method, result]] of lies.entries()) {
      site.intercept = (call, forward) => (call.method === method ? answer(call, result) : forward())
      await site.invoke('mint', [addresses[i]], [1_000_000n])
      for (let blocks = 0; blocks < 10; blocks++) await Promise.all([site.node.mine({ blocks: 1 }), sleep(150)])
    }
    site.intercept = (call, forward) => forward()
    await site.ended(6)

    const costOf = (sent) => sent.gas * sent.maxFeePerGas + (sent.value ?? 0n)
    for (const sent of site.signed.values()) {
      assert.ok(sent.maxFeePerGas <= parseGwei('30') && costOf(sent) <= parseEther('0.002'))
      if (sent.from === GAS_WALLET) assert.ok(addresses.some((address) => isAddressEqual(address, sent.to)))
      else assert.equal(sent.data.slice(34, 74), TREASURY.slice(2))
    }
    assert.ok(sum(site.topUps().map(costOf)) <= parseEther('0.05'))
    assert.equal(await site.tokensOf(TREASURY), 6_000_000n)
  },
)
