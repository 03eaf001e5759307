// Payouts by the real program on anvil. The balances on the chain show who was paid.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { suite, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { erc20Abi, parseEther, parseGwei } from 'viem'
import { HOT_WALLET, Paying, usdc, withdrawal } from '../support/paying.js'
import { startPostgres } from '../support/postgres.js'
import { ENV, Gateway, start, stop, until } from '../support/programs.js'
import { answer, restoreWallet, stepsOf, TREASURY } from '../support/sweeping.js'

const signedNonces = (site) => [...site.signed.values()].map((sent) => sent.nonce)
const untilPending = (site, count) =>
  until('the mempool', async () => (await site.node.getTxpoolStatus()).pending === count)

/** Waits until the gateway has asked for a receipt three more times. From now on, `reply` answers those calls. */
function untilRechecked(site, reply = (call, forward) => forward()) {
  let asked = 0
  site.intercept = (call, forward) => {
    if (call.method !== 'eth_getTransactionReceipt') return forward()
    asked++
    return reply(call, forward)
  }
  return until('requests for the receipt', () => asked >= 3)
}

// Most of a test's time is spent waiting for its database to start and stop, so several tests run at once.
suite('payouts', { concurrency: 4 }, () => {
  test('a token payout and a coin payout arrive in full, and a repeated request pays nothing more', async (t) => {
    const site = await Paying.start(t)
    const requests = [withdrawal('token', '25.000001'), withdrawal('coin', '1.000000000000000001', 'ETH')]
    for (const request of requests) await site.ask(request)
    const [token, coin] = await site.payoutsEnded(...requests)

    assert.deepEqual(await site.ask(requests[0]), token)
    await assert.rejects(site.ask({ ...requests[0], amount: '26' }), /payout_conflict/)
    const next = withdrawal('next', '1')
    await site.ask(next)
    const [last] = await site.payoutsEnded(next)

    await site.assertPaidOnce(...requests, next)
    await site.assertFinalizedOnce(...requests, next)
    assert.deepEqual(signedNonces(site).sort(), [0, 1, 2])
    let fees = 0n
    for (const payout of [token, coin, last]) {
      const receipt = await site.node.getTransactionReceipt({ hash: payout.tx_hash })
      assert.equal(parseEther(payout.fee), receipt.gasUsed * receipt.effectiveGasPrice)
      fees += parseEther(payout.fee)
    }
    assert.equal(await site.tokensOf(HOT_WALLET.address), usdc('973.999999'))
    assert.equal(await site.node.getBalance(HOT_WALLET), parseEther('100') - parseEther(coin.amount) - fees)
  })

  test('after a fee spike, a payout is replaced under the same nonce', async (t) => {
    const site = await Paying.start(t, { payouts: 'replace_after = "200ms"' })
    const request = withdrawal('stuck', '25')
    await site.ask(request)
    await untilPending(site, 1)
    await until('the replacement', async () => (await site.received(request)) > 0n || site.mineAt('10'))
    const [payout] = await site.payoutsEnded(request)

    const [first, replacement] = site.signed.values()
    assert.deepEqual(signedNonces(site), [0, 0])
    assert.ok(first.maxFeePerGas < parseGwei('10') && replacement.maxFeePerGas > parseGwei('10'))
    assert.ok(replacement.maxPriorityFeePerGas * 10n >= first.maxPriorityFeePerGas * 11n)
    assert.equal(stepsOf(payout), 'finalized, transfer dropped, transfer')
    assert.equal(payout.tx_hash, payout.transactions[1].tx_hash)
    await site.assertPaidOnce(request)
    await site.assertFinalizedOnce(request)
  })

  test('when another tool takes the nonce, the payout waits until that is final, and an alert is raised', async (t) => {
    const site = await Paying.start(t, { payouts: 'replace_after = "200ms"' })
    const request = withdrawal('outbid', '25')
    const stranger = withdrawal('stranger', '7').to_address
    await site.ask(request)
    await untilPending(site, 1)
    const rival = await site.node.writeContract({
      account: HOT_WALLET,
      chain: null,
      address: site.token,
      abi: erc20Abi,
      functionName: 'transfer',
      args: [stranger, usdc('7')],
      nonce: 0,
      gas: 100_000n,
      maxFeePerGas: parseGwei('20'),
      maxPriorityFeePerGas: parseGwei('2'),
    })

    // The rival is now one block short of final.
    await site.node.mine({ blocks: 2 })
    await untilRechecked(site)
    assert.equal(await site.tokensOf(stranger), usdc('7'))
    assert.deepEqual(new Set(signedNonces(site)), new Set([0]))
    assert.equal((await site.payout(request)).status, 'sending')

    await site.node.mine({ blocks: 1 })
    await until('a new nonce', () => signedNonces(site).includes(1))
    const [payout] = await site.payoutsEnded(request)
    assert.match(payout.transactions[0].error, new RegExp(rival))
    await site.assertPaidOnce(request)
    await site.assertFinalizedOnce(request)
    assert.equal(await site.minedCount(), 2)

    const alert = await site.mineUntil('the alert', async () =>
      (await site.gateway.events('alert.raised')).find((raised) => raised.kind === 'unexplained_outflow'),
    )
    const { items } = await site.gateway.call('/v1/hot-wallets/outflows')
    assert.match(alert.message, new RegExp(rival))
    assert.deepEqual(
      items.map((outflow) => [outflow.tx_hash, outflow.to_address, outflow.amount]),
      [[rival, stranger, '7']],
    )
  })

  test('a provider that hides the receipt causes no second payment', async (t) => {
    const site = await Paying.start(t, { payouts: 'replace_after = "200ms"' })
    const request = withdrawal('hidden', '25')
    await site.ask(request)
    await untilPending(site, 1)

    const hide = (call) => answer(call, null)
    await untilRechecked(site, hide)

    // These blocks span an hour, which is far longer than a sweep waits for a missing receipt.
    for (const blocks of [5, 55]) {
      await site.node.mine({ blocks, interval: 60 })
      await untilRechecked(site, hide)
    }
    assert.equal((await site.payout(request)).status, 'sending')
    await site.assertPaidOnce(request)

    site.intercept = (call, forward) => forward()
    assert.equal(stepsOf((await site.payoutsEnded(request))[0]), 'finalized, transfer')
    assert.deepEqual(signedNonces(site), [0])
    await site.assertPaidOnce(request)
    await site.assertFinalizedOnce(request)
  })

  test('a separate sweeper pays for a gateway that has no keystore', async (t) => {
    const site = new Paying()
    await site.startNode(t)
    const { host, port, user, database } = await startPostgres(t)
    const settings = `store.url = "host=${host} port=${port} user=${user} dbname=${database}"\n${site.settings()}`
    const sweeper = new Gateway(t, `keystore.path = "keystore.json"\n${settings}`)
    await restoreWallet(sweeper)
    site.gateway = new Gateway(t, `${settings}\n${await sweeper.run(['wallet', 'xpub'])}`)
    await site.startGateway()
    const startSweeper = async () => {
      const args = ['sweeper', '-c', sweeper.config]
      ;[sweeper.child] = await start(process.env.DEPOSITD, args, /the sweeper is running/, { env: ENV })
    }

    const [first, second] = [withdrawal('first', '25'), withdrawal('second', '0.5', 'ETH')]
    await assert.rejects(site.ask(first), /payouts_not_configured/)
    await startSweeper()
    await site.ask(first)
    await site.payoutsEnded(first)
    assert.equal((await site.gateway.call('/v1/hot-wallets')).items[0].address, HOT_WALLET.address)

    await stop(sweeper.child)
    await site.ask(second)
    await sleep(1000)
    assert.equal((await site.payout(second)).status, 'queued')
    await startSweeper()
    await site.payoutsEnded(second)
    await site.assertPaidOnce(first, second)
    await site.assertFinalizedOnce(first, second)
  })

  test('sweeps fill the hot wallet to `keep`, and send the rest to the treasury', async (t) => {
    const site = await Paying.start(t, { tokens: '10', hasSweeps: true, payouts: 'keep = { USDC = "100" }' })
    const addresses = await site.addresses(3)
    const balancesAfter = async (sweeps) => {
      await site.ended(sweeps)
      return Promise.all([HOT_WALLET.address, TREASURY, ...addresses].map((owner) => site.tokensOf(owner)))
    }

    // One of the two deposits must be split, so there are three sweeps.
    await site.invoke('mint', addresses.slice(0, 2), [usdc('60'), usdc('70')])
    assert.deepEqual(await balancesAfter(3), [usdc('100'), usdc('40'), 0n, 0n, 0n])

    const request = withdrawal('from-deposits', '30')
    await site.ask(request)
    await site.payoutsEnded(request)
    await site.invoke('mint', [addresses[2]], [usdc('80')])
    assert.deepEqual(await balancesAfter(5), [usdc('100'), usdc('90'), 0n, 0n, 0n])
    await site.assertPaidOnce(request)
    assert.deepEqual((await site.gateway.events('credits')).map((credit) => credit.amount).sort(), ['60', '70', '80'])
  })

  test('a token that is not configured is swept by its contract, and is not credited', async (t) => {
    const site = await Paying.start(t, { hasSweeps: true, payouts: 'keep = { USDC = "5000" }' })
    const contract = `0x${'5'.repeat(40)}`
    const [address] = await site.addresses(1)
    await site.deployToken(contract)
    await site.invokeOn(contract, 'mint', [address], [123_456_789n])
    await site.node.mine({ blocks: 4 })

    await site.gateway.call('/v1/sweeps', { chain: 'ethereum', address, contract })
    const [sweep] = await site.ended()
    assert.equal(stepsOf(sweep), 'finalized, top_up, transfer')
    assert.equal(sweep.amount_raw, '123456789')
    assert.equal(await site.tokensOf(TREASURY, contract), 123_456_789n)
    assert.equal(await site.tokensOf(address, contract), 0n)
    assert.deepEqual(await site.gateway.events('credits'), [])
  })

  test('after a restore into a new data_dir, the ledger asks again and nobody is paid twice', async (t) => {
    const site = await Paying.start(t, { payouts: 'replace_after = "200ms"' })
    const old = site.gateway
    const finalAtBackup = withdrawal('final-at-backup', '1')
    const pendingAtBackup = withdrawal('pending-at-backup', '2')
    const waitingAtBackup = withdrawal('waiting-at-backup', '2000')
    await site.ask(finalAtBackup)
    await site.payoutsEnded(finalAtBackup)
    await site.ask(pendingAtBackup)
    await site.ask(waitingAtBackup)
    await untilPending(site, 1)
    await until('the wait for funds', async () => (await site.payout(waitingAtBackup)).status === 'waiting')
    await old.run(['backup', `${old.folder}/backup`])

    const paidLater = [withdrawal('token-later', '3'), withdrawal('coin-later', '0.5', 'ETH')]
    const askedAfterRecovery = withdrawal('asked-after-recovery', '4')
    await site.invoke('mint', [HOT_WALLET.address], [usdc('5000')])
    for (const request of [...paidLater, askedAfterRecovery]) await site.ask(request)
    await site.payoutsEnded(pendingAtBackup, waitingAtBackup, ...paidLater, askedAfterRecovery)

    // The node loses this transaction, but anyone who has seen its bytes can send them again.
    const pendingAtCrash = withdrawal('pending-at-crash', '5')
    await site.ask(pendingAtCrash)
    await untilPending(site, 1)
    await stop(old.child, 'SIGKILL')
    await site.node.request({ method: 'anvil_dropAllTransactions' })
    const forgottenBytes = [...site.signed.keys()].at(-1)

    site.gateway = new Gateway(t, `keystore.path = "keystore.json"\n${site.settings()}`)
    await site.gateway.run(['restore', `${old.folder}/backup`, '--skip', '0'])
    await site.startGateway()
    const neverAsked = withdrawal('never-asked', '6')
    const askedAgain = [finalAtBackup, pendingAtBackup, waitingAtBackup, ...paidLater, pendingAtCrash, neverAsked]
    for (const request of askedAgain) await site.ask(request)
    const stage = async () => (await site.gateway.call('/v1/hot-wallets')).items[0].recovery
    await site.mineUntil('the list of outflows', async () => (await stage()) === 'explaining')
    assert.equal(await site.received(neverAsked), 0n)

    const all = [...askedAgain, askedAfterRecovery]
    const ledger = `${site.gateway.folder}/ledger.csv`
    writeFileSync(ledger, [Object.keys(all[0]), ...all.map(Object.values)].join('\n'))
    const output = await site.gateway.run([
      'payouts',
      'recover',
      '--ledger',
      ledger,
      '--yes',
      '--url',
      site.gateway.url,
    ])
    assert.deepEqual([...output.matchAll(/^(\w+) +(\S+)/gm)].map(([, finding, id]) => `${finding} ${id}`).sort(), [
      'paid asked-after-recovery',
      'paid coin-later',
      'paid token-later',
      'paid waiting-at-backup',
    ])
    await assert.rejects(site.node.sendRawTransaction({ serializedTransaction: forgottenBytes }), /nonce too low/)
    assert.equal((await site.ask(askedAfterRecovery)).status, 'finalized')

    await site.payoutsEnded(...all)
    await site.assertPaidOnce(...all)
    await site.assertFinalizedOnce(...all)
    assert.equal(await site.tokensOf(HOT_WALLET.address), usdc('3979'))
    assert.equal(await stage(), null)
  })
})
