// Makes a release's fixture with that release's own program: node tests/release/make_fixture.js PATH_OF_DEPOSITD
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import solc from 'solc'
import { parseEther } from 'viem'
import { mnemonicToAccount, privateKeyToAddress } from 'viem/accounts'
import { Client, until } from '../support/programs.js'
import { Installation, startMerchant } from './installation.js'
import { BitcoinNode, startEthereum, TronNode, USDC } from './nodes.js'
import { folderOf, hashMigrations } from './releases.js'

// These keys are public test values. The phrase is one of the test vectors of BIP-39.
const PHRASE = 'legal winner thank year wave sausage worth useful legal winner thank yellow'
const IMPORTED_KEY = `0x${'42'.repeat(32)}`
const FIRST_MASTER_KEY = Buffer.alloc(32, 1).toString('base64')
const SECOND_MASTER_KEY = `2:${Buffer.alloc(32, 2).toString('base64')}`
const GAS_WALLET = mnemonicToAccount(PHRASE, { accountIndex: 1 }).address
const TREASURY = `0x${'7'.repeat(40)}`

const CONFIG = `# Nothing here ends with age: no pool address rests, no attempt is pruned, and no report is scheduled.
ledger_decimals = 3
server.listen = "127.0.0.1:0"
server.provider_networks = ["\${RECEIVER_HOST}"]
webhooks.allow_networks = ["\${RECEIVER_HOST}"]
checkout.public_url = "https://pay.shop.example"
keystore.path = "keystore.json"
orders.rest = "0s"
exceptions.second_key = true
retention.attempts = "forever"
reconciliation.every = "never"

[chains.ethereum]
providers = [{ url = "\${ETHEREUM_URL}", qps = 5000 }]
assets = ["USDC", "ETH"]
confirmations = 2
poll_every = "50ms"
audit_after = "200ms"
sweep.to = "${TREASURY}"

[chains.tron]
providers = [{ url = "\${TRON_URL}", qps = 5000 }]
assets = ["USDT"]
confirmations = 2
scan = "blocks"
poll_every = "50ms"
audit_after = "200ms"

[chains.bitcoin]
providers = [{ url = "\${BITCOIN_URL}", qps = 5000 }]
assets = ["BTC"]
final_after = 3
poll_every = "50ms"
audit_after = "200ms"
`

const ASSETS = { ethereum: 'USDC', tron: 'USDT', bitcoin: 'BTC' }
const unixSeconds = () => Math.ceil(Date.now() / 1000)

function compileToken() {
  const input = {
    language: 'Solidity',
    sources: { token: { content: readFileSync('tests/clients/Token.sol', 'utf8') } },
    settings: { outputSelection: { '*': { '*': ['evm.deployedBytecode.object'] } } },
  }
  return `0x${JSON.parse(solc.compile(JSON.stringify(input))).contracts.token.Token.evm.deployedBytecode.object}`
}

/** The history of one shop. Its methods run in the order in which they are written. */
class Shop {
  secrets = { admin_key: 'the-admin-key-of-the-fixture', master_key: FIRST_MASTER_KEY, api_keys: {}, endpoints: {} }

  async open(t, program) {
    const nodes = {
      ethereum: await startEthereum(t),
      tron: await TronNode.start(t),
      bitcoin: await BitcoinNode.start(t),
    }
    Object.assign(this, nodes, { merchant: await startMerchant(t, '127.0.0.1') })
    await this.ethereum.setCode({ address: USDC, bytecode: compileToken() })
    await this.ethereum.mine({ blocks: 3 })
    for (const node of [this.tron, this.bitcoin]) node.mine(4, unixSeconds() - 4)

    this.api = new Installation(t, { program, config: CONFIG, secrets: this.secrets, nodes, receiver: this.merchant })
    this.imported = privateKeyToAddress(IMPORTED_KEY)
    await this.api.run(['wallet', 'restore'], PHRASE)
    await this.api.run(['wallet', 'import-keys'], `${this.imported},${IMPORTED_KEY}\n`)
    await this.api.serve()
  }

