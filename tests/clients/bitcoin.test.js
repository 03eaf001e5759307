// Sweeps and payouts by the real program on litecoind. The node's unspent outputs show who was paid.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { suite, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { WIF } from '@scure/btc-signer'
import { addressNamed, btc, keyNamed, MASTER, PAYMENTS, REGTEST, satoshis, sum } from '../support/bitcoin_keys.js'
import {
  BitcoinSite,
  FINAL_AFTER,
  HOT_KEY,
  HOT_WALLET,
  payoutsTable,
  sweepTable,
  TREASURY,
  withdrawal,
} from '../support/bitcoin_site.js'
import { signSpend } from '../support/litecoind.js'
import { stop, until } from '../support/programs.js'

const REPLACE_SOON = 'replace_after = "200ms"'
/** The gateway looks for replacements at least twice in this time. */
const ROUNDS_MS = 1200

const depositKey = (index) => MASTER.derive(`m/84'/1'/0'/0/${index}`)
const total = (items, field) => sum(items.map((item) => satoshis(item[field])))
const statusesOf = ({ status, transactions }) => [status, ...transactions.map((one) => one.status)].join(', ')
const placesOf = (coins) => coins.map(({ txid, index }) => `${txid}:${index}`).sort()

/** depositd allows for the longest signatures, so it may pay for one more virtual byte for each input. */
function assertRate(fee, { vsize, inputs }, rate) {
  const most = rate * (vsize + BigInt(inputs.length))
  assert.ok(fee >= rate * vsize && fee <= most, `${fee} satoshis for ${vsize} vB are not ${rate} sat/vB`)
}

/** The payouts wait while the fee rate is above the cap. They then all go into one transaction, which this gives. */
async function sendTogether(site, requests, feeRate) {
  site.feeRate = 101
  for (const request of requests) await site.ask(request)
  const isWaiting = async (request) => /max_fee_rate/.test((await site.payout(request)).reason)
  for (const request of requests) await until('the wait for a lower fee', () => isWaiting(request))
  site.feeRate = feeRate
  return site.nextInMempool()
}

/** Checks the books against the node. `funded` is all that the hot wallet has received, except its change. */
async function assertBooks(site, funded) {
  const payouts = await site.gateway.list('/v1/payouts?')
  const finalized = await site.gateway.events('payout.finalized')
  assert.deepEqual(finalized.map(({ id }) => id).sort(), payouts.map(({ id }) => id).sort())
  const [paid, fees] = [total(payouts, 'amount'), total(payouts, 'fee')]
  const balance = await site.node.balanceOf(HOT_WALLET)
  assert.equal(balance, funded - paid - fees)

  const report = await site.reconcile()
  assert.equal(report.status, 'balanced', JSON.stringify(report))
  const { internal, paid_out, fees: booked, closing } = report.hot_wallet.totals[0]
  assert.deepEqual([internal, paid_out, booked, closing], [funded, paid, fees, balance].map(btc))
  assert.equal(report.hot_wallet.payout_fees, btc(fees))
  return report
}

/** Mines until the sweeps of the addresses have ended, and gives the latest sweep of each address. */
function sweepsEnded(site, ...addresses) {
  return site.mineUntil('the sweeps to end', async () => {
    const { items } = await site.gateway.call('/v1/sweeps?limit=1000')
    const sweeps = addresses.map((address) => items.find((sweep) => sweep.address === address))
    return sweeps.every((sweep) => sweep?.ended_at) && sweeps
  })
}

