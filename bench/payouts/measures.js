// The speed of sending and of accepting payouts, and the memory that a long queue takes.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { Agent, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { HOT_WALLET, Paying, withdrawal } from '../../tests/support/paying.js'
import { startPostgres } from '../../tests/support/postgres.js'
import { until } from '../../tests/support/programs.js'
import { ViemPayer } from '../peers/viem_payouts.js'
import { Run, secondsOf, show, SITE } from './run.js'

const CLIENTS = 64
const withdrawals = (count, first = 0) => Array.from({ length: count }, (_, i) => withdrawal(`w-${first + i}`, '1.5'))
const totalOf = async (gateway, path) => (await gateway.call(path)).total

/** Each client sends its next request as soon as it has a reply. `fetch` would be slower than the gateway. */
async function postAll(gateway, path, bodies) {
  const agent = new Agent({ keepAlive: true })
  const options = { method: 'POST', agent, headers: { authorization: `Bearer ${gateway.key}` } }
  const queue = bodies.values()
  const work = async () => {
    for (const body of queue) {
      const [response] = await once(request(gateway.url + path, options).end(JSON.stringify(body)), 'response')
      const reply = await text(response)
      assert.equal(response.statusCode, 201, reply)
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, work)).finally(() => agent.destroy())
}

/** Gives the payouts per second, from the first request until the last payout is mined. */
async function sendingRate(run, site, requests, blockMs, send) {
  run.mineEvery(site.node, blockMs)
  const seconds = await secondsOf(async () => {
    await send()
    await until('the payouts to be mined', async () => (await site.minedCount()) >= requests.length, 3600)
  })
  await site.assertPaidOnce(...requests)
  return requests.length / seconds
}

async function gatewayRate(requests, blockMs) {
  await using run = new Run()
  const site = await Paying.start(run, SITE)
  return await sendingRate(run, site, requests, blockMs, () => postAll(site.gateway, '/v1/payouts', requests))
}

async function viemRate(requests, blockMs) {
  await using run = new Run()
  const site = new Paying()
  await site.startNode(run, SITE)
  const store = await startPostgres(run)
  const payer = new ViemPayer({ nodeUrl: site.node.url, store, account: HOT_WALLET, token: site.token, blockMs })
  run.defer(() => payer.pool.end())
  await payer.prepare()
  const rate = await sendingRate(run, site, requests, blockMs, () => payer.send(requests))
  assert.equal((await payer.pool.query('SELECT FROM payouts')).rowCount, requests.length)
  return rate
}

/** Each of the two senders has a new chain, and runs alone. */
export async function measureSending(count, blockMs) {
  console.log(`sending: ${count} token payouts until all are mined, with a block every ${blockMs} ms`)
  const requests = withdrawals(count)
  const ours = await gatewayRate(requests, blockMs)
  const theirs = await viemRate(requests, blockMs)
  show('depositd', ours, 'a second')
  show('a viem loop with PostgreSQL', theirs, 'a second')
  show('depositd / viem', ours / theirs)
}

/** Nothing is mined, so the gateway signs only the first few payouts, and the others stay in the queue. */
export async function measureAccepting(count) {
  console.log(`accepting: ${count} requests of each kind, ${CLIENTS} clients`)
  await using run = new Run()
  const { gateway } = await Paying.start(run, SITE)
  const warmUp = Math.ceil(count / 10)
  const rateOf = async (path, bodies) => {
    await postAll(gateway, path, bodies.slice(0, warmUp))
    const seconds = await secondsOf(() => postAll(gateway, path, bodies.slice(warmUp)))
    // A list counts no further than 100,000.
    assert.equal(await totalOf(gateway, path), Math.min(bodies.length, 100_000))
    return count / seconds
  }

  const order = {
    amount: '10',
    expires_at: new Date(Date.now() + 3_600_000).toISOString(),
    accepted_assets: [{ chain: 'ethereum', asset: 'USDC' }],
  }
  const orders = Array.from({ length: warmUp + count }, (_, i) => ({ merchant_order_id: `o-${i}`, ...order }))
  const orderRate = await rateOf('/v1/payment-orders', orders)
  const payoutRate = await rateOf('/v1/payouts', withdrawals(warmUp + count))
  show('new orders', orderRate, 'a second')
  show('new payouts', payoutRate, 'a second')
  show('payouts / orders', payoutRate / orderRate)
}

function residentMegabytes(child) {
  return (readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmRSS:\s*(\d+) kB/)[1] * 1024) / 1e6
}

/** Nothing is mined, so the queue cannot drain. The figures leave out PostgreSQL. */
export async function measureMemory(lengths) {
  console.log('memory: the resident memory of the gateway')
  await using run = new Run()
  const { gateway } = await Paying.start(run, SITE)
  let asked = 0
  for (const length of lengths.toSorted((left, right) => left - right)) {
    await postAll(gateway, '/v1/payouts', withdrawals(length - asked, asked))
    asked = length
    // The gateway takes a few rounds over the queue in this time.
    await sleep(2000)
    show(`with ${length} payouts in the queue`, residentMegabytes(gateway.child), 'MB')
    const sending = await totalOf(gateway, '/v1/payouts?status=sending')
    assert.equal(await totalOf(gateway, '/v1/payouts?status=queued'), Math.min(length - sending, 100_000))
  }
}
