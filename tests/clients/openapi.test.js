// Calls every route through a client that is generated from /openapi.json, and holds each request, reply and event to it.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { Validator } from '@seriousme/openapi-schema-validator'
import Ajv from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import createClient from 'openapi-fetch'
import openapiTS, { astToString } from 'openapi-typescript'
import { startReceiver, startSandbox, stop, until } from '../support/programs.js'
import { addressAndTotal } from './typed_client.ts'

/** The document allows later fields. Here, one that it does not name is a fault. */
function strictChecker(document) {
  const close = (key, value) =>
    value?.type === 'object' && value.properties ? { ...value, additionalProperties: false } : value
  const ajv = addFormats(new Ajv({ strict: false })).addSchema(JSON.parse(JSON.stringify(document), close), 'api')
  return (value, ...place) => {
    const validate = ajv.getSchema(
      `api#/${place.map((part) => encodeURIComponent(String(part).replaceAll('/', '~1'))).join('/')}/schema`,
    )
    assert.ok(validate, `${place.join(' ')} is not in the document: ${JSON.stringify(value)}`)
    assert.ok(validate(value), `${place.join(' ')}: ${JSON.stringify(validate.errors)} in ${JSON.stringify(value)}`)
  }
}

async function checkTypedClient(document) {
  mkdirSync('build/client', { recursive: true })
  writeFileSync('build/client/api.d.ts', astToString(await openapiTS(document)))
  execFileSync('npx', ['tsc', '--noEmit', '--skipLibCheck', 'tests/clients/typed_client.ts'], { stdio: 'inherit' })
}

