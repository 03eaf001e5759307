// The installations on which the manual's commands run. Every provider is on loopback.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { generatePrivateKey, privateKeyToAddress } from 'viem/accounts'
import { BitcoinSite, sweepTable } from '../support/bitcoin_site.js'
import { Client, ENV, startAnvil, startSandbox, stop, until } from '../support/programs.js'
import { Sweeping } from '../support/sweeping.js'

export function newFolder(t) {
  const folder = mkdtempSync(`${tmpdir()}/depositd-`)
  t.after(() => rmSync(folder, { recursive: true, maxRetries: 10 }))
  return folder
}

/** The sandbox, with a credited deposit of user 4812, three open exceptions, a paid order and a payout to approve. */
export async function startFilledSandbox(t) {
  const api = await startSandbox()
  t.after(() => stop(api.child))
  const pay = (address, amount) => api.call('/v1/sandbox/pay', { chain: 'tron', asset: 'USDT', address, amount })
  const { address } = await api.call('/v1/addresses', { chain: 'tron', user_id: '4812' })
  const { tx_hash } = await pay(address, '250.5')
  const createOrder = (fields) =>
    api.call('/v1/payment-orders', {
      accepted_assets: [{ chain: 'tron', asset: 'USDT' }],
      expires_at: new Date(Date.now() + 3_600_000).toISOString(),
      ...fields,
    })
  const short = await createOrder({ merchant_order_id: 'to-accept', amount: '49.9' })
  await pay(short.payment_instructions[0].address, '48.9')
  await until('the oldest exception', async () => (await api.call('/v1/exceptions')).total)
  const [order] = (await api.call('/v1/payment-orders?merchant_order_id=sample')).items
  await pay(order.payment_instructions[0].address, '48.9')
  await pay(order.payment_instructions[0].address, '48.9')
  const paid = await createOrder({ merchant_order_id: 'to-refund', amount: '30', user_id: 'buyer' })
  await pay(paid.payment_instructions[0].address, '30')
  await until('a paid order', async () => (await api.call(`/v1/payment-orders/${paid.id}`)).status === 'finalized')
  await until('three final underpayments', async () => {
    const { items } = await api.call('/v1/exceptions')
    return items.filter(({ deposit }) => deposit.status === 'finalized').length === 3
  })

  // The manual's commands use the first key, which cannot approve its own payout.
  const { key } = await api.call('/v1/api-keys', { name: 'ledger', scope: 'payouts' })
  const payout = { chain: 'tron', asset: 'USDT', amount: '1500', to_address: 'TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio' }
  await new Client(api.url, key).call('/v1/payouts', { merchant_payout_id: 'w-1002', ...payout })

  // The commands read only the listener, the chains' names and the payout limits from this config.
  const folder = newFolder(t)
  const tables = Object.entries({ tron: 'USDT', polygon: 'USDC', bitcoin: 'BTC', solana: 'SOL' }).map(
    ([chain, asset]) => `[chains.${chain}]\nproviders = [{ url = "http://127.0.0.1:1" }]\nassets = ["${asset}"]\n`,
  )
  tables.push('[chains.tron.payouts]\nmax_amount = { USDT = "5000" }\ndaily_limit = { USDT = "50000" }\n')
  writeFileSync(`${folder}/depositd.toml`, `server.listen = "${new URL(api.url).host}"\n${tables.join('')}`)
  return { api, folder, address, txHash: tx_hash, env: { DEPOSITD_ADMIN_KEY: api.key } }
}

/** `depositd serve` on anvil as Polygon and Ethereum, with a keystore, sweeps and a credited deposit. */
export async function startAnvilGateway(t) {
  const ethereum = await startAnvil(t, '--chain-id', '1')
  const site = await Sweeping.start(t, {
    chain: 'polygon',
    assets: '["USDC"]',
    sweep: `[chains.ethereum]\nproviders = [{ url = "${ethereum.url}", qps = 100 }]\nassets = ["ETH"]`,
  })
  const api = site.gateway
  await until('the scan', async () => (await api.call('/v1/chains')).items.every(({ state }) => state === 'live'))
  const [address] = await site.addresses(1)
  // Too little for an automatic sweep.
  await site.invoke('mint', [address], [500_000n])
  await site.mineUntil('a credit', async () => (await api.events('credits')).length > 0)
  await site.node.setIntervalMining({ interval: 1 })

  const config = readFileSync(api.config, 'utf8')
  writeFileSync(api.config, config.replace('127.0.0.1:0', new URL(api.url).host))
  return { api, folder: api.folder, address, config, env: ENV }
}

/** `depositd serve` on litecoind, with a final deposit to sweep. The chain's name is `regtest`. */
export async function startBitcoinGateway(t) {
  const site = await BitcoinSite.start(t, sweepTable())
  await site.fund([await site.addressOf('4812'), '0.5'])
  await until('the funds', async () => (await site.gateway.call('/v1/balances')).items.length)
  return { folder: site.gateway.folder, env: ENV }
}

/** The gateway's config and keystore in a new folder, where nothing runs and there is no store yet. */
export function copyOf(t, gateway, env = ENV) {
  const folder = newFolder(t)
  writeFileSync(`${folder}/depositd.toml`, gateway.config)
  cpSync(`${gateway.folder}/keystore.json`, `${folder}/keystore.json`)
  return { folder, env }
}

/** A copy that uses the running gateway's store. */
export function sweeperOf(t, gateway) {
  const url = `postgresql:///postgres?user=depositd&host=${gateway.folder}/data/postgres`
  return copyOf(t, { ...gateway, config: `store.url = "${url}"\n${gateway.config}` })
}

export function newKeyPair() {
  const key = generatePrivateKey()
  return { key, address: privateKeyToAddress(key) }
}
