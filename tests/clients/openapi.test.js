// Calls every route, and fails if the program and /openapi.json disagree about a request, a reply or an event.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { Validator } from '@seriousme/openapi-schema-validator'
import openapiTS, { astToString } from 'openapi-typescript'
import { Gateway, startAnvil, startReceiver, startSandbox, stop, until } from '../support/programs.js'
import { Sweeping } from '../support/sweeping.js'
import { Contract } from '../web/contract.js'
import { callPayoutRoutes, causePayoutFaults } from '../web/payout_routes.js'
import { addressAndTotal, describeCredits } from './typed_client.ts'

const first = (what, list, query) => until(what, async () => (await list({ query })).items[0])

const paymentFor = ({ payment_instructions: [{ chain, asset, address }] }, amount) => ({
  chain,
  asset,
  address,
  amount,
})

async function checkTypedClient(document) {
  mkdirSync('build/client', { recursive: true })
  writeFileSync('build/client/api.d.ts', astToString(await openapiTS(document)))
  execFileSync('npx', ['tsc', '--noEmit', '--skipLibCheck', 'tests/clients/typed_client.ts'], { stdio: 'inherit' })
}

async function checkEvents(contract, api) {
  for (const event of (await api.listEvents({ query: { limit: 1000 } })).items) contract.checkWebhook(event)
}

/** The program refuses an unknown field, and its error lists the fields that it accepts in that place. */
async function checkRequestFields(contract, sandbox, route, values) {
  const path = route.path.replace(/{(\w+)}/g, (_, name) => values[name])
  async function compare(schema, body) {
    const headers = { authorization: `Bearer ${sandbox.key}` }
    const options = { method: route.method.toUpperCase(), headers, body: JSON.stringify(body) }
    const { detail } = await (await fetch(sandbox.url + path, options)).json()
    const accepted = detail?.match(/unknown field; those here are ?(.*)/)
    assert.ok(accepted, `${route.operationId}: ${detail}`)
    const documented = Object.keys(contract.resolve(schema).properties ?? {})
    assert.deepEqual((accepted[1].match(/\w+/g) ?? []).toSorted(), documented.toSorted(), route.operationId)
  }
  const unknownField = { no_such_field: 1 }
  const schema = route.requestBody?.content['application/json'].schema ?? {}
  await compare(schema, unknownField)
  for (const [name, field] of Object.entries(schema.properties ?? {})) {
    const inner = field.items ?? field
    if (contract.resolve(inner).properties)
      await compare(inner, { ...values.bodies[route.operationId], [name]: field.items ? [unknownField] : unknownField })
  }
}