// Each group has its own node and gateway, and the cases of a group run in order.
suite('Bitcoin', { concurrency: true }, () => {
  test('payouts', { concurrency: false }, async (t) => {
    const site = await BitcoinSite.start(t, payoutsTable())
    const { gateway, node } = site
    await site.fund([HOT_WALLET, '10'])

    await t.test('one transaction pays each kind of address, and splits its change', async () => {
      assert.equal((await gateway.call('/v1/hot-wallets')).items[0].address, HOT_WALLET)
      const requests = Object.keys(PAYMENTS).map((kind, place) => withdrawal(kind, `0.1000000${place + 1}`, kind))
      const sent = await sendTogether(site, requests, 7)
      const fee = await site.feeOf(sent)
      assertRate(fee, sent, 7n)

      const payouts = await site.payoutsEnded(...requests)
      for (const { tx_hash, transactions, to_address, amount } of payouts) {
        assert.equal(tx_hash, sent.id)
        assert.deepEqual(sent.outputs[transactions[0].output_index], { address: to_address, amount: satoshis(amount) })
      }
      assert.equal(total(payouts, 'fee'), fee)
      assert.ok(payouts.every((payout) => [0n, 1n].includes(satoshis(payout.fee) - fee / 5n)))
      assert.equal((await node.coinsOf(HOT_WALLET))[0].length, 2)
      await site.assertPaidOnce(...requests)
    })

    await t.test('the API refuses dust, and the node takes the smallest amounts that the API allows', async () => {
      const limits = Object.entries({ p2wpkh: 294n, 'p2sh-p2wpkh': 540n, p2pkh: 546n, p2tr: 330n, p2wsh: 330n })
      for (const [kind, limit] of limits)
        await assert.rejects(site.ask(withdrawal('dust', btc(limit - 1n), kind)), /dust/)
      const requests = limits.map(([kind, limit]) => withdrawal(`least-${kind}`, btc(limit), kind))
      await sendTogether(site, requests, 1)
      await site.payoutsEnded(...requests)
      await site.assertPaidOnce(...requests)
    })

    await t.test('two equal payouts to one address are both paid', async () => {
      const first = withdrawal('twice', '0.2')
      const requests = [first, { ...first, merchant_payout_id: 'twice-again' }]
      await sendTogether(site, requests, 3)
      const payouts = await site.payoutsEnded(...requests)
      assert.notEqual(payouts[0].tx_hash, payouts[1].tx_hash)
      assert.deepEqual(await node.coinsOf(first.to_address), [[satoshis('0.2'), satoshis('0.2')]])
    })

    await t.test('a payout to our own user is credited, and pays the fallback rate if the node has none', async () => {
      site.feeRate = null
      const request = { ...withdrawal('own-user', '0.3'), to_address: await site.addressOf('7') }
      await site.ask(request)
      const sent = await site.nextInMempool()
      assertRate(await site.feeOf(sent), sent, 10n)
      await site.payoutsEnded(request)
      await site.settle(1)
      const credits = await gateway.events('credits')
      assert.deepEqual(
        credits.map(({ credit }) => [credit.user_id, credit.amount]),
        [['7', '0.3']],
      )
      await site.assertPaidOnce(request)
    })

    await t.test('an underpaid order is refunded', async () => {
      const order = await gateway.call('/v1/payment-orders', {
        merchant_order_id: 'short',
        amount: '0.5',
        expires_at: new Date(Date.now() + 3_600_000),
        accepted_assets: [{ chain: 'regtest', asset: 'BTC' }],
      })
      await site.fund([order.payment_instructions[0].address, '0.4'])
      const exception = await until('the exception', async () => (await gateway.call('/v1/exceptions')).items[0])
      const customer = addressNamed('customer', 'p2tr')
      await gateway.call(`/v1/exceptions/${exception.id}/resolve`, {
        action: 'refund',
        to_address: customer,
        note: 'Short.',
      })
      const isRefunded = async () =>
        (await gateway.call(`/v1/deposits/${exception.deposit.id}`)).settlement === 'refunded'
      await site.mineUntil('the refund', isRefunded)
      await site.assertPaidOnce({ to_address: customer, amount: '0.4' })
    })

    await t.test('after a reorg, the same transaction is mined again', async () => {
      const request = withdrawal('reorg', '0.25')
      const attempt = async () => (await site.payout(request)).transactions[0]
      await site.ask(request)
      const sent = await site.nextInMempool()
      const [block] = await node.mine({ blocks: FINAL_AFTER - 1 })
      const { block_number: height } = await until('the block', async () => (await attempt()).block_number && attempt())

      await node.call('invalidateblock', block)
      for (let count = 0; count < FINAL_AFTER; count++) await node.mineOnly()
      await until('the reorg', async () => (await attempt()).status === 'pending')
      const [payout] = await site.payoutsEnded(request)
      assert.equal(statusesOf(payout), 'finalized, succeeded')
      assert.deepEqual([payout.tx_hash, payout.transactions[0].block_number], [sent.id, height + FINAL_AFTER])
      await site.assertPaidOnce(request)
    })

    await t.test('a payout that needs every coin leaves no change', async () => {
      site.feeRate = 2
      await site.settle(1)
      const [coins] = await node.coinsOf(HOT_WALLET)
      const half = sum(coins) / 2n
      const fee = 2n * (11n + 68n * BigInt(coins.length) + 2n * 31n)
      const requests = [withdrawal('half', btc(half)), withdrawal('rest', btc(sum(coins) - half - fee - 100n))]
      const sent = await sendTogether(site, requests, 2)
      assert.deepEqual([sent.inputs.length, sent.outputs.length, await site.feeOf(sent)], [coins.length, 2, fee + 100n])
      await site.payoutsEnded(...requests)
      await site.assertPaidOnce(...requests)
    })

    await t.test('a payout that needs too many coins for `max_fee` does not hold up another payout', async () => {
      await site.fund(...Array(70).fill([HOT_WALLET, '0.01']))
      const [large, small] = [withdrawal('many-coins', '0.62'), withdrawal('one-coin', '0.001')]
      const sent = await sendTogether(site, [large, small], 100)
      assert.deepEqual([sent.inputs.length, sent.outputs[0].address], [1, small.to_address])
      await until('the reason', async () => /payouts.max_fee of/.test((await site.payout(large)).reason))
      site.feeRate = 5
      await site.payoutsEnded(large, small)
      await site.assertPaidOnce(large, small)
    })

    await t.test('the books balance to the satoshi', () => assertBooks(site, satoshis('10.7')))
  })

  test('payouts that are outbid', { concurrency: false }, async (t) => {
    const site = await BitcoinSite.start(t, payoutsTable(REPLACE_SOON))
    const { gateway, node } = site
    await site.fund([HOT_WALLET, '1'], [HOT_WALLET, '0.01'])

    await t.test('a batch is replaced when the estimate rises, even by one satoshi', async () => {
      const requests = [withdrawal('stuck-1', '0.1'), withdrawal('stuck-2', '0.2', 'p2pkh')]
      const first = await sendTogether(site, requests, 5)
      site.feeRate = 6
      const second = await site.nextInMempool(first)
      site.feeRate = 40
      const third = await site.nextInMempool(first, second)
      const fee = await site.feeOf(third)
      assertRate(fee, third, 40n)
      assert.deepEqual([second.inputs, third.inputs], [first.inputs, first.inputs])

      const payouts = await site.payoutsEnded(...requests)
      assert.deepEqual(payouts.map(statusesOf), Array(2).fill('finalized, dropped, dropped, succeeded'))
      assert.equal(total(payouts, 'fee'), fee)
      await site.assertPaidOnce(...requests)
    })

    await t.test('if the replaced transaction is mined after all, it pays the payouts', async () => {
      const requests = [withdrawal('loser-1', '0.03'), withdrawal('loser-2', '0.04')]
      const first = await sendTogether(site, requests, 5)
      const fee = await site.feeOf(first)
      site.feeRate = 20
      await site.nextInMempool(first)
      await node.mineOnly(first.hex)

      const payouts = await site.payoutsEnded(...requests)
      assert.deepEqual(payouts.map(statusesOf), Array(2).fill('finalized, succeeded, dropped'))
      assert.deepEqual(
        payouts.map((payout) => payout.tx_hash),
        [first.id, first.id],
      )
      assert.equal(total(payouts, 'fee'), fee)
      await site.assertPaidOnce(...requests)
    })

    await t.test(
      'a replacement adds a coin if the change is too small, and the coin is freed if it loses',
      async () => {
        const request = withdrawal('tight', '0.00995')
        const first = await sendTogether(site, [request], 1)
        site.feeRate = 90
        const second = await site.nextInMempool(first)
        assert.deepEqual(second.inputs.slice(0, -1), first.inputs)
        assertRate(await site.feeOf(second), second, 90n)
        await node.mineOnly(first.hex)
        await site.payoutsEnded(request)

        const next = withdrawal('needs-every-coin', btc((await node.balanceOf(HOT_WALLET)) - 100_000n))
        const third = await sendTogether(site, [next], 1)
        assert.ok(placesOf(third.inputs).includes(placesOf(second.inputs.slice(-1))[0]))
        await site.payoutsEnded(next)
        await site.assertPaidOnce(request, next)
      },
    )

    await t.test('the books balance to the satoshi', () => assertBooks(site, satoshis('1.01')))

    await t.test("after a stranger's spend of an input, a payout is signed again only when that is final", async () => {
      const [small] = await site.fund([HOT_WALLET, '0.5'], [HOT_WALLET, '2'])
      const requests = [withdrawal('robbed-1', '0.1'), withdrawal('robbed-2', '0.2')]
      const first = await sendTogether(site, requests, 5)
      assert.deepEqual(placesOf(first.inputs), placesOf([small]))
      const stranger = addressNamed('stranger')
      await node.mineOnly(signSpend(small, HOT_KEY, [[stranger, satoshis('0.4999')]]))

      await site.settle(FINAL_AFTER - 2)
      await sleep(ROUNDS_MS)
      for (const request of requests) assert.equal(statusesOf(await site.payout(request)), 'sending, pending')
      await site.settle(1)
      await site.nextInMempool(first)
      const payouts = await site.payoutsEnded(...requests)
      assert.deepEqual(payouts.map(statusesOf), Array(2).fill('finalized, dropped, succeeded'))
      assert.match(payouts[0].transactions[0].error, /has spent one of its inputs/)
      await site.assertPaidOnce(...requests)

      const report = await site.reconcile()
      const { items } = await gateway.call('/v1/hot-wallets/outflows')
      assert.deepEqual(
        items.map((outflow) => [outflow.to_address, outflow.amount]),
        [[stranger, '0.4999']],
      )
      assert.deepEqual([report.status, report.mismatches], ['differences', []])
      assert.equal(satoshis(report.hot_wallet.totals[0].closing), await node.balanceOf(HOT_WALLET))
    })
  })

  test('after a restore into a new data_dir, the ledger asks again and nobody is paid twice', async (t) => {
    const site = await BitcoinSite.start(t, payoutsTable())
    const { gateway, node } = site
    await site.fund([HOT_WALLET, '1'], [HOT_WALLET, '2'])
    await gateway.run(['backup', `${gateway.folder}/backup`])
    const paidLater = [withdrawal('later-1', '0.1'), withdrawal('later-2', '0.2', 'p2tr')]
    await sendTogether(site, paidLater, 2)
    await site.payoutsEnded(...paidLater)

    // The node loses this transaction, but anyone who has seen its bytes can send them again.
    const pendingAtCrash = withdrawal('pending-at-crash', '1.5')
    await site.ask(pendingAtCrash)
    const forgotten = await site.nextInMempool()
    await stop(gateway.child, 'SIGKILL')
    await node.expireMempool()

    const restored = (site.gateway = site.newGateway(t, payoutsTable()))
    await restored.run(['restore', `${gateway.folder}/backup`, '--skip', '0'])
    await site.startGateway()
    const all = [...paidLater, pendingAtCrash]
    for (const request of all) await site.ask(request)
    const stage = async () => (await restored.call('/v1/hot-wallets')).items[0].recovery
    await site.mineUntil('the list of outflows', async () => (await stage()) === 'explaining')
    await assert.rejects(node.call('sendrawtransaction', forgotten.hex), /missingorspent/)
    assert.equal(await node.balanceOf(pendingAtCrash.to_address), 0n)

    const ledger = `${restored.folder}/ledger.csv`
    writeFileSync(ledger, [Object.keys(all[0]), ...all.map(Object.values)].join('\n'))
    await restored.run(['payouts', 'recover', '--ledger', ledger, '--yes', '--url', restored.url])
    const payouts = await site.payoutsEnded(...all)
    assert.deepEqual(
      payouts.map((payout) => payout.status),
      Array(3).fill('finalized'),
    )
    await site.assertPaidOnce(...all)
    const report = await site.reconcile()
    assert.equal(report.status, 'balanced')
    assert.equal(satoshis(report.hot_wallet.totals[0].closing), await node.balanceOf(HOT_WALLET))
  })

  // The gateway repeats a broadcast only after 15 seconds, so this case runs beside the others.
  test('a payout and a sweep that the mempool has evicted are sent again', async (t) => {
    const site = await BitcoinSite.start(t, sweepTable() + payoutsTable())
    const address = await site.addressOf('7')
    await site.fund([HOT_WALLET, '1'], [address, '0.5'])
    const request = withdrawal('evicted', '0.1')
    await site.ask(request)
    await site.gateway.call('/v1/sweeps', { chain: 'regtest', address })
    await site.nextInMempool(await site.nextInMempool())

    // Neither transaction is old enough to be replaced.
    site.feeRate = 50
    await site.node.expireMempool()
    await site.settle()
    assert.deepEqual(await site.node.coinsOf(request.to_address, TREASURY), [[], []])
    await site.nextInMempool(await site.nextInMempool())
    const ended = [...(await site.payoutsEnded(request)), ...(await sweepsEnded(site, address))]
    assert.deepEqual(ended.map(statusesOf), Array(2).fill('finalized, succeeded'))
    assert.equal(site.signed.size, 2)
    await site.assertPaidOnce(request, { to_address: TREASURY, amount: ended[1].amount })
  })

  test('sweeps', { concurrency: false }, async (t) => {
    const automatic = `auto = true\nmin_amount.BTC = "0.001"\n${REPLACE_SOON}`
    const site = await BitcoinSite.start(t, sweepTable(automatic) + payoutsTable('keep.BTC = "1"'))
    const { gateway, node } = site
    let users = 0

    /** Pays each list of amounts to a new address while the fee rate is above the cap, and then lowers the rate. */
    async function sweepTogether(lists, feeRate) {
      site.feeRate = 101
      const addresses = []
      while (addresses.length < lists.length) addresses.push(await site.addressOf(`user-${users++}`))
      const coins = await site.fund(...lists.flatMap((amounts, place) => amounts.map((one) => [addresses[place], one])))
      await until('the wait for a lower fee', async () => {
        const open = (await gateway.list('/v1/sweeps?')).filter((sweep) => !sweep.ended_at)
        return open.length === lists.length && open.some((sweep) => /sweep.max_fee_rate is 100/.test(sweep.reason))
      })
      assert.deepEqual(await node.mempool(), [])
      site.feeRate = feeRate
      return { addresses, coins, sent: await site.nextInMempool() }
    }

    await t.test('one transaction fills the hot wallet, pays the rest to the treasury, and skips dust', async () => {
      const { addresses, coins, sent } = await sweepTogether([['0.7', '0.1'], ['0.6'], ['0.2', '0.000006']], 10)
      assert.deepEqual(
        addresses,
        [0, 1, 2].map((index) => PAYMENTS.p2wpkh(depositKey(index).publicKey).address),
      )
      assert.deepEqual(placesOf(sent.inputs), placesOf(coins.slice(0, -1)))
      const fee = await site.feeOf(sent)
      assertRate(fee, sent, 10n)

      const sweeps = await sweepsEnded(site, ...addresses)
      assert.deepEqual([total(sweeps, 'amount'), total(sweeps, 'fee')], [satoshis('1.6') - fee, fee])
      assert.deepEqual(await node.coinsOf(HOT_WALLET, TREASURY, ...addresses), [
        [satoshis('1')],
        [satoshis('0.6') - fee],
        [],
        [],
        [600n],
      ])
    })

    await t.test('a sweep is replaced when the estimate rises', async () => {
      const { addresses, sent: first } = await sweepTogether([['0.3', '0.01'], ['0.02']], 4)
      site.feeRate = 30
      const second = await site.nextInMempool(first)
      const fee = await site.feeOf(second)
      assertRate(fee, second, 30n)
      assert.deepEqual(placesOf(second.inputs), placesOf(first.inputs))
      assert.deepEqual(second.outputs, [{ address: TREASURY, amount: satoshis('0.33') - fee }])

      const sweeps = await sweepsEnded(site, ...addresses)
      assert.deepEqual(sweeps.map(statusesOf), Array(2).fill('finalized, dropped, succeeded'))
      assert.deepEqual([total(sweeps, 'amount'), total(sweeps, 'fee')], [satoshis('0.33') - fee, fee])
    })

    await t.test(
      'a payout spends swept coins, and a replaced sweep that is mined after all fills the gap',
      async () => {
        const request = withdrawal('from-deposits', '0.5')
        await site.ask(request)
        await site.payoutsEnded(request)
        await site.assertPaidOnce(request)

        const { addresses, sent: first } = await sweepTogether([['0.4'], ['0.4']], 4)
        const fee = await site.feeOf(first)
        site.feeRate = 30
        await site.nextInMempool(first)
        await node.mineOnly(first.hex)
        const sweeps = await sweepsEnded(site, ...addresses)
        assert.deepEqual([total(sweeps, 'amount'), total(sweeps, 'fee')], [satoshis('0.8') - fee, fee])
        assert.equal(await node.balanceOf(HOT_WALLET), satoshis('1'))
      },
    )

    await t.test('imported addresses are swept, by their derivation index or by their imported key', async () => {
      const key = keyNamed('old wallet')
      const addresses = [depositKey(300), key].map(({ publicKey }) => PAYMENTS.p2wpkh(publicKey).address)
      await stop(gateway.child)
      await gateway.run(['wallet', 'import-keys'], `${addresses[1]},${WIF(REGTEST).encode(key.privateKey)}\n`)
      await site.startGateway()
      const imported = addresses.map((address) => ({ address, user_id: address }))
      await gateway.call('/v1/addresses/import', { mode: 'permanent', addresses: imported })
      await site.fund(...addresses.map((address) => [address, '0.05']))

      assert.deepEqual((await sweepsEnded(site, ...addresses)).map(statusesOf), Array(2).fill('finalized, succeeded'))
      assert.deepEqual(await node.coinsOf(...addresses), [[], []])
    })

    await t.test('the books balance to the satoshi', async () => {
      const sweeps = await gateway.list('/v1/sweeps?')
      const treasury = await node.balanceOf(TREASURY)
      const report = await assertBooks(site, total(sweeps, 'amount') - treasury)
      const { credited, swept, fees, closing } = report.totals[0]
      assert.deepEqual(
        [credited, swept, fees, closing],
        ['2.830006', btc(total(sweeps, 'amount')), btc(total(sweeps, 'fee')), '0.000006'],
      )
    })

    await t.test("after another wallet's spend of one input, the other inputs are swept again", async () => {
      const before = await node.balanceOf(TREASURY)
      const index = users
      const { addresses, coins, sent } = await sweepTogether([['0.1', '0.2'], ['0.3']], 4)
      await node.mineOnly(signSpend(coins[0], depositKey(index), [[addressNamed('elsewhere'), satoshis('0.0999')]]))
      await site.settle(FINAL_AFTER - 1)
      await site.nextInMempool(sent)

      const sweeps = await sweepsEnded(site, ...addresses)
      assert.deepEqual(sweeps.map(statusesOf), Array(2).fill('finalized, dropped, succeeded'))
      assert.deepEqual(await node.coinsOf(...addresses), [[], []])
      assert.equal(await node.balanceOf(TREASURY), before + satoshis('0.5') - total(sweeps, 'fee'))
      const { status, totals } = await site.reconcile()
      assert.deepEqual([status, totals[0].closing], ['balanced', '0.000006'])
    })
  })
})