  async addSecrets() {
    const { api } = this
    for (const body of [
      { name: 'finance', scope: 'admin', networks: ['127.0.0.0/8'], rate_limit: 1000 },
      { name: 'pay-service', signing: true },
      { name: 'former-employee', scope: 'read_only' },
    ]) {
      const { id, key } = await api.call('/v1/api-keys', body)
      this.secrets.api_keys[body.name] = key
      if (body.name === 'former-employee') await api.call(`/v1/api-keys/${id}`, undefined, 'DELETE')
    }
    assert.ok((await api.signedGet('/v1/deposits', 'pay-service', this.secrets.api_keys['pay-service'])).ok)

    await this.addEndpoint('ledger', { enabled_events: ['credits'], reply_mode: 'body', reference_path: 'data.entry' })
    const deleted = await this.addEndpoint('deleted', {})
    await api.call(`/v1/webhook-endpoints/${deleted}`, undefined, 'DELETE')
    const spare = { chain: 'ethereum', name: 'spare', url: this.merchant.url, headers: { 'x-key': 'sealed' } }
    await api.call('/v1/providers', { ...spare, qps: 7, priority: 9, daily_limit: 1000, disabled: true })

    const reply = await fetch(`${api.url}/v1/addresses`, {
      method: 'POST',
      headers: { authorization: `Bearer ${api.key}`, 'idempotency-key': 'first-address' },
      body: JSON.stringify({ chain: 'ethereum', user_id: 'alice' }),
    })
    assert.ok(reply.ok)
  }

  async rotateMasterKey() {
    await this.api.stop()
    this.api.env.DEPOSITD_MASTER_KEY = `${FIRST_MASTER_KEY},${SECOND_MASTER_KEY}`
    await this.api.run(['wallet', 'rotate-key'])
    this.secrets.master_key = this.api.env.DEPOSITD_MASTER_KEY = SECOND_MASTER_KEY
    await this.api.serve()
  }

  async takeDeposits() {
    const { api, ethereum, tron } = this
    await api.call('/v1/addresses/import', {
      addresses: [
        {
          chain: 'ethereum',
          address: this.imported,
          mode: 'permanent',
          user_id: '老用户',
          label: 'From the old system',
        },
        { chain: 'ethereum', address: `0x${'1'.repeat(40)}`, mode: 'single' },
        { chain: 'tron', address: 'TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio', mode: 'shared' },
      ],
    })
    const event = 'Transfer(address indexed from, address indexed to, uint256 value)'
    const alice = await this.addressOf('alice')
    await api.call('/v1/contract-watches', { chain: 'ethereum', contract: USDC, event, filters: { to: alice } })

    await ethereum.pay(alice, '250.500001')
    await ethereum.payEther(alice, '1.000000000000000001')
    await ethereum.pay(this.imported, '75')
    await ethereum.pay(await this.addressOf('bob'), '120')
    await ethereum.pay(await this.addressOf('carol'), '30')
    await ethereum.pay(await this.addressOf('frank'), '60')
    this.dust = await ethereum.pay(await this.addressOf('bob'), '0.001')
    tron.pay(await this.addressOf('alice', 'tron'), '99.9')
    this.bitcoin.pay(await this.addressOf('alice', 'bitcoin'), '0.015')
    await this.settle()

    const lost = tron.pay(await this.addressOf('bob', 'tron'), '5')
    tron.mine(1)
    await this.first(`/v1/deposits?tx_hash=${lost}`)
    tron.state.blocks.pop()
    tron.mine(2)
    await this.first('/v1/deposits?status=reverted')
  }

  async endOrders() {
    const { api } = this
    await this.pay(await this.order('paid', 'ethereum', '20', { metadata: { cart: ['帽子', 2] } }))
    await this.pay(await this.order('paid-with-a-tail', 'tron', '10', { user_id: 'alice', amount_mode: 'auto' }))
    await this.pay(await this.order('underpaid', 'ethereum', '20'), '19')
    await this.pay(await this.order('overpaid', 'ethereum', '20'), '21')
    // The cancellation becomes a dead letter, which raises an alert.
    this.merchant.reply = ({ path }) => (path === '/archive' ? [500, '坏了'] : undefined)
    await this.addEndpoint('archive', { enabled_events: ['payment_order.canceled'], retry_after: ['10ms'] })
    const canceled = await this.order('canceled', 'tron', '20')
    await api.call(`/v1/payment-orders/${canceled.id}/cancel`, {})
    await this.first('/v1/alerts?status=open')
    await this.pay(canceled)
    const expired = await this.order('expired', 'tron', '20', {}, 2)
    await this.settle()
    await api.untilStatus(`/v1/payment-orders/${expired.id}`, 'expired', async () => {
      await sleep(1000)
      this.tron.mine(1, unixSeconds())
    })
  }