async function callEveryRoute(contract, sandbox) {
  const api = contract.connect(sandbox)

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
  const csvImport = await api.importAddresses({
    query: { mode: 'single', chain: 'tron', dry_run: true },
    csv: 'address\nTQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio\n',
  })
  assert.deepEqual(csvImport.columns, [{ heading: 'address', read_as: 'address' }])
  const paid = await api.createOrder({ body: order('paid') })
  const underpaid = [
    await api.createOrder({ body: order('credited') }),
    await api.createOrder({ body: order('ignored') }),
    await api.createOrder({ body: order('refunded') }),
    await api.createOrder({ body: order('accepted') }),
    await api.createOrder({ body: order('paid back') }),
  ]
  const inParts = await api.createOrder({
    body: {
      ...order('in parts'),
      amount: '46',
      currency: 'EUR',
      tolerance: { under: '1%', over: '4.6' },
      partial_payments: true,
    },
  })
  const [{ amount, min_amount, max_amount, rate }] = inParts.payment_instructions
  assert.deepEqual([amount, min_amount, max_amount], ['50', '49.5', '55'])
  const rates = await api.getRates({ query: { currency: 'EUR' } })
  assert.deepEqual([rate.value, rates.items.find((one) => one.asset === 'USDT').rate.value], ['0.92', '0.92'])
  assert.equal((await api.getRates({ query: { currency: 'JPY' } })).items[0].rate, null)
  assert.equal((await api.createOrder({ body: { ...order('no rate'), currency: 'JPY' } })).code, 'rate_unavailable')
  for (const part of ['20', '30']) await api.sandboxPay({ body: paymentFor(inParts, part) })
  const lost = await api.createOrder({ body: order('lost', 8) })
  await api.cancelOrder(await api.createCheckoutSession({ body: { ...order('canceled'), title: 'A hat' } }))
  const { tx_hash } = await api.sandboxPay({ body: { ...usdt, address: user.address, amount: '50' } })
  await api.sandboxPay({ body: paymentFor(paid, '20') })
  for (const one of underpaid) await api.sandboxPay({ body: paymentFor(one, '19') })
  await api.sandboxReorg({ body: paymentFor(lost, '20') })
  await api.sandboxReorg({ body: { ...usdt, address: user.address, amount: '1' } })
  await api.sandboxPay({ body: { chain: 'polygon', asset: 'USDC', address: `0x${'1'.repeat(40)}`, amount: '1' } })

  const deposit = await first('the credit', api.listDeposits, { tx_hash, status: 'finalized' })
  assert.deepEqual([deposit.fiat_value, deposit.fiat_currency], ['46', 'EUR'])
  await api.getDeposit(deposit)
  assert.equal((await api.explainTransaction({ chain: 'tron', tx_hash })).verdict, 'recorded')
  const resolutions = [
    { action: 'credit' },
    { action: 'ignore' },
    { action: 'refunded', tx_hash: '2'.repeat(64) },
    { action: 'accept' },
  ]
  for (const [i, resolution] of resolutions.entries()) {
    const exception = await api.getException(
      await first('an exception', api.listExceptions, { payment_order_id: underpaid[i].id }),
    )
    await until(
      'finality',
      async () =>
        (await api.resolveException({ id: exception.id, body: { ...resolution, note: 'seen' } })).status === 'resolved',
    )
  }
  const reported = await api.reportTransaction({
    body: { chain: 'tron', tx_hash: '1'.repeat(64), note: 'a complaint' },
  })

  const dead = await first('a dead letter', api.listDeliveries, { status: 'dead_letter', deposit_id: deposit.id })
  assert.deepEqual(
    (await api.getDelivery(dead)).attempt_log.map((attempt) => [attempt.number, attempt.response_body]),
    [
      [1, '坏了'],
      [2, '坏了'],
    ],
  )
  await first('an alert', api.listAlerts, { status: 'open' })
  receiver.reply = [200, '{"code": 1001, "message": "no such order"}']
  await api.updateEndpoint({ id: endpoint.id, body: { reply_mode: 'body' } })
  await api.sandboxPay({ body: { ...usdt, address: user.address, amount: '3' } })
  await first('a rejection', api.listExceptions, { kind: 'rejected_by_merchant' })
  await api.updateEndpoint({ id: endpoint.id, body: { reply_mode: 'status' } })
  receiver.reply = [200, '']
  await api.replayDelivery(dead)
  await api.replayEvent({ id: endpoint.id, body: { event_id: deposit.credit_event_id } })
  await api.replayDeadLetters({ body: { limit: 10 } })

  const exception = await until('a final deposit', async () => {
    const [open] = (await api.listExceptions({ query: { payment_order_id: underpaid.at(-1).id } })).items
    return open?.deposit.status === 'finalized' && open
  })
  const payout = await callPayoutRoutes(contract, sandbox, { order: paid, exception })

  // Funds.
  await api.listBalances()
  const sweep = await api.getSweep((await api.startSweeps({ body: { chain: 'tron', address: user.address } })).items[0])
  await api.pauseChain({ chain: 'polygon', body: { note: 'a test' } })
  await api.resumeChain({ chain: 'polygon', body: { note: 'a test' } })
  const report = await api.reconcile({ body: { chain: 'polygon' } })
  await until('the report', async () => (await api.getReport(report)).ended_at)
  await api.getReport({ id: report.id, query: { format: 'csv' } })
  const rescan = await api.startRescan({ chain: 'tron', body: { tx_hash } })
  await until('the rescan', async () => (await api.getRescan(rescan)).ended_at)
  for (const call of [api.getRescan, api.stopRescan, api.listRescans]) await call(rescan)

  await until('each type of event', async () => {
    await checkEvents(contract, api)
    // `causeFaults` causes a failed sweep, and `causePayoutFaults` causes a failed payout.
    return contract.unsentEventTypes().every((type) => ['sweep.failed', 'payout.failed'].includes(type))
  }).catch((error) => assert.fail(`${error.message}: ${contract.unsentEventTypes()}`))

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
    cookie: contract.lastResponse.headers.get('set-cookie').split(';')[0],
    'x-csrf-token': csrf_token,
  }
  for (const call of [api.getSession, api.signOut]) await call({ headers: session })
  for (const call of [api.getAddress, api.deleteAddress]) await call(user)
  await api.getOrder(paid)
  assert.equal((await api.getOrder({ id: 'po_unknown' })).code, 'not_found')

  const ids = {
    addresses: user.id,
    'payment-orders': paid.id,
    exceptions: reported.id,
    'webhook-endpoints': endpoint.id,
    'webhook-deliveries': dead.id,
    sweeps: sweep.id,
    payouts: payout.id,
    providers: provider.id,
  }
  const bodies = { createOrder: order('unknown field'), createCheckoutSession: order('unknown field') }
  for (const route of contract.routes.filter(({ method }) => ['post', 'patch'].includes(method))) {
    await checkRequestFields(contract, sandbox, route, { chain: 'tron', id: ids[route.path.split('/')[2]], bodies })
  }

  for (const { operationId, path, method } of contract.routes) {
    if (method === 'get' && !path.includes('{')) await api[operationId]()
  }
  for (const call of [api.getProvider, api.deleteProvider]) await call(provider)
  for (const call of [api.getWatch, api.deleteWatch]) await call(watch)
  await api.deleteEndpoint(endpoint)
}

