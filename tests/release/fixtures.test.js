// What a release has stored must open whole in today's program, and its unfinished work must go on.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { createHmac } from 'node:crypto'
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { test } from 'node:test'
import { gunzipSync } from 'node:zlib'
import { until } from '../support/programs.js'
import { Installation, startMerchant } from './installation.js'
import { BitcoinNode, startEthereum, TronNode } from './nodes.js'
import { releases } from './releases.js'

/** Lists to which a running gateway may add by itself. */
const GROWING = /^\/v1\/(events|alerts|audit-log|webhook-deliveries)\?/

/** Fields that describe the running process or its presets, and not what is stored. */
const UNSTORED = new Set(['calls_today', 'checked_at', 'explorer', 'block_time_ms'])

/** The API promises no order for the balances of an address. */
const inOrder = (key, value) =>
  key === 'balances' && Array.isArray(value)
    ? value.toSorted((a, b) => `${a.chain} ${a.asset}`.localeCompare(`${b.chain} ${b.asset}`))
    : value

/** Yields a line for each recorded field that is missing or different today. Today's reply may have more fields. */
function* differences(then, now, place) {
  if (then === null || typeof then !== 'object' || now === null || typeof now !== 'object') {
    if (then !== now) yield `${place} was ${JSON.stringify(then)}, and is ${JSON.stringify(now)}`
    return
  }
  if (Array.isArray(then) && then.length !== now.length) {
    yield `${place} had ${then.length} items, and has ${now.length}`
    return
  }
  // A stored event never changes. Elsewhere, a restore raises each `sequence` and marks each exception.
  const isEvent = /^\/v1\/events|\.payload\b/.test(place)
  for (const [key, value] of Object.entries(then)) {
    if (UNSTORED.has(key) || (!isEvent && key === 'sequence' && now[key] > value)) continue
    const expected = !isEvent && key === 'predates_restore' ? true : value
    yield* differences(inOrder(key, expected), inOrder(key, now[key]), `${place}.${key}`)
  }
}

/** Leaves out the items that are rightly not the same in both replies. */
function comparable(path, then, now) {
  // The id of a config's provider comes from its URL, whose port differs in each run.
  if (path === '/v1/providers') return [then, now].map(({ items }) => items.filter(({ source }) => source === 'api'))
  if (!GROWING.test(path)) return [then, now]
  const known = new Set(then.items.map(({ id }) => id))
  return [then.items, now.items.filter(({ id }) => known.has(id))]
}

