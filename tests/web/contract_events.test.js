// Random events from a contract on anvil, as depositd reports them and as viem decodes them.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { test } from 'node:test'
import * as viem from 'viem'

const KEY = 'a-key-for-this-test'
const CONTRACT = '0x00000000000000000000000000000000000a11ce'
const SENDER = '0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266'
const EVENTS = 90

/** Logs its calldata after the first `count` words, with those words as the topics. */
function emitterCode(count) {
  const byte = (number) => number.toString(16).padStart(2, '0')
  const topics = Array.from({ length: count }, (_, i) => `60${byte(32 * (count - 1 - i))}35`).join('')
  return `0x366000600037${topics}60${byte(32 * count)}360360${byte(32 * count)}a${count}00`
}

let seed = Number(process.env.SEED ?? 1)
const pick = (count) => (seed = (seed * 48271) % 2147483647) % count
const choose = (items) => items[pick(items.length)]
const several = (count, make) => Array.from({ length: count }, (_, i) => make(i))
const randomHex = (size) => viem.toHex(Uint8Array.from(several(size, () => pick(256))))

/** A type's text, and a way to make a value of it. */
function randomType(depth) {
  const roll = pick(depth < 3 ? 10 : 7)
  const size = 1 + pick(32)
  const bits = () => choose([0n, 1n, 2n ** BigInt(8 * size) - 1n, 2n ** BigInt(8 * size - 1), BigInt(randomHex(size))])
  if (roll === 0) return { text: `uint${8 * size}`, make: bits }
  if (roll === 1) return { text: `int${8 * size}`, make: () => BigInt.asIntN(8 * size, bits()) }
  if (roll === 2) return { text: 'address', make: () => randomHex(20) }
  if (roll === 3) return { text: 'bool', make: () => pick(2) === 0 }
  if (roll === 4) return { text: `bytes${size}`, make: () => randomHex(size) }
  if (roll === 5) return { text: 'bytes', make: () => randomHex(pick(70)) }
  if (roll === 6) return { text: 'string', make: () => several(pick(40), () => choose(['a', '"', '\\', '\n', '充', '🙂'])).join('') }
  if (roll === 7) {
    const members = several(1 + pick(3), () => randomType(depth + 1))
    const isNamed = pick(2) === 0
    const text = `(${members.map((member, i) => member.text + (isNamed ? ` m${i}` : '')).join(', ')})`
    return { text, make: () => members.map((member) => member.make()) }
  }
  const element = randomType(depth + 1)
  const length = roll === 8 ? 1 + pick(3) : ''
  return { text: `${element.text}[${length}]`, make: () => several(length || pick(4), element.make) }
}

function randomEvent(number) {
  let indexed = 0
  const inputs = several(1 + pick(5), () => ({ ...randomType(0), isIndexed: pick(3) === 0 && indexed++ < 3 }))
  const signature = `E${number}(${inputs.map((input, i) => `${input.text}${input.isIndexed ? ' indexed' : ''} a${i}`).join(', ')})`
  return { inputs, signature, item: viem.parseAbiItem(`event ${signature}`) }
}

function randomLog({ inputs, item }) {
  const values = inputs.map((input) => input.make())
  const topics = [viem.toEventSelector(item)]
  const filters = {}
  for (const [i, input] of item.inputs.entries()) {
    if (!input.indexed) continue
    const isComposite = /tuple|\[/.test(input.type)
    const abi = [{ ...item, inputs: [input] }]
    topics.push(isComposite ? randomHex(32) : viem.encodeEventTopics({ abi, args: [values[i]] })[1] ?? viem.keccak256('0x'))
    filters[input.name] = isComposite ? topics.at(-1) : String(values[i])
  }
  const isData = (_, i) => !item.inputs[i].indexed
  return { topics, filters, data: viem.encodeAbiParameters(item.inputs.filter(isData), values.filter(isData)) }
}

const asText = (value) => JSON.parse(JSON.stringify(value, (_, v) => (['bigint', 'number'].includes(typeof v) ? String(v) : v)))

async function start(t, program, args, pattern, env) {
  const child = spawn(program, args, { env })
  t.after(() => child.kill() && once(child, 'exit'))
  let output = ''
  return new Promise((resolve, reject) => {
    const read = (text) => pattern.test((output += text)) && resolve(output.match(pattern)[1])
    child.stdout.on('data', read)
    child.stderr.on('data', read)
    child.on('exit', () => reject(new Error(output)))
  })
}

test('contract events are decoded as viem decodes them', { timeout: 180_000 }, async (t) => {
  const anvil = await start(t, 'build/tools/anvil', ['--port', '0', '--slots-in-an-epoch', '1'], /Listening on (\S+)\n/)
  const node = viem.createTestClient({ mode: 'anvil', transport: viem.http(`http://${anvil}`) })
  await node.mine({ blocks: 5 })

  const folder = mkdtempSync(`${tmpdir()}/depositd-`)
  writeFileSync(`${folder}/depositd.toml`, `server.listen = "127.0.0.1:0"
    [chains.anvil]
    family = "evm"
    chain_id = 31337
    native = "ETH"
    assets = ["ETH"]
    poll_every = "50ms"
    providers = [{ url = "http://${anvil}", qps = 5000 }]`)
  const api = await start(t, process.env.DEPOSITD, ['serve', '-c', `${folder}/depositd.toml`], /the API is at (\S+)\n/, { DEPOSITD_ADMIN_KEY: KEY })
  t.after(() => rmSync(folder, { recursive: true }))
  async function call(path, body) {
    const response = await fetch(api + path, { method: body ? 'POST' : 'GET', headers: { authorization: `Bearer ${KEY}` }, body: JSON.stringify(body) })
    assert.ok(response.ok, await response.clone().text())
    return response.json()
  }

  const cases = []
  for (const event of several(EVENTS, randomEvent)) {
    const logs = several(3, () => randomLog(event))
    const filters = pick(2) === 0 ? logs[0].filters : {}
    const watch = await call('/v1/contract-watches', { chain: 'anvil', contract: CONTRACT, event: event.signature, filters })
    cases.push({ event, logs, filters, watch })
  }

  const expected = []
  for (const { event, logs, filters, watch } of cases) {
    await node.setCode({ address: CONTRACT, bytecode: emitterCode(logs[0].topics.length) })
    for (const { topics, data, filters: own } of logs) {
      const transaction = { from: SENDER, to: CONTRACT, data: viem.concat([...topics, data]), gas: '0x300000' }
      const hash = await node.request({ method: 'eth_sendTransactionSync', params: [transaction] }).then((receipt) => receipt.transactionHash)
      if (Object.keys(filters).some((name) => filters[name] !== own[name])) continue
      expected.push([hash, watch.id, asText(viem.decodeEventLog({ abi: [event.item], topics, data }).args)])
    }
  }
  await node.mine({ blocks: 5 })

  let found = []
  for (let tries = 0; found.length < expected.length && tries < 300; ++tries) {
    await sleep(100)
    const { items } = await call('/v1/events?type=contract.event&limit=1000')
    found = items.map((item) => item.data).filter((data) => data.status === 'finalized')
  }
  assert.ok(expected.length > 2 * EVENTS)
  assert.deepEqual(found.map((data) => [data.tx_hash, data.watch_id, data.args]), expected)
})
