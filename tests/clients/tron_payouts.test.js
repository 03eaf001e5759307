// TronWeb checks the bytes that the real program broadcasts for payouts on TRON.
import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { test } from 'node:test'
import { TronWeb } from 'tronweb'
import { Gateway, until } from '../support/programs.js'
import { readOnTron, signOnTron } from '../support/tron_signing.js'

const PHRASE = 'legal winner thank year wave sausage worth useful legal winner thank yellow'
const HOT_WALLET = TronWeb.fromMnemonic(PHRASE, "m/44'/195'/2'/0/0")
const USDT = 'TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t'
const RECIPIENT = TronWeb.address.fromHex(`41${'12'.repeat(20)}`)
const GENESIS = '00000000000000001ebf88508a03865c71d452e25f4d51194196a1d22b6653dc'
const [SOLID, HEAD, HEAD_TIME] = [981, 1000, Date.now()]
const PRICES = {
  getEnergyFee: 100,
  getTransactionFee: 1000,
  getCreateAccountFee: 100_000,
  getCreateNewAccountFeeInSystemContract: 1_000_000,
}

const blockId = (number) =>
  number === 0 ? GENESIS : number.toString(16).padStart(16, '0') + hash('sha256', `${number}`).slice(16)

function emptyBlock(number) {
  const header = {
    number,
    txTrieRoot: '0'.repeat(64),
    parentHash: blockId(Math.max(number - 1, 0)),
    timestamp: HEAD_TIME - 3000 * (HEAD - number),
  }
  return { blockID: blockId(number), block_header: { raw_data: header } }
}

function callToken({ function_selector: selector }) {
  const results = { 'decimals()': 6, 'balanceOf(address)': 1e12 }
  const word = (results[selector] ?? 0).toString(16).padStart(64, '0')
  return { result: { result: true }, energy_used: 64_285, constant_result: [word] }
}

/** The node's chain stands still, so equal payouts get the same reference block and expiry. Every account is rich. */
async function startTronNode(t) {
  const broadcasts = new Set()
  const methods = {
    getblock: ({ id_or_num: number }, top) => (number > top ? {} : emptyBlock(Number(number ?? top))),
    getblockbylimitnext: ({ startNum, endNum }, top) => ({
      block: Array.from({ length: Math.min(endNum, top + 1) - startNum }, (_, i) => emptyBlock(startNum + i)),
    }),
    gettransactioninfobyblocknum: () => [],
    gettransactioninfobyid: () => ({}),
    getchainparameters: () => ({ chainParameter: Object.entries(PRICES).map(([key, value]) => ({ key, value })) }),
    getaccount: () => ({ balance: 1e12 }),
    triggerconstantcontract: callToken,
    broadcasthex({ transaction }) {
      broadcasts.add(transaction)
      return { result: true, code: 'SUCCESS' }
    },
  }
  const server = createServer(async (request, response) => {
    const [, view, method] = request.url.split('/')
    const body = JSON.parse((await text(request)) || '{}')
    const reply = methods[method]?.(body, view === 'wallet' ? HEAD : SOLID)
    response.writeHead(reply ? 200 : 404).end(JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}`, broadcasts }
}

test('USDT and TRX payouts are what TronWeb signs with the hot key, and equal payouts have different ids', async (t) => {
  const node = await startTronNode(t)
  const gateway = new Gateway(
    t,
    `keystore.path = "keystore.json"
    [chains.tron]
    providers = [{ url = "${node.url}", qps = 5000 }]
    assets = ["USDT", "TRX"]
    poll_every = "50ms"
    payouts.max_amount = { USDT = "5000", TRX = "5000" }
    payouts.daily_limit = { USDT = "50000", TRX = "50000" }`,
  )
  await gateway.run(['wallet', 'restore'], PHRASE)
  await gateway.start()

  const payouts = ['USDT', 'USDT', 'TRX', 'TRX'].map((asset, i) => ({
    merchant_payout_id: `w-${i}`,
    chain: 'tron',
    asset,
    to_address: RECIPIENT,
    amount: '25.000001',
  }))
  await gateway.call('/v1/payouts/batch', { payouts })
  await until('the broadcasts', () => node.broadcasts.size >= payouts.length)

  const sent = [...node.broadcasts].map((bytes) => ({ bytes, ...readOnTron(bytes) }))
  const { items } = await gateway.call('/v1/payouts')
  assert.equal(new Set(items.map((payout) => payout.tx_hash)).size, payouts.length)
  assert.deepEqual(sent.map((one) => one.hash).sort(), items.map((payout) => payout.tx_hash).sort())
  for (const payout of items) {
    const { bytes, signer, time, feeLimit } = sent.find((one) => one.hash === payout.tx_hash)
    assert.equal(signer, HOT_WALLET.address)
    // The limit must cover a recipient who holds no USDT, and must stay within the preset's `max_fee`.
    if (payout.asset === 'USDT') assert.ok(feeLimit >= 130_285 * PRICES.getEnergyFee && feeLimit <= 30e6)
    const theirs = await signOnTron({
      key: HOT_WALLET.privateKey.slice(2),
      to: RECIPIENT,
      token: payout.asset === 'USDT' ? USDT : null,
      amount: '25000001',
      gas: feeLimit,
      price: 1,
      block: blockId(SOLID),
      time,
      expiration: HEAD_TIME + 60_000,
    })
    assert.deepEqual({ hash: payout.tx_hash, bytes }, theirs)
  }
})