function assertSigned({ headers, body }, secret) {
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64')
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`
  const signature = `v1,${createHmac('sha256', key).update(signed).digest('base64')}`
  assert.ok(headers['webhook-signature'].split(' ').includes(signature), `${headers['webhook-id']} has a bad signature`)
}

/** Anvil goes on from its last block's time, so that no order of the fixture expires with the years. */
async function resumeEthereum(t, dump) {
  const folder = mkdtempSync(`${tmpdir()}/anvil-`)
  t.after(() => rmSync(folder, { recursive: true }))
  const state = gunzipSync(readFileSync(dump))
  writeFileSync(`${folder}/state.json`, state)
  const times = JSON.parse(state).blocks.map(({ header }) => Number(header.timestamp))
  // Anvil's clock cannot be set back behind its genesis block, so that block gets its old time.
  const node = await startEthereum(t, '--timestamp', String(Math.min(...times)), '--load-state', `${folder}/state.json`)
  await node.setBlockTimestampInterval({ interval: 1 })
  await node.setNextBlockTimestamp({ timestamp: BigInt(Math.max(...times) + 1) })
  return node
}

for (const { version, folder } of releases()) {
  test(`the backup and the keystore of release ${version} open whole`, { timeout: 180_000 }, async (t) => {
    const read = (name) => JSON.parse(readFileSync(`${folder}/${name}.json`, 'utf8'))
    const [recorded, secrets] = [read('api'), read('secrets')]
    const listed = (name) => recorded[`/v1/${name}?limit=1000`].items
    const orderNamed = (name) => listed('payment-orders').find((order) => order.merchant_order_id === name)

    const ethereum = await resumeEthereum(t, `${folder}/ethereum.json.gz`)
    const tron = await TronNode.start(t, read('tron'))
    const bitcoin = await BitcoinNode.start(t, read('bitcoin'))
    // The stored URLs are on 127.0.0.1. Only this other host is allowed, so no call can reach their old ports.
    const merchant = await startMerchant(t, '127.0.0.2')
    const api = new Installation(t, {
      program: process.env.DEPOSITD,
      config: readFileSync(`${folder}/depositd.toml`),
      secrets,
      nodes: { ethereum, tron, bitcoin },
      receiver: merchant,
    })
    const mine = () => ethereum.mine({ blocks: 1 })

    /** Each step builds on those before it, so the first failure ends the test. */
    async function step(name, action) {
      let hasPassed = false
      await t.test(name, () => action().then(() => (hasPassed = true)))
      assert.ok(hasPassed, `depositd has logged:\n${api.child?.output ?? ''}`)
    }

    await step('the keystore gives the same xpubs and gas wallets', async () => {
      const copy = `${api.folder}/released-keystore.json`
      copyFileSync(`${folder}/keystore.json`, copy)
      const wallets = JSON.parse(await api.run(['wallet', 'xpub', '--json', '--keystore', copy]))
      assert.deepEqual([...differences(read('wallets'), wallets, 'wallets')], [])
    })

    await step('after a restore, the API shows all that it showed then', async () => {
      await api.run(['restore', `${folder}/backup`, '--skip', '0'])
      await api.serve()
      const found = []
      for (const [path, then] of Object.entries(recorded)) {
        found.push(...differences(...comparable(path, then, await api.call(path)), path))
      }
      assert.deepEqual(found, [])
    })

    await step('a new backup holds no webhook URL in the clear', async () => {
      await api.run(['backup', `${api.folder}/backup`])
      const dump = execFileSync('pg_restore', ['--file=-', `${api.folder}/backup/store.dump`], { maxBuffer: 2 ** 28 })
      assert.ok(dump.includes('All events'))
      for (const { url } of listed('webhook-endpoints')) assert.ok(!dump.includes(new URL(url).host), url)
    })

    await step('the API keys work, and the revoked key does not', async () => {
      const { finance, 'pay-service': signing, 'former-employee': revoked } = secrets.api_keys
      const statusWith = async (key) =>
        (await fetch(`${api.url}/v1/deposits`, { headers: { authorization: `Bearer ${key}` } })).status
      assert.deepEqual([await statusWith(finance), await statusWith(revoked)], [200, 401])
      assert.equal((await api.signedGet('/v1/deposits', 'pay-service', signing)).status, 200)
    })

    await step('a user keeps their address, and a new user gets the next one', async () => {
      for (const { chain } of recorded['/v1/chains'].items) {
        const kept = await api.call('/v1/addresses', { chain, user_id: 'alice' })
        const family = listed('addresses').filter((address) => address.family === kept.family)
        assert.equal(kept.address, family.find(({ user_id }) => user_id === 'alice').address)
        const fresh = await api.call('/v1/addresses', { chain, user_id: 'newcomer' })
        assert.equal(fresh.derivation_index, Math.max(...family.map((address) => address.derivation_index)) + 1)
      }
    })

    await step('the waiting deliveries arrive', async () => {
      for (const { id } of listed('webhook-endpoints'))
        await api.call(`/v1/webhook-endpoints/${id}`, { url: `${merchant.url}/${id}`, disabled: false }, 'PATCH')
      const waiting = listed('webhook-deliveries').filter(({ status }) => ['pending', 'failed'].includes(status))
      assert.equal(new Set(waiting.map(({ status }) => status)).size, 2)
      for (const { id, attempts, payload } of waiting) {
        assert.equal((await api.untilStatus(`/v1/webhook-deliveries/${id}`, 'succeeded')).attempts, attempts + 1)
        assert.deepEqual(merchant.webhooks.find(({ headers }) => headers['x-delivery-id'] === id).event, payload)
      }
    })

    await step('the sweep ends with the transactions that the release had signed', async () => {
      const sweep = listed('sweeps').find(({ status }) => status === 'sending')
      const [{ treasury }] = recorded['/v1/balances?limit=1000'].gas_wallets
      const before = await ethereum.tokensOf(treasury)
      await until('the stored transfer', async () => (await ethereum.getTxpoolStatus()).pending === 1)
      const ended = await api.untilStatus(`/v1/sweeps/${sweep.id}`, 'finalized', mine)
      const hashesOf = ({ transactions }) => transactions.map(({ tx_hash }) => tx_hash)
      assert.deepEqual(hashesOf(ended), hashesOf(sweep))
      assert.equal(await ethereum.tokensOf(treasury), before + BigInt(sweep.amount_raw))
    })

    await step('the keystore signs with its phrase and with its imported key', async () => {
      const { address } = listed('addresses').find((one) => one.user_id && one.derivation_index === null)
      const [sweep] = (await api.call('/v1/sweeps', { chain: 'ethereum', asset: 'USDC', address })).items
      const { transactions } = await api.untilStatus(`/v1/sweeps/${sweep.id}`, 'finalized', mine)
      assert.deepEqual([transactions[0].kind, transactions.at(-1).from_address], ['top_up', address])
      assert.equal(await ethereum.tokensOf(address), 0n)
    })

    await step('the open orders are paid, and the open deposits are credited', async () => {
      await api.call('/v1/chains/tron/resume', { note: 'The upgrade is done.' })
      const orders = ['open', 'open-on-tron', 'in-the-mempool'].map(orderNamed)
      for (const { amount, payment_instructions } of orders.slice(0, 2)) {
        const [{ chain, address }] = payment_instructions
        await { ethereum, tron }[chain].pay(address, amount)
      }
      await ethereum.mine({ blocks: 3 })
      tron.mine(3)
      // This block is late, so the payment counts only because the release saw it in the mempool.
      bitcoin.mine(3, Math.ceil(Date.parse(orders[2].expires_at) / 1000) + 600)
      for (const { id } of orders) await api.untilStatus(`/v1/payment-orders/${id}`, 'finalized')
      for (const { id, status } of listed('deposits')) {
        if (['detected', 'confirmed'].includes(status)) await api.untilStatus(`/v1/deposits/${id}`, 'finalized')
      }
    })

    await step('a second key confirms the credit that was proposed', async () => {
      const { id } = listed('exceptions').find(({ kind }) => kind === 'underpaid')
      const body = { action: 'credit', user_id: 'alice', note: 'Checked again.' }
      assert.equal((await api.call(`/v1/exceptions/${id}/resolve`, body)).status, 'resolved')
    })

    await step('a rescan knows every old deposit by its id', async () => {
      for (const { chain, finalized } of recorded['/v1/chains'].items) {
        const { id } = await api.call(`/v1/chains/${chain}/rescans`, { from_block: 1, to_block: finalized })
        assert.equal((await api.untilStatus(`/v1/chains/${chain}/rescans/${id}`, 'done')).found, 0)
      }
    })

    await step('the ledger gets each new credit and no old one, under the stored secrets', async () => {
      const ledger = listed('webhook-endpoints').find(({ reply_mode }) => reply_mode === 'body')
      const creditsOf = (events) =>
        events.flatMap(({ data: { credit } }) => (credit ? `${credit.amount} ${credit.asset}` : []))
      const expected = ['0.002 BTC', '12 USDC', '15 USDT', '19 USDC', '40 USDT', '49.9 USDC']
      const received = await until('the credits', () => {
        const webhooks = merchant.webhooks.filter(({ path }) => path === `/${ledger.id}`)
        return webhooks.length >= expected.length && webhooks.map(({ event }) => event)
      })
      assert.deepEqual(creditsOf(received).sort(), expected)
      for (const webhook of merchant.webhooks) assertSigned(webhook, secrets.endpoints[webhook.path.slice(1)])
    })

    await step('the contract watch goes on', async () => {
      const before = listed('events').filter(({ type }) => type === 'contract.event')
      const { id, status } = before.at(-1).data
      assert.equal(status, 'detected')
      await until('the final log', async () =>
        (await api.events('contract.event')).some((log) => log.id === id && log.status === 'finalized'),
      )
    })

    await step('the books show the old difference and no other', async () => {
      const [old] = listed('reconciliations')
      const { id } = await api.call('/v1/reconciliations', { chain: 'ethereum', from: old.from })
      const report = await api.untilStatus(`/v1/reconciliations/${id}`, 'differences', mine)
      const summaryOf = ({ mismatches }) => mismatches.map((one) => [one.exception_id, one.difference])
      assert.deepEqual(summaryOf(report), summaryOf(old))
    })

    // This opens the secrets that the API stops using after a day, such as idempotent replies.
    await step('every sealed secret opens for a new master key', async () => {
      await api.stop()
      api.env.DEPOSITD_MASTER_KEY += `,3:${Buffer.alloc(32, 3).toString('base64')}`
      await api.run(['wallet', 'rotate-key'])
    })
  })
}