  async resolveExceptions() {
    const { api, ethereum } = this
    const retired = await api.call('/v1/addresses', { chain: 'ethereum', user_id: 'dave' })
    await api.call(`/v1/addresses/${retired.id}`, undefined, 'DELETE')
    await ethereum.pay(retired.address, '3')
    this.merchant.reply = ({ event }) =>
      event.data.credit?.user_id === 'erin' ? [200, { code: 1001, message: '没有这个订单' }] : undefined
    await ethereum.pay(await this.addressOf('erin'), '8')
    await this.settle()
    await this.first('/v1/exceptions?kind=rejected_by_merchant')
    await api.call('/v1/exceptions', { chain: 'ethereum', tx_hash: this.dust, note: 'Bob has asked about this.' })

    const finance = new Client(api.url, this.secrets.api_keys.finance)
    const resolveAs = async (clients, kind, body) => {
      const { id } = await this.first(`/v1/exceptions?kind=${kind}`)
      for (const client of clients) await client.call(`/v1/exceptions/${id}/resolve`, { note: 'Checked.', ...body })
    }
    await resolveAs([finance, api], 'overpaid', { action: 'credit', user_id: 'bob' })
    await resolveAs([finance, api], 'late_payment', { action: 'refunded', tx_hash: 'ab'.repeat(32) })
    await resolveAs([finance], 'retired_address', { action: 'settled_externally', reference: 'ticket 7' })
    // This credit is only proposed, and waits for a second key.
    await resolveAs([finance], 'underpaid', { action: 'credit', user_id: 'alice' })
  }

  async sweepAndReconcile() {
    const { api, ethereum } = this
    const mine = () => sleep(300).then(() => ethereum.mine({ blocks: 1 }))
    const sweep = await this.sweep('frank')
    await until('the gas alert', async () => (await api.list('/v1/alerts')).some(({ kind }) => kind === 'gas_low'))
    await ethereum.setBalance({ address: GAS_WALLET, value: parseEther('10') })
    await api.untilStatus(sweep, 'finalized', mine)
    await this.first('/v1/alerts?status=cleared')
    await ethereum.invoke('setQuirk', await this.addressOf('carol'), 1)
    await ethereum.mine({ blocks: 1 })
    await api.untilStatus(await this.sweep('carol'), 'failed')
    await api.call('/v1/chains/ethereum/pause', { note: 'A provider is suspect.' })
    await api.call(`${await this.sweep('erin')}/cancel`, {})
    await api.call('/v1/chains/ethereum/resume', { note: 'The provider is fine.' })
    await api.call('/v1/sweeps', { chain: 'ethereum', address: this.imported, dry_run: true })

    await ethereum.setBalance({ address: await this.addressOf('carol'), value: parseEther('0.5') })
    await this.settle()
    const report = await api.call('/v1/reconciliations', { chain: 'ethereum', from: '2020-01-01T00:00:00Z' })
    await api.untilStatus(`/v1/reconciliations/${report.id}`, 'differences', mine)
    const rescan = await api.call('/v1/chains/ethereum/rescans', { from_block: 1, to_block: 5 })
    await api.untilStatus(`/v1/chains/ethereum/rescans/${rescan.id}`, 'done')
  }

  /** Leaves deliveries that have failed twice, and an endpoint that is disabled so that later events wait too. */
  async leaveDeliveries() {
    const { api } = this
    this.merchant.reply = ({ path }) => (path === '/shop' ? [503, 'down for repair'] : undefined)
    const id = await this.addEndpoint('shop', { description: 'All events', retry_after: ['50ms', '3s', '1h'] })
    this.secrets.endpoints[id] = (await api.call(`/v1/webhook-endpoints/${id}/rotate-secret`, {})).secret
    await api.call('/v1/checkout-sessions', {
      ...this.orderRequest('open', 'ethereum', '49.9'),
      accepted_assets: ['ethereum', 'tron'].map((chain) => ({ chain, asset: ASSETS[chain] })),
      metadata: { cart: 12 },
      title: 'A hat',
      description: '一顶帽子',
      success_url: 'https://shop.example/thanks',
      cancel_url: 'https://shop.example/cart',
    })
    await until('two attempts', async () => {
      const deliveries = await api.list(`/v1/webhook-deliveries?endpoint_id=${id}`)
      return deliveries.length > 0 && deliveries.every((delivery) => delivery.attempts === 2)
    })
    await api.call(`/v1/webhook-endpoints/${id}`, { disabled: true }, 'PATCH')
  }

  async leaveWork() {
    const { api, ethereum, tron } = this
    await this.order('open-on-tron', 'tron', '15')
    const inMempool = await this.order('in-the-mempool', 'bitcoin', '0.002', {}, 3)
    await this.pay(inMempool)
    await until('the mempool', async () => (await api.call(`/v1/payment-orders/${inMempool.id}`)).pending_tx_hash)

    await api.call('/v1/chains/tron/pause', { note: 'The credits must wait.' })
    tron.pay(await this.addressOf('bob', 'tron'), '40')
    tron.mine(3)
    await this.first('/v1/deposits?chain=tron&status=confirmed')

    // The top-up is mined. The transfer is signed and stays in the mempool, which anvil does not save.
    const sweep = await this.sweep('bob')
    const isPending = async () => (await ethereum.getTxpoolStatus()).pending > 0
    await until('the top-up', isPending)
    await ethereum.pay(await this.addressOf('alice'), '12')
    await ethereum.mine({ blocks: 1 })
    await until('the transfer', isPending)
    assert.equal((await api.call(sweep)).status, 'sending')
    await this.first('/v1/deposits?chain=ethereum&status=detected')
    // The Bitcoin order's deadline passes, the retries fall due, and the audit catches up.
    await sleep(6000)
  }

