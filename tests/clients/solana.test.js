// Deposits, sweeps and payouts by the real program on litesvm. The runtime's balances show who was paid.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { suite, test } from 'node:test'
import * as kit from '@solana/kit'
import { startPostgres } from '../support/postgres.js'
import { Client, ENV, Gateway, start, stop, until } from '../support/programs.js'
import { BLOCKHASH_LIFE, FINALITY } from '../support/solana_chain.js'
import {
  GAS_WALLET,
  HOT_WALLET,
  SolanaPaying,
  TOKENS,
  TREASURY,
  unitsOf,
  withdrawal,
} from '../support/solana_paying.js'
import { PROGRAMS, transferSol, Wallet } from '../support/solana_wallets.js'
import { PHRASE, restoreWallet, stepsOf } from '../support/sweeping.js'

const { USDC, PLAIN, TAXED } = TOKENS
const lamports = (amount) => unitsOf(amount, 'SOL')
const tokens = (amount) => unitsOf(amount, 'USDC')
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0n)
const totalsOf = (report, asset) => report.totals.find((totals) => totals.asset === asset)
const readsSignatures = (call) => call.params[1]?.transactionDetails === 'signatures'
const summaryOf = (credits) => credits.map((credit) => `${credit.user_id}: ${credit.amount} ${credit.asset}`).sort()

/** Gives the lamports that a transaction took from the account that paid its fee. */
function costOf(site, signature) {
  const { before, after } = site.node.landed.get(signature)
  return before[0].lamports - after[0].lamports
}

async function payOut(site, ...requests) {
  for (const request of requests) await site.ask(request)
  return site.payoutsEnded(...requests)
}

/** Mines nothing, and gives the next transaction that reaches the node after `act`. */
async function nextSigned(site, act) {
  const count = site.node.signed.size
  await act()
  return until('a transaction', () => [...site.node.signed.values()][count])
}

/** Mines until the head is that many blocks after the block of the transaction's blockhash. */
function mineToAge({ node }, sent, age) {
  const anchor = node.blocks.find((block) => block.blockhash === sent.message.lifetimeToken)
  node.mine({ blocks: anchor.blockHeight + age - node.head.blockHeight })
}

/** Waits until the gateway has asked for a transaction three more times. */
function untilRechecked({ node }) {
  let asked = 0
  node.intercept = (call, forward) => {
    if (call.method === 'getTransaction') asked++
    return forward()
  }
  return until('requests for the transaction', () => asked >= 3)
}

/** Asks for sweeps of everything in that asset, and gives them when they have ended. */
async function sweepAll(site, asset) {
  const earlier = (await site.sweeps()).length
  await site.gateway.call('/v1/sweeps', { chain: 'solana', asset })
  return (await site.ended((await site.sweeps()).length)).slice(earlier)
}