/** The sandbox cannot cause a failed sweep, a wrong balance or a gap, so a chain on anvil causes them. */
async function causeFaults(t, contract) {
  const site = await Sweeping.start(t)
  const api = contract.connect(site.gateway)
  const [address] = await site.addresses(1)
  const blacklisted = 1
  await site.invoke('setQuirk', address, blacklisted)
  await site.invoke('mint', [address], [40_000_000n])
  await site.ended()

  await site.node.setBalance({ address, value: 10n ** 15n })
  await site.node.mine({ blocks: 5 })
  const report = await api.reconcile({ body: { chain: site.chain } })
  await site.mineUntil('the report', async () => (await api.getReport(report)).ended_at)
  await api.listExceptions()

  site.intercept = (call, forward) =>
    /trace/.test(call.method)
      ? { jsonrpc: '2.0', id: call.id, error: { code: -32000, message: 'historical state is not available' } }
      : forward()
  await site.invoke('mint', [address], [1n])
  await site.mineUntil('a gap', async () => (await api.listGaps({ chain: site.chain })).items[0])
  await checkEvents(contract, api)
}

/** Only a config with `ledger_decimals` adds `ledger_amount`. Only a payment from before an import is new to a rescan. */
async function creditAndRescan(t, contract) {
  const node = await startAnvil(t, '--chain-id', '1')
  const gateway = await new Gateway(
    t,
    `ledger_decimals = 3
    [chains.ethereum]
    providers = [{ url = "${node.url}", qps = 5000 }]
    assets = ["ETH"]
    poll_every = "50ms"`,
  ).start()
  const api = contract.connect(gateway)
  await until('the scan', async () => (await api.listChains()).items[0].state === 'live')
  const [payer, address, importedLater] = await node.getAddresses()
  const tx_hash = await node.sendTransaction({ account: payer, to: importedLater, value: 10n ** 18n, chain: null })
  await api.importAddresses({
    body: {
      mode: 'permanent',
      addresses: [
        { address, user_id: 7 },
        { address: importedLater, user_id: 8 },
      ],
    },
  })
  await node.sendTransaction({ account: payer, to: address, value: 10n ** 18n, chain: null })
  const { data } = await until('the credit', async () => {
    await node.mine({ blocks: 1 })
    return (await api.listEvents({ query: { type: 'credits' } })).items[0]
  })
  assert.deepEqual([data.ledger_amount, data.credit.ledger_amount], ['1000', '1000'])

  const rescan = await api.startRescan({ chain: 'ethereum', body: { tx_hash } })
  await until('the rescan', async () => (await api.getRescan(rescan)).found)
}

test('the program and the OpenAPI document agree', { timeout: 360_000 }, async (t) => {
  const sandbox = await startSandbox()
  t.after(() => stop(sandbox.child))
  const document = await (await fetch(`${sandbox.url}/openapi.json`)).json()
  assert.deepEqual(await new Validator().validate(structuredClone(document)), { valid: true })
  assert.equal(new URL(document.servers[0].url, `${sandbox.url}/openapi.json`).href, `${sandbox.url}/`)
  const contract = new Contract(document)

  await checkTypedClient(document)
  assert.match(await addressAndTotal(sandbox.url, sandbox.key), /^T\w{33} 250.5$/)

  await t.test('on the sandbox', () => callEveryRoute(contract, sandbox))
  await t.test('after faults', (t) => causeFaults(t, contract))
  await t.test('after faults of payouts', (t) => causePayoutFaults(t, contract))
  await t.test('with ledger units and a rescan', (t) => creditAndRescan(t, contract))

  const credits = await describeCredits(sandbox.url, sandbox.key)
  for (const credit of [
    '50 USDT for a user',
    '20 for order paid',
    '19 although underpaid',
    '19 for order accepted',
    '50 for order in parts',
  ]) {
    assert.ok(credits.includes(credit), `${credit} is not among ${credits}`)
  }
  assert.deepEqual(contract.untriedRoutes(), [])
  assert.deepEqual(contract.unsentEventTypes(), [])
  assert.deepEqual(contract.unsentFields(), [])
})
