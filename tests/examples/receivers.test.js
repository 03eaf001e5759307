// Runs the Node.js and PHP receivers against the sandbox. merchant.cpp tests the Python receiver.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { createHmac } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { after, describe, test } from 'node:test'
import { start, startSandbox, stop, until } from '../support/programs.js'

const NODE = 'examples/merchant/merchant.mjs'
const PHP = 'examples/merchant/merchant.php'
const RECEIVERS = {
  'Node.js': {
    serve: (folder, port) => [process.execPath, NODE, 'serve', `${folder}/ledger.db`, port],
    show: (folder) => [process.execPath, NODE, 'show', `${folder}/ledger.db`],
  },
  PHP: {
    serve: (folder, port) => ['php', '-S', `127.0.0.1:${port}`, PHP],
    show: (folder) => ['php', PHP, 'show', folder],
  },
}
const OTHER_SECRET = `whsec_${Buffer.alloc(32, 7).toString('base64')}`

const sandbox = await startSandbox()
after(() => stop(sandbox.child))

async function serve(t, receiver, folder, secret) {
  const [program, ...args] = receiver.serve(folder, '0')
  const env = { ...process.env, WEBHOOK_SECRET: secret, LEDGER: folder }
  const [child, url] = await start(program, args, /(http:\/\/127\.0\.0\.1:\d+)\D/, { env })
  t.after(() => stop(child))
  return url
}

function ledgerOf(receiver, folder) {
  const [program, ...args] = receiver.show(folder)
  return execFileSync(program, args, { encoding: 'utf8' }).split('\n').filter(Boolean)
}

async function send(url, event, secret, { ageSeconds = 0, change = (body) => body } = {}) {
  const body = JSON.stringify(event)
  const timestamp = Math.floor(Date.now() / 1000) - ageSeconds
  const hmac = createHmac('sha256', Buffer.from(secret.replace('whsec_', ''), 'base64'))
  const headers = {
    'content-type': 'application/json',
    'webhook-id': event.id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${hmac.update(`${event.id}.${timestamp}.${body}`).digest('base64')}`,
  }
  return (await fetch(url, { method: 'POST', headers, body: change(body) })).status
}

const pay = (address, amount) => sandbox.call('/v1/sandbox/pay', { chain: 'tron', asset: 'USDT', address, amount })

async function payOrder(name, amount) {
  const order = await sandbox.call('/v1/payment-orders', {
    merchant_order_id: name,
    amount: '20',
    accepted_assets: [{ chain: 'tron', asset: 'USDT' }],
    expires_at: new Date(Date.now() + 3_600_000),
  })
  await pay(order.payment_instructions[0].address, amount)
  return order.id
}

const folders = []
after(() => folders.forEach((folder) => rmSync(folder, { recursive: true })))
const newFolder = () => folders[folders.push(mkdtempSync(`${tmpdir()}/depositd-`)) - 1]

test('the sandbox starts with an order in euros that was paid in two parts', async () => {
  const [, { data }] = (await sandbox.call('/v1/events?type=credits')).items
  assert.deepEqual([data.amount, data.currency, data.credit.amount], ['46', 'EUR', '50'])
  assert.deepEqual(data.credit.parts.map((part) => part.amount).sort(), ['20', '30'])
})

// Each receiver has an endpoint of its own, and all endpoints get the same events.
describe('the example receivers', () => {
  test('book each kind of credit once, however often it comes', async (t) => {
    const shops = []
    for (const [name, receiver] of Object.entries(RECEIVERS)) {
      const folder = newFolder()
      const { id, secret } = await sandbox.call('/v1/webhook-endpoints', { url: 'http://127.0.0.1:1/' })
      const url = await serve(t, receiver, folder, secret)
      await sandbox.call(`/v1/webhook-endpoints/${id}`, { url }, 'PATCH')
      // From now on there are two signatures, and the receiver knows only the older secret.
      await sandbox.call(`/v1/webhook-endpoints/${id}/rotate-secret`, {})
      shops.push({ name, receiver, folder, secret, url })
    }
    const last = (await sandbox.call('/v1/events?limit=1000')).items.at(-1).id

    const { address } = await sandbox.call('/v1/addresses', { chain: 'tron', user_id: '用户7' })
    await pay(address, '0.100001')
    const paid = await payOrder('paid', '20')
    await payOrder('underpaid', '19.5')
    const exception = await until('a final underpayment', async () =>
      (await sandbox.call('/v1/exceptions')).items.find(({ deposit }) => deposit.status === 'finalized'),
    )
    await sandbox.call(`/v1/exceptions/${exception.id}/resolve`, { action: 'credit', user_id: '8', note: 'A fee.' })
    const events = await until('three credits', async () => {
      const { items } = await sandbox.call(`/v1/events?after=${last}&limit=1000`)
      return items.filter((event) => event.data.credit).length === 3 && items
    })
    const idOf = (type) => events.find((event) => event.type === type).id
    const expected = [
      `${idOf('deposit.finalized')} credited 0.100001 USDT to 用户7`,
      `${idOf('payment.finalized')} credited 20 USDT to ${paid}`,
      `${idOf('exception.credited')} credited 19.5 USDT to 8`,
    ].sort()
    await until('each delivery to succeed', async () =>
      (await sandbox.call('/v1/webhook-deliveries?limit=1000')).items.every(({ status }) => status === 'succeeded'),
    )

    for (const { name, receiver, folder, secret, url } of shops) {
      await t.test(`${name}: from depositd`, () => assert.deepEqual(ledgerOf(receiver, folder), expected))

      await t.test(`${name}: again, at once, and to two processes`, async (t) => {
        const empty = newFolder()
        const urls = [url, await serve(t, receiver, empty, secret), await serve(t, receiver, empty, secret)]
        const repeats = events.toReversed().flatMap((event) => [...urls, ...urls].map((to) => send(to, event, secret)))
        assert.deepEqual(new Set(await Promise.all(repeats)), new Set([204]))
        assert.deepEqual(ledgerOf(receiver, folder), expected)
        assert.deepEqual(ledgerOf(receiver, empty), expected)
      })
    }
  })

  for (const [name, receiver] of Object.entries(RECEIVERS)) {
    test(`${name}: refuses a wrong secret, a wrong time, a changed body and no signature`, async (t) => {
      const [credit] = (await sandbox.call('/v1/events?type=credits')).items
      const secret = `whsec_${Buffer.alloc(32, 9).toString('base64')}`
      const folder = newFolder()
      const url = await serve(t, receiver, folder, secret)

      assert.equal(await send(url, credit, OTHER_SECRET), 401)
      assert.equal(await send(url, credit, secret, { ageSeconds: 400 }), 401)
      assert.equal(await send(url, credit, secret, { ageSeconds: -400 }), 401)
      assert.equal(await send(url, credit, secret, { change: (body) => body.replaceAll('250.5', '950.5') }), 401)
      assert.equal((await fetch(url, { method: 'POST', body: JSON.stringify(credit) })).status, 401)
      assert.deepEqual(ledgerOf(receiver, folder), [])

      assert.equal(await send(url, credit, secret), 204)
      assert.deepEqual(ledgerOf(receiver, folder), [`${credit.id} credited 250.5 USDC to 1`])
    })
  }
})