  async addEndpoint(name, settings) {
    const { id, secret } = await this.api.call('/v1/webhook-endpoints', {
      url: `${this.merchant.url}/${name}`,
      ...settings,
    })
    this.secrets.endpoints[id] = secret
    return id
  }

  async addressOf(user_id, chain = 'ethereum') {
    return (await this.api.call('/v1/addresses', { chain, user_id })).address
  }

  orderRequest(merchant_order_id, chain, amount, seconds = 600) {
    const expires_at = new Date(Date.now() + seconds * 1000).toISOString()
    return { merchant_order_id, amount, expires_at, accepted_assets: [{ chain, asset: ASSETS[chain] }] }
  }

  order(name, chain, amount, fields, seconds) {
    return this.api.call('/v1/payment-orders', { ...this.orderRequest(name, chain, amount, seconds), ...fields })
  }

  pay(order, amount = order.amount) {
    const [{ chain, address }] = order.payment_instructions
    return this[chain].pay(address, amount)
  }

  /** Gives the path of the new sweep. */
  async sweep(user) {
    const body = { chain: 'ethereum', asset: 'USDC', address: await this.addressOf(user) }
    return `/v1/sweeps/${(await this.api.call('/v1/sweeps', body)).items[0].id}`
  }

  first(path) {
    return until(path, async () => (await this.api.list(path))[0])
  }

  /** Makes every payment so far final. */
  async settle() {
    await this.ethereum.mine({ blocks: 3 })
    for (const node of [this.tron, this.bitcoin]) node.mine(3, unixSeconds())
    const heads = {
      ethereum: Number(await this.ethereum.getBlockNumber({ cacheTime: 0 })),
      tron: this.tron.head,
      bitcoin: this.bitcoin.head,
    }
    await until('finality', async () =>
      (await this.api.list('/v1/chains')).every(({ chain, finalized }) => finalized === heads[chain] - 2),
    )
  }
}

function assertNoTableIsEmpty(dump) {
  const rows = execFileSync('pg_restore', ['--data-only', '--file=-', dump], { encoding: 'utf8' })
  const empty = rows.matchAll(/^COPY (\S+) .*\n\\\.$/gm).map((match) => match[1])
  assert.deepEqual([...empty], [], 'the fixture must have a row in every table')
}

assert.equal(process.argv.length, 3, 'Usage: node tests/release/make_fixture.js PATH_OF_DEPOSITD')
const program = resolve(process.argv[2])
const version = execFileSync(program, ['--version'], { encoding: 'utf8' }).trim().split(' ')[1]
const folder = folderOf(version)
assert.ok(!existsSync(folder), `Release ${version} has a fixture already, which must stay as it is.`)

test(`make the fixture of release ${version}`, async (t) => {
  const shop = new Shop()
  await shop.open(t, program)
  await shop.addSecrets()
  await shop.rotateMasterKey()
  await shop.takeDeposits()
  await shop.endOrders()
  await shop.resolveExceptions()
  await shop.sweepAndReconcile()
  await shop.leaveDeliveries()
  await shop.leaveWork()

  const { api, ethereum, tron, bitcoin } = shop
  const replies = await api.record()
  const backup = `${api.folder}/backup`
  await api.run(['backup', backup])
  assertNoTableIsEmpty(`${backup}/store.dump`)
  const wallets = JSON.parse(await api.run(['wallet', 'xpub', '--json']))
  const anvilState = await ethereum.request({ method: 'anvil_dumpState', params: [true] })

  const save = (name, value) => writeFileSync(`${folder}/${name}`, `${JSON.stringify(value, null, 1)}\n`)
  mkdirSync(folder)
  cpSync(backup, `${folder}/backup`, { recursive: true })
  cpSync(`${api.folder}/keystore.json`, `${folder}/keystore.json`)
  writeFileSync(`${folder}/depositd.toml`, CONFIG)
  writeFileSync(`${folder}/ethereum.json.gz`, Buffer.from(anvilState.slice(2), 'hex'))
  save('tron.json', tron.state)
  save('bitcoin.json', bitcoin.state)
  save('secrets.json', shop.secrets)
  save('wallets.json', wallets)
  save('migrations.json', hashMigrations())
  // Each reply has one line, which keeps the file small.
  const lines = Object.entries(replies).map(([path, reply]) => `${JSON.stringify(path)}: ${JSON.stringify(reply)}`)
  writeFileSync(`${folder}/api.json`, `{\n${lines.join(',\n')}\n}\n`)
})