// Each test has one gateway, and its cases run in order. A gateway mostly waits, so the tests run at once.
suite('Solana', { concurrency: true }, () => {
  test('payouts', { concurrency: 1 }, async (t) => {
    const site = await SolanaPaying.start(t, { assets: ['SOL', ...Object.keys(TOKENS)], payouts: '' })
    const { node, gateway } = site
    const rentOf = async (token, wallet) => node.account(await token.accountOf(wallet)).lamports

    await t.test('tokens and SOL arrive in full, and the fee includes the rent of a new account', async () => {
      const [token, coin] = [withdrawal('token', '25.000001'), withdrawal('coin', '1.000000001', 'SOL')]
      const known = withdrawal('known', '3')
      await site.pay(known.to_address, '0')
      const [paidToken, paidCoin, paidKnown] = await payOut(site, token, coin, known)

      await site.assertPaidOnce(token, coin, known)
      await site.assertFinalizedOnce(token, coin, known)
      const feeOf = (payout) => node.landed.get(payout.tx_hash).fee
      assert.equal(lamports(paidToken.fee), feeOf(paidToken) + (await rentOf(USDC, token.to_address)))
      assert.equal(lamports(paidCoin.fee), feeOf(paidCoin))
      assert.equal(lamports(paidKnown.fee), feeOf(paidKnown))
      const fees = total([paidToken, paidCoin, paidKnown].map((payout) => lamports(payout.fee)))
      assert.equal(await site.balance(HOT_WALLET, 'SOL'), lamports('998.999999999') - fees)
      assert.equal(await site.balance(HOT_WALLET), tokens('971.999999'))
    })

    await t.test('@solana/kit reads a payout, and writes the same bytes', async () => {
      const payout = await site.payout({ merchant_payout_id: 'token' })
      const { message, transaction, fee } = node.landed.get(payout.tx_hash)
      assert.deepEqual([...kit.getCompiledTransactionMessageEncoder().encode(message)], [...transaction.messageBytes])
      const key = await kit.getPublicKeyFromAddress(HOT_WALLET)
      assert.ok(await kit.verifySignature(key, transaction.signatures[HOT_WALLET], transaction.messageBytes))

      const { feePayer, instructions } = kit.decompileTransactionMessage(message)
      assert.equal(feePayer.address, HOT_WALLET)
      assert.deepEqual(
        instructions.map((instruction) => instruction.programAddress),
        [PROGRAMS.computeBudget, PROGRAMS.computeBudget, PROGRAMS.associatedToken, PROGRAMS.memo, PROGRAMS.token],
      )
      const [limit, price, , memo, transfer] = instructions.map((instruction) => Buffer.from(instruction.data))
      assert.equal(price.readBigUInt64LE(1), BigInt(node.priorityFee))
      assert.equal(fee, 5000n + BigInt((limit.readUInt32LE(1) * node.priorityFee) / 1e6))
      assert.equal(memo.toString(), payout.id)
      assert.deepEqual([transfer[0], transfer.readBigUInt64LE(1), transfer[9]], [12, tokens('25.000001'), 6])
      assert.deepEqual(instructions[4].accounts, [
        { address: await USDC.accountOf(HOT_WALLET), role: kit.AccountRole.WRITABLE },
        { address: USDC.mint, role: kit.AccountRole.READONLY },
        { address: await USDC.accountOf(payout.to_address), role: kit.AccountRole.WRITABLE },
        { address: HOT_WALLET, role: kit.AccountRole.WRITABLE_SIGNER },
      ])
    })

    await t.test('two equal payouts with one blockhash both arrive, and only the first pays rent', async () => {
      const recipient = Wallet.named('twins').address
      const twins = ['twin-1', 'twin-2'].map((id) => withdrawal(id, '7', 'USDC', recipient))
      const first = await nextSigned(site, () => site.ask(twins[0]))
      const second = await nextSigned(site, () => site.ask(twins[1]))
      assert.equal(first.message.lifetimeToken, second.message.lifetimeToken)

      const payouts = await site.payoutsEnded(...twins)
      assert.deepEqual(
        payouts.map((payout) => payout.tx_hash),
        [first.signature, second.signature],
      )
      assert.equal(await site.balance(recipient), tokens('14'))
      assert.equal(lamports(payouts[0].fee) - lamports(payouts[1].fee), await rentOf(USDC, recipient))
    })

    await t.test('Token-2022 is paid, also to an account that requires a memo', async () => {
      const [fresh, strict] = [withdrawal('fresh', '5', 'PLAIN'), withdrawal('strict', '6', 'PLAIN')]
      await site.pay(strict.to_address, '0', 'PLAIN')
      await node.run([PLAIN.requireMemos(strict.to_address)], Wallet.named('strict'))
      const payouts = await payOut(site, fresh, strict)
      await site.assertPaidOnce(fresh, strict)
      for (const payout of payouts) assert.equal(lamports(payout.fee), costOf(site, payout.tx_hash))
    })

    await t.test('the fee of wrapped SOL includes the rent, and not the amount', async () => {
      const requests = [withdrawal('wrapped-little', '0.001', 'WSOL'), withdrawal('wrapped-much', '2', 'WSOL')]
      const payouts = await payOut(site, ...requests)
      await site.assertPaidOnce(...requests)
      for (const payout of payouts) assert.equal(lamports(payout.fee), costOf(site, payout.tx_hash))
    })

    await t.test('a payout that would fail or strand the money is never signed', async () => {
      const [frozen, moved] = [withdrawal('frozen', '1'), withdrawal('moved', '1')]
      for (const request of [frozen, moved]) await site.pay(request.to_address, '0')
      await node.run([USDC.freeze(frozen.to_address)])
      await node.run([USDC.changeOwner(moved.to_address, TREASURY)], Wallet.named('moved'))
      const [tokenAccount, programAccount] = ['a token account', 'a state'].map((name) => Wallet.named(name).address)
      node.allocate(programAccount, PROGRAMS.memo, 10)
      node.allocate(tokenAccount, PROGRAMS.token, 165)
      await node.run([USDC.initializeAccount(tokenAccount, TREASURY)])
      node.mine({ blocks: FINALITY })

      const cases = [
        [frozen, /has frozen the recipient's account/],
        [moved, /has passed to another owner/],
        [withdrawal('to-account', '1', 'USDC', tokenAccount), new RegExp(`a token account.*${TREASURY}`)],
        [withdrawal('sol-to-account', '1', 'SOL', tokenAccount), /a token account/],
        [withdrawal('to-program', '1', 'SOL', programAccount), /a program's account/],
        [withdrawal('hooked', '1', 'HOOKED'), /transfer hook/],
        [withdrawal('below-rent', '0.0001', 'SOL'), /a new account, which needs at least 0\.000\d+ SOL/],
      ]
      const signedCount = node.signed.size
      const payouts = await payOut(site, ...cases.map(([request]) => request))
      for (const [index, [, reason]] of cases.entries()) {
        assert.equal(stepsOf(payouts[index]), 'failed')
        assert.match(payouts[index].reason, reason)
      }
      assert.equal(node.signed.size, signedCount)
    })

    await t.test('a payout that fails on the chain costs its fee, and is not sent again', async () => {
      const request = withdrawal('frozen-late', '1')
      await site.pay(request.to_address, '0')
      const sent = await nextSigned(site, () => site.ask(request))
      node.pending.clear()
      await node.run([USDC.freeze(request.to_address)])
      node.pending.set(sent.signature, sent)

      const [payout] = await site.payoutsEnded(request)
      assert.equal(stepsOf(payout), 'failed, transfer failed')
      assert.equal(lamports(payout.fee), costOf(site, sent.signature))
      assert.equal(await site.received(request), 0n)
    })

    await t.test('a recipient that has no key needs approval', async () => {
      const [vault] = await kit.getProgramDerivedAddress({ programAddress: PROGRAMS.memo, seeds: ['vault'] })
      const request = withdrawal('vault', '2', 'USDC', vault)
      const { id, status } = await site.ask(request)
      assert.equal(status, 'pending_approval')
      const { key } = await gateway.call('/v1/api-keys', { name: 'approver', scope: 'admin' })
      await new Client(gateway.url, key).call(`/v1/payouts/${id}/approve`, {})
      await site.payoutsEnded(request)
      await site.assertPaidOnce(request)
    })

    await t.test('a transfer fee puts the payout in review', async () => {
      const request = withdrawal('taxed', '1', 'TAXED')
      const { id } = await site.ask(request)
      await site.mineUntil('the hold', async () => (await site.payout(request)).hold === 'review')
      assert.equal(await site.received(request), tokens('0.99'))
      const payout = await gateway.call(`/v1/payouts/${id}/resolve`, { status: 'finalized', note: 'The fee is 1%.' })
      assert.equal(stepsOf(payout), 'finalized, transfer')
    })

    await t.test('a payout to one of our users is credited', async () => {
      const [address] = await site.addresses(1)
      await payOut(site, withdrawal('own-token', '4', 'USDC', address), withdrawal('own-coin', '0.5', 'SOL', address))
      assert.deepEqual(summaryOf(await site.credits(2)), ['0: 0.5 SOL', '0: 4 USDC'])
    })

    await t.test('an order is paid, and a part of it is refunded', async () => {
      const order = await gateway.call('/v1/payment-orders', {
        merchant_order_id: 'A-1',
        amount: '49.9',
        expires_at: new Date(Date.now() + 3_600_000),
        accepted_assets: [{ chain: 'solana', asset: 'USDC' }],
      })
      await site.pay(order.payment_instructions[0].address, order.amount)
      await site.credits(3)
      const request = withdrawal('refund', '10')
      const { merchant_payout_id, to_address, amount } = request
      await gateway.call(`/v1/payment-orders/${order.id}/refunds`, { merchant_payout_id, to_address, amount })
      const [refund] = await site.payoutsEnded(request)
      assert.deepEqual([refund.status, refund.refund_of], ['finalized', order.id])
      await site.assertPaidOnce(request)
    })

    await t.test('the books are balanced to the lamport', async () => {
      // The first check books the hot wallet's opening balance, so only a later report shows that balance.
      await site.assertBalanced()
      const report = await site.assertBalanced()
      const fees = total((await gateway.list('/v1/payouts?')).map((payout) => lamports(payout.fee)))
      const books = totalsOf(report.hot_wallet, 'SOL')
      assert.equal(lamports(books.fees), fees)
      assert.equal(lamports(books.closing), await site.balance(HOT_WALLET, 'SOL'))
      assert.deepEqual((await gateway.call('/v1/hot-wallets/outflows')).items, [])
    })
  })

  test('payouts that are lost or hidden', { concurrency: 1 }, async (t) => {
    const site = await SolanaPaying.start(t, { payouts: 'max_fee = "0.001"' })
    const { node } = site

    await t.test('a payout is signed again only when every block that could hold it has been read', async () => {
      const request = withdrawal('expired', '1', 'SOL')
      node.loses = () => true
      const lost = await nextSigned(site, () => site.ask(request))
      node.priorityFee *= 10
      mineToAge(site, lost, BLOCKHASH_LIFE + FINALITY - 1)
      await untilRechecked(site)
      assert.equal(stepsOf(await site.payout(request)), 'sending, transfer pending')

      const slotsRead = new Set()
      node.intercept = (call, forward) => {
        if (readsSignatures(call)) slotsRead.add(call.params[0])
        return forward()
      }
      node.loses = () => false
      await nextSigned(site, () => node.mine({ blocks: 1 }))
      const life = node.blocks.slice(-BLOCKHASH_LIFE - FINALITY, -FINALITY)
      assert.deepEqual(slotsRead, new Set(life.map((block) => block.slot)))
      assert.equal(stepsOf((await site.payoutsEnded(request))[0]), 'finalized, transfer dropped, transfer')
      await site.assertPaidOnce(request)
    })

    await t.test('a payout that is hidden is paid once, even if it landed in its last block', async () => {
      const [early, late] = [withdrawal('early', '2', 'SOL'), withdrawal('late', '3', 'SOL')]
      const signedCount = node.signed.size
      const first = await nextSigned(site, () => site.ask(early))
      node.loses = () => true
      const sent = await nextSigned(site, () => site.ask(late))
      let asked = 0
      const slotsRead = new Set()
      node.intercept = (call, forward) => {
        if (readsSignatures(call)) slotsRead.add(call.params[0])
        if (call.method !== 'getTransaction') return forward()
        asked++
        return null
      }
      mineToAge(site, sent, BLOCKHASH_LIFE - 1)
      assert.equal(node.preflight(sent), null)
      node.pending.set(sent.signature, sent)
      node.loses = () => false
      node.mine({ blocks: 1 + FINALITY })
      await site.mineUntil('several rounds of proofs', () => asked >= 12)
      for (const { signature } of [first, sent]) assert.ok(slotsRead.has(node.landed.get(signature).block.slot))
      for (const request of [early, late]) assert.equal((await site.payout(request)).status, 'sending')

      node.intercept = (call, forward) => forward()
      assert.deepEqual((await site.payoutsEnded(early, late)).map(stepsOf), Array(2).fill('finalized, transfer'))
      assert.equal(node.signed.size, signedCount + 2)
      await site.assertPaidOnce(early, late)
      await site.assertBalanced()
    })

    await t.test('the rent of a token account counts towards `max_fee`', async () => {
      const request = withdrawal('too-dear', '1')
      await site.ask(request)
      await site.mineUntil('the wait', async () => (await site.payout(request)).status === 'waiting')
      const payout = await site.payout(request)
      assert.equal(stepsOf(payout), 'waiting')
      assert.match(payout.reason, /max_fee/)
    })
  })

  test('after a restore, payouts wait until old blockhashes have expired, and nobody is paid twice', async (t) => {
    const options = { payouts: '' }
    const site = await SolanaPaying.start(t, options)
    const { node, gateway: old } = site
    await payOut(site, withdrawal('before-backup', '1'))
    await old.run(['backup', `${old.folder}/backup`])
    const paidLater = [withdrawal('token-later', '3'), withdrawal('coin-later', '0.5', 'SOL')]
    await payOut(site, ...paidLater)
    const pendingAtCrash = withdrawal('pending-at-crash', '5')
    node.loses = () => true
    const forgotten = await nextSigned(site, () => site.ask(pendingAtCrash))
    await stop(old.child, 'SIGKILL')
    node.loses = () => false

    site.gateway = new Gateway(t, `keystore.path = "keystore.json"\n${site.settings(options)}`)
    await site.gateway.run(['restore', `${old.folder}/backup`, '--skip', '0'])
    await site.startGateway()
    const all = [...paidLater, pendingAtCrash]
    for (const request of all) await site.ask(request)
    const stage = async () => (await site.gateway.call('/v1/hot-wallets')).items[0].recovery
    await until('the recovery', async () => (await stage()) === 'displacing')

    // The recovery waits for two minutes on the chain's clock, and for 300 blocks.
    node.clockLeadSeconds = 125
    node.mine({ blocks: 300 })
    await site.mineUntil('the list of outflows', async () => (await stage()) === 'explaining')
    assert.equal(node.preflight(forgotten), 'Blockhash not found')

    const ledger = `${site.gateway.folder}/ledger.csv`
    writeFileSync(ledger, [Object.keys(all[0]), ...all.map(Object.values)].join('\n'))
    await site.gateway.run(['payouts', 'recover', '--ledger', ledger, '--yes', '--url', site.gateway.url])
    await site.payoutsEnded(...all)
    await site.assertPaidOnce(...all)
    assert.equal(await site.balance(HOT_WALLET), tokens('991'))
    await site.assertBalanced()
  })

  test('sweeps', { concurrency: 1 }, async (t) => {
    const site = await SolanaPaying.start(t, { assets: ['USDC', 'SOL', 'PLAIN', 'TAXED'], sweep: '' })
    const { node, gateway } = site
    const addresses = await site.addresses(9)
    let creditCount = 0
    const deposit = async (wallets, amount, asset) => {
      for (const wallet of wallets) await site.pay(wallet, amount, asset)
      await site.credits((creditCount += wallets.length))
    }
    /** Checks that one sweep of each transaction shows its whole cost, and gives the transactions' sizes. */
    const batchSizes = (sweeps) =>
      [...Map.groupBy(sweeps, (sweep) => sweep.transactions.at(-1).tx_hash)].map(([signature, batch]) => {
        const fees = batch.map((sweep) => lamports(sweep.fee)).filter((fee) => fee > 0n)
        assert.deepEqual(fees, [costOf(site, signature)])
        return batch.length
      })

    await t.test('addresses follow the path of Solana wallets, and leave out the gas and hot wallets', async () => {
      const indexes = [0, 3, 4, 5, 6, 7, 8, 9, 10]
      assert.deepEqual(
        addresses,
        indexes.map((index) => Wallet.derive(PHRASE, index).address),
      )
      const { solana } = JSON.parse(await gateway.run(['wallet', 'xpub', '--json']))
      assert.deepEqual([solana.gas_wallet, solana.hot_wallet], [GAS_WALLET, HOT_WALLET])
    })

    await t.test('a transaction holds five token sweeps, and the gas wallet pays', async () => {
      await deposit(addresses.slice(0, 6), '10.5', 'USDC')
      const sweeps = await sweepAll(site, 'USDC')
      assert.deepEqual(sweeps.map(stepsOf), Array(6).fill('finalized, transfer'))
      assert.deepEqual(batchSizes(sweeps).sort(), [1, 5])
      assert.equal(await site.balance(TREASURY), tokens('63'))
      const fees = total(sweeps.map((sweep) => lamports(sweep.fee)))
      assert.equal(await site.balance(GAS_WALLET, 'SOL'), lamports('1') - fees)
    })

    await t.test('a transaction holds eight SOL sweeps, and leaves nothing behind', async () => {
      await deposit(addresses, '0.25', 'SOL')
      assert.deepEqual(batchSizes(await sweepAll(site, 'SOL')).sort(), [1, 8])
      assert.equal(await site.balance(TREASURY, 'SOL'), lamports('2.25'))
      for (const address of addresses) assert.equal(node.account(address), null)
    })

    await t.test('Token-2022 is swept, and a transfer fee is lost on the way in and on the way out', async () => {
      await deposit(addresses.slice(0, 5), '2', 'PLAIN')
      assert.deepEqual(batchSizes(await sweepAll(site, 'PLAIN')), [5])
      assert.equal(await site.balance(TREASURY, 'PLAIN'), tokens('10'))

      const payer = Wallet.named('payer')
      await site.pay(payer.address, '200', 'TAXED')
      for (const address of addresses.slice(0, 2)) {
        const transfer = TAXED.transfer(payer.address, await TAXED.accountOf(address), tokens('100'))
        await node.run([TAXED.createAccount(address), transfer], payer)
      }
      assert.deepEqual(summaryOf((await site.credits((creditCount += 2))).slice(-2)), ['0: 99 TAXED', '1: 99 TAXED'])
      assert.deepEqual((await sweepAll(site, 'TAXED')).map(stepsOf), Array(2).fill('finalized, transfer'))
      assert.equal(await site.balance(TREASURY, 'TAXED'), tokens('196.02'))
    })

    await t.test('the sweeps of an expired transaction are signed again', async () => {
      await deposit(addresses.slice(0, 3), '1', 'USDC')
      const earlier = (await site.sweeps()).length
      node.loses = () => true
      const lost = await nextSigned(site, () => gateway.call('/v1/sweeps', { chain: 'solana', asset: 'USDC' }))
      node.loses = () => false
      mineToAge(site, lost, BLOCKHASH_LIFE + FINALITY)
      const sweeps = (await site.ended(earlier + 3)).slice(earlier)
      assert.deepEqual(sweeps.map(stepsOf), Array(3).fill('finalized, transfer dropped, transfer'))
      assert.equal(await site.balance(TREASURY), tokens('66'))
    })

    await t.test('a frozen account does not hold up the others, and any token account is swept', async () => {
      const [frozen, plain, unusual] = addresses
      await deposit([frozen, plain], '2', 'USDC')
      const account = Wallet.named('not associated').address
      node.allocate(account, PROGRAMS.token, 165)
      await node.run([USDC.freeze(frozen), USDC.initializeAccount(account, unusual), USDC.mintTo(account, tokens('5'))])
      await site.credits(++creditCount)
      const sweeps = await sweepAll(site, 'USDC')
      assert.deepEqual(Object.fromEntries(sweeps.map((sweep) => [sweep.address, stepsOf(sweep)])), {
        [frozen]: 'failed',
        [plain]: 'finalized, transfer',
        [unusual]: 'finalized, transfer',
      })
      assert.equal(await site.balance(TREASURY), tokens('73'))
    })

    await t.test('the books are balanced to the lamport', async () => {
      const report = await site.assertBalanced()
      assert.deepEqual([totalsOf(report, 'USDC').swept, totalsOf(report, 'USDC').closing], ['73', '2'])
      assert.deepEqual([totalsOf(report, 'SOL').swept, totalsOf(report, 'SOL').closing], ['2.25', '0'])
      assert.equal(lamports(report.gas.gas_wallet_fees), lamports('1') - (await site.balance(GAS_WALLET, 'SOL')))
      assert.equal((await gateway.events('credits')).length, creditCount)
    })
  })

  test('with a scan by address, imported addresses are credited and swept, and payouts are booked', async (t) => {
    const site = await SolanaPaying.start(t, {
      assets: ['USDC', 'SOL', 'PLAIN'],
      scan: 'addresses',
      sweep: 'auto = true',
      payouts: '',
    })
    const [own, foreign] = [Wallet.derive(PHRASE, 40), Wallet.named('from another system')]
    await site.gateway.run(['wallet', 'import-keys'], `${foreign.address},${foreign.exported}\n`)
    await site.gateway.call('/v1/addresses/import?chain=solana', {
      mode: 'permanent',
      addresses: [
        { address: own.address, user_id: 'own' },
        { address: foreign.address, user_id: 'foreign' },
      ],
    })
    const listed = await site.gateway.list('/v1/addresses?')
    const indexes = Object.fromEntries(listed.map((address) => [address.user_id, address.derivation_index]))
    assert.deepEqual(indexes, { own: 40, foreign: null })

    site.node.mine({ blocks: FINALITY })
    await site.pay(own.address, '12.5')
    await site.pay(foreign.address, '3', 'PLAIN')
    await site.pay(foreign.address, '0.1', 'SOL')
    assert.deepEqual(summaryOf(await site.credits(3)), ['foreign: 0.1 SOL', 'foreign: 3 PLAIN', 'own: 12.5 USDC'])
    assert.deepEqual((await site.ended(3)).map(stepsOf), Array(3).fill('finalized, transfer'))
    const swept = await Promise.all(['USDC', 'PLAIN', 'SOL'].map((asset) => site.balance(TREASURY, asset)))
    assert.deepEqual(swept, [tokens('12.5'), tokens('3'), lamports('0.1')])

    const requests = [withdrawal('token', '2'), withdrawal('coin', '0.5', 'SOL')]
    await payOut(site, ...requests)
    await site.assertPaidOnce(...requests)
    await site.assertBalanced()

    // Someone else spends from the hot wallet.
    await site.node.run([transferSol(HOT_WALLET, TREASURY, lamports('7'))], Wallet.derive(PHRASE, 2))
    site.node.mine({ blocks: FINALITY })
    const report = await site.report()
    assert.deepEqual([report.status, report.hot_wallet.unexplained_outflows], ['differences', 1])
  })

  test('a separate sweeper supplies addresses, fills the hot wallet and pays out', async (t) => {
    const site = new SolanaPaying()
    await site.startNode(t, { hotFunds: '1' })
    const { host, port, user, database } = await startPostgres(t)
    const chain = site.settings({ sweep: 'auto = true', payouts: 'keep = { USDC = "100", SOL = "2" }' })
    const settings = `store.url = "host=${host} port=${port} user=${user} dbname=${database}"\n${chain}`
    const sweeper = new Gateway(t, `keystore.path = "keystore.json"\n${settings}`)
    await restoreWallet(sweeper)
    site.gateway = new Gateway(t, `${settings}\n${await sweeper.run(['wallet', 'xpub'])}`)
    await site.startGateway()
    await assert.rejects(site.addresses(1), /address_pool_empty/)

    const args = ['sweeper', '-c', sweeper.config]
    ;[sweeper.child] = await start(process.env.DEPOSITD, args, /the sweeper is running/, { env: ENV })
    const addresses = await until('addresses', () => site.addresses(2).catch(() => null))
    assert.deepEqual(addresses, [Wallet.derive(PHRASE, 0).address, Wallet.derive(PHRASE, 3).address])

    // Each deposit is more than the hot wallet needs, so each takes two sweeps.
    await site.pay(addresses[0], '130')
    await site.pay(addresses[1], '3', 'SOL')
    await site.ended(4)
    const balancesOf = (asset) => Promise.all([HOT_WALLET, TREASURY].map((wallet) => site.balance(wallet, asset)))
    assert.deepEqual(await balancesOf('USDC'), [tokens('100'), tokens('31')])
    assert.deepEqual(await balancesOf('SOL'), [lamports('2'), lamports('2')])

    const request = withdrawal('from-deposits', '60')
    await payOut(site, request)
    await site.assertPaidOnce(request)
    assert.deepEqual(summaryOf(await site.credits(2)), ['0: 130 USDC', '1: 3 SOL'])
    await site.assertBalanced()
  })
})
