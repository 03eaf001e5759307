// Random events from a contract on anvil, as depositd reports them and as viem decodes them.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as viem from 'viem'
import { Gateway, startAnvil, until } from '../support/programs.js'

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
  if (roll === 6)
    return { text: 'string', make: () => several(pick(40), () => choose(['a', '"', '\\', '\n', '充', '🙂'])).join('') }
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
    topics.push(
      isComposite ? randomHex(32) : (viem.encodeEventTopics({ abi, args: [values[i]] })[1] ?? viem.keccak256('0x')),
    )
    filters[input.name] = isComposite ? topics.at(-1) : String(values[i])
  }
  const isData = (_, i) => !item.inputs[i].indexed
  return { topics, filters, data: viem.encodeAbiParameters(item.inputs.filter(isData), values.filter(isData)) }
}

const asText = (value) =>
  JSON.parse(JSON.stringify(value, (_, v) => (['bigint', 'number'].includes(typeof v) ? String(v) : v)))

test('contract events are decoded as viem decodes them', { timeout: 180_000 }, async (t) => {
  const node = await startAnvil(t)
  const gateway = await new Gateway(
    t,
    `[chains.anvil]
    family = "evm"
    chain_id = 31337
    native = "ETH"
    assets = ["ETH"]
    poll_every = "50ms"
    providers = [{ url = "${node.url}", qps = 5000 }]`,
  ).start()

  const cases = []
  for (const event of several(EVENTS, randomEvent)) {
    const logs = several(3, () => randomLog(event))
    const filters = pick(2) === 0 ? logs[0].filters : {}
    const watch = await gateway.call('/v1/contract-watches', {
      chain: 'anvil',
      contract: CONTRACT,
      event: event.signature,
      filters,
    })
    cases.push({ event, logs, filters, watch })
  }

  const expected = []
  for (const { event, logs, filters, watch } of cases) {
    await node.setCode({ address: CONTRACT, bytecode: emitterCode(logs[0].topics.length) })
    for (const { topics, data, filters: own } of logs) {
      const transaction = { from: SENDER, to: CONTRACT, data: viem.concat([...topics, data]), gas: '0x300000' }
      const hash = await node
        .request({ method: 'eth_sendTransactionSync', params: [transaction] })
        .then((receipt) => receipt.transactionHash)
      if (Object.keys(filters).some((name) => filters[name] !== own[name])) continue
      expected.push([hash, watch.id, asText(viem.decodeEventLog({ abi: [event.item], topics, data }).args)])
    }
  }
  await node.mine({ blocks: 5 })

  const found = await until('the events', async () => {
    const final = (await gateway.events('contract.event')).filter((data) => data.status === 'finalized')
    return final.length >= expected.length && final
  })
  assert.ok(expected.length > 2 * EVENTS)
  assert.deepEqual(
    found.map((data) => [data.tx_hash, data.watch_id, data.args]),
    expected,
  )
})