test('every route and event keeps to the OpenAPI document', { timeout: 180_000 }, async (t) => {
  const sandbox = await startSandbox()
  t.after(() => stop(sandbox.child))
  const document = await (await fetch(`${sandbox.url}/openapi.json`)).json()
  assert.deepEqual(await new Validator().validate(structuredClone(document)), { valid: true })
  const check = strictChecker(document)
  const headers = { authorization: `Bearer ${sandbox.key}` }
  const client = createClient({ baseUrl: sandbox.url, headers })

  await checkTypedClient(document)
  assert.match(await addressAndTotal(sandbox.url, sandbox.key), /^T\w{33} 250.5$/)

  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { operationId }]) => [operationId, [path, method]]),
  )
  const untried = new Map(operations)
  let lastResponse
  const api = Object.fromEntries(
    operations.map(([name, [path, method]]) => [
      name,
      async ({ id, chain, tx_hash, query, body, headers } = {}) => {
        if (body) check(body, 'paths', path, method, 'requestBody', 'content', 'application/json')
        const { data, error, response } = await client[method.toUpperCase()](path, {
          params: { path: { id, chain, tx_hash }, query },
          body,
          headers,
          parseAs: 'text',
        })
        const type = response.headers.get('content-type').split(';')[0]
        const reply = error ?? (type === 'application/json' ? JSON.parse(data) : data)
        check(reply, 'paths', path, method, 'responses', response.ok ? response.status : 'default', 'content', type)
        if (response.ok) untried.delete(name)
        lastResponse = response
        return reply
      },
    ]),
  )
  const first = (what, list, query) => until(what, async () => (await list({ query })).items[0])

  // Webhooks, with a second endpoint that fails.
  const receiver = Object.assign(await startReceiver(), { reply: [500, '坏了'] })
  const endpoint = await api.createEndpoint({
    body: { url: receiver.url, enabled_events: ['credits'], retry_after: ['10ms'] },
  })
  await api.updateEndpoint({ id: endpoint.id, body: { description: 'fails' } })
  for (const call of [api.getEndpoint, api.rotateSecret, api.replayUnreceived]) await call(endpoint)
  const watch = await api.createWatch({
    body: {
      chain: 'polygon',
      contract: '0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359',
      event: 'Transfer(address indexed from, address indexed to, uint256 value)',
    },
  })

  // Money of every kind.
  const usdt = { chain: 'tron', asset: 'USDT' }
  const user = await api.getOrCreateAddress({ body: { chain: 'tron', user_id: 7 } })
  const order = (name, seconds = 600) => ({
    merchant_order_id: name,
    amount: '20',
    accepted_assets: [usdt],
    expires_at: new Date(Date.now() + seconds * 1000).toISOString(),
    metadata: { a: 1 },
  })
  await api.importAddresses({
    body: { mode: 'single', addresses: [{ chain: 'tron', address: 'TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio' }] },
  })
  const paid = await api.createOrder({ body: order('paid') })
  const underpaid = [
    await api.createOrder({ body: order('credited') }),
    await api.createOrder({ body: order('ignored') }),
  ]
  const lost = await api.createOrder({ body: order('lost', 8) })
  await api.cancelOrder(await api.createCheckoutSession({ body: { ...order('canceled'), title: 'A hat' } }))
  const { tx_hash } = await api.sandboxPay({ body: { ...usdt, address: user.address, amount: '50' } })
  await api.sandboxPay({ body: { ...paid.payment_instructions[0], amount: '20' } })
  for (const one of underpaid) await api.sandboxPay({ body: { ...one.payment_instructions[0], amount: '19' } })
  await api.sandboxReorg({ body: { ...lost.payment_instructions[0], amount: '20' } })
  await api.sandboxReorg({ body: { ...usdt, address: user.address, amount: '1' } })
  await api.sandboxPay({ body: { chain: 'polygon', asset: 'USDC', address: `0x${'1'.repeat(40)}`, amount: '1' } })

  const deposit = await first('the credit', api.listDeposits, { tx_hash, status: 'finalized' })
  await api.getDeposit(deposit)
  assert.equal((await api.explainTransaction({ chain: 'tron', tx_hash })).verdict, 'recorded')
  for (const [i, action] of ['credit', 'ignore'].entries()) {
    const exception = await api.getException(
      await first('an exception', api.listExceptions, { payment_order_id: underpaid[i].id }),
    )
    await until(
      'finality',
      async () =>
        (await api.resolveException({ id: exception.id, body: { action, note: 'seen' } })).status === 'resolved',
    )
  }
  await api.reportTransaction({ body: { chain: 'tron', tx_hash: '1'.repeat(64), note: 'a complaint' } })

  const dead = await first('a dead letter', api.listDeliveries, { status: 'dead_letter', deposit_id: deposit.id })
  assert.deepEqual(
    (await api.getDelivery(dead)).attempt_log.map((attempt) => [attempt.number, attempt.response_body]),
    [
      [1, '坏了'],
      [2, '坏了'],
    ],
  )
  await first('an alert', api.listAlerts, { status: 'open' })
  receiver.reply = [200, '']
  await api.replayDelivery(dead)
  await api.replayEvent({ id: endpoint.id, body: { event_id: deposit.credit_event_id } })
  await api.replayDeadLetters({ body: { limit: 10 } })

  // Funds.
  await api.listBalances()
  await api.getSweep((await api.startSweeps({ body: { chain: 'tron', address: user.address } })).items[0])
  await api.pauseChain({ chain: 'polygon', body: { note: 'a test' } })
  await api.resumeChain({ chain: 'polygon', body: { note: 'a test' } })
  const report = await api.reconcile({ body: { chain: 'polygon' } })
  await until('the report', async () => (await api.getReport(report)).ended_at)
  await api.getReport({ id: report.id, query: { format: 'csv' } })
  const rescan = await api.startRescan({ chain: 'tron', body: { tx_hash } })
  for (const call of [api.getRescan, api.stopRescan, api.listRescans]) await call(rescan)

  const types = new Set(Object.keys(document.webhooks))
  // The same data as `sweep.finalized`; the sandbox has no way to cause it.
  types.delete('sweep.failed')
  await until(`each kind of event`, async () => {
    for (const event of (await api.listEvents({ query: { limit: 1000 } })).items) {
      if (types.delete(event.type))
        check(event, 'webhooks', event.type, 'post', 'requestBody', 'content', 'application/json')
    }
    return types.size === 0
  }).catch((error) => assert.fail(`${error.message}: ${[...types]}`))

  await api.pauseChain({ chain: 'tron', body: { note: 'so that a sweep waits' } })
  await api.cancelSweep((await api.startSweeps({ body: { chain: 'tron' } })).items[0])
  const provider = await api.addProvider({ body: { chain: 'bitcoin', name: 'spare', url: receiver.url, priority: 9 } })
  await api.updateProvider({ id: provider.id, body: { disabled: true } })
  await api.sandboxOutage({ body: { chain: 'solana', seconds: 1 } })
  await until('a block to skip', async () => {
    const { head } = (await api.listChains()).items.find((one) => one.chain === 'bitcoin')
    return (await api.skipBlocks({ chain: 'bitcoin', body: { note: 'a test', to_block: head + 1 } })).result
  })

  await api.listGaps({ chain: 'polygon' })
  await api.dismissGaps({ chain: 'polygon', body: { note: 'a test', from_block: 1, to_block: 2 } })

  await api.updateAddress({ id: user.id, body: { label: 'seven' } })
  await api.revokeKey(await api.createKey({ body: { name: 'ops', scope: 'read_only' } }))
  const { csrf_token } = await api.signIn()
  const session = {
    authorization: null,
    cookie: lastResponse.headers.get('set-cookie').split(';')[0],
    'x-csrf-token': csrf_token,
  }
  for (const call of [api.getSession, api.signOut]) await call({ headers: session })
  for (const call of [api.getAddress, api.deleteAddress]) await call(user)
  await api.getOrder(paid)
  for (const [name, [path, method]] of operations) if (method === 'get' && !path.includes('{')) await api[name]()
  for (const call of [api.getProvider, api.deleteProvider]) await call(provider)
  for (const call of [api.getWatch, api.deleteWatch]) await call(watch)
  await api.deleteEndpoint(endpoint)
  assert.deepEqual([...untried.keys()], [])
})
