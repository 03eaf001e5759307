// The fastest plain way that we know in Node: ranges of logs, a Set, batched inserts, and an outbox.
// It reads no headers or times, and handles no reorg, order or retry.
import { createHmac } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { Pool } from 'undici'
import { column, job, pool, store, timed, TRANSFER, watched } from './job.js'

const RANGE = 40
const CONNECTIONS = 64
const hex = (number) => `0x${number.toString(16)}`

async function fetchLogs(node, first) {
  const filter = {
    fromBlock: hex(first),
    toBlock: hex(Math.min(first + RANGE - 1, job.last)),
    address: job.token,
    topics: [TRANSFER],
  }
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'eth_getLogs', params: [filter] })
  const response = await node.request({ method: 'POST', path: '/', body })
  return Buffer.from(await response.body.arrayBuffer()).latin1Slice()
}

/** Of about the size of depositd's. */
function eventsOf({ id, address, amount, block, log }) {
  const timestamp = new Date().toISOString()
  return ['detected', 'confirmed', 'finalized'].map((status) => {
    const data = {
      id,
      status,
      chain: 'polygon',
      asset: 'USDC',
      contract: log.address,
      amount,
      from: log.topics[1],
      to: address,
      tx_hash: log.transactionHash,
      block,
      block_hash: log.blockHash,
    }
    return {
      id: `${id}-${status}`,
      body: JSON.stringify({ id: `${id}-${status}`, type: `deposit.${status}`, timestamp, data }),
    }
  })
}

async function scan() {
  const node = new Pool(job.node)
  const ahead = []
  let stored
  for (let next = job.first, first = job.first; first <= job.last; first += RANGE) {
    for (; next <= job.last && ahead.length < 4; next += RANGE) ahead.push(fetchLogs(node, next))
    const deposits = []
    for (const log of JSON.parse(await ahead.shift()).result) {
      const address = log.topics[2].slice(26)
      if (watched.has(address))
        deposits.push({
          id: `${log.transactionHash}-${log.logIndex}`,
          address,
          amount: BigInt(log.data).toString(),
          block: Number(log.blockNumber),
          log,
        })
    }
    await stored
    stored = store(deposits, job.receiver ? deposits.flatMap(eventsOf) : [], first + RANGE - 1)
  }
  await stored
}

function post(receiver, key, { id, body }) {
  const time = String(Math.floor(Date.now() / 1000))
  const signature = createHmac('sha256', key).update(`${id}.${time}.${body}`).digest('base64')
  const headers = [
    'content-type',
    'application/json',
    'webhook-id',
    id,
    'webhook-timestamp',
    time,
    'webhook-signature',
    `v1,${signature}`,
  ]
  return new Promise((resolve, reject) => {
    const onResponseStart = (controller, status) => status === 200 || reject(new Error(`HTTP ${status}`))
    receiver.dispatch(
      { method: 'POST', path: '/', headers, body },
      {
        onRequestStart() {},
        onResponseStart,
        onResponseData() {},
        onResponseEnd: resolve,
        onResponseError: (controller, error) => reject(error),
      },
    )
  })
}

/** The next batch is read, and the last one marked, while one is sent. */
async function deliver(isScanned) {
  const receiver = new Pool(job.receiver, { connections: CONNECTIONS })
  const key = Buffer.from(job.secret.slice('whsec_'.length), 'base64')
  const read = async (after) => [
    isScanned(),
    (
      await pool.query({
        name: 'read',
        text: 'SELECT seq, id, body FROM outbox WHERE seq > $1 ORDER BY seq LIMIT 2000',
        values: [after],
      })
    ).rows,
  ]
  let marked
  for (let after = 0, next = read(after); ;) {
    const [wasScanned, rows] = await next
    if (rows.length === 0 && wasScanned) return marked
    if (rows.length === 0) await sleep(5)
    next = read((after = rows.at(-1)?.seq ?? after))
    const queue = rows.values()
    await Promise.all(
      Array.from({ length: CONNECTIONS }, async () => {
        for (const row of queue) await post(receiver, key, row)
      }),
    )
    await marked
    marked = pool.query({
      name: 'mark',
      text: 'UPDATE outbox SET delivered_at = now() WHERE seq = ANY ($1::bigint[])',
      values: [column(rows, 'seq')],
    })
  }
}

await timed(() => {
  let isScanned = false
  return Promise.all([scan().then(() => (isScanned = true)), job.receiver && deliver(() => isScanned)])
})
