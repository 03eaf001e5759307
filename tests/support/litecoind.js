// A real Litecoin node in regtest mode, with no transaction index and no wallet. Its code derives from Bitcoin Core.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { request } from 'node:http'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { json } from 'node:stream/consumers'
import { p2wpkh, Transaction } from '@scure/btc-signer'
import { addressOf, keyNamed, satoshis, scriptOf, sum } from './bitcoin_keys.js'
import { start, stop } from './programs.js'

export const GENESIS = '530827f38f93b43ed12af0b3ad25a288dc02ed74d6d7857862df51fc56c416f9'
const FAUCET = keyNamed('faucet')
const FAUCET_SCRIPT = p2wpkh(FAUCET.publicKey).script
const FLAGS = [
  ...['-regtest', '-listen=0', '-connect=0', '-dnsseed=0', '-disablewallet', '-nodebuglogfile'],
  ...['-rpcbind=127.0.0.1', '-rpcallowip=127.0.0.1', '-rpcuser=test', '-rpcpassword=test', '-rpcworkqueue=256'],
  ...['-vbparams=mweb:-2:0', '-mempoolreplacement=1', '-mempoolexpiry=1', '-checkmempool=0', '-checkblockindex=0'],
  // These flags give the node the dust limit and the lowest fees of Bitcoin.
  ...['-dustrelayfee=0.00003', '-minrelaytxfee=0.00001', '-incrementalrelayfee=0.00001'],
]

const descriptorOf = (script) => `raw(${script.toHex()})`

async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** Decodes a signed transaction. */
export function decode(hex) {
  const transaction = Transaction.fromRaw(Uint8Array.fromHex(hex), { allowUnknownOutputs: true })
  const inputs = Array.from({ length: transaction.inputsLength }, (_, place) => transaction.getInput(place))
  const outputs = Array.from({ length: transaction.outputsLength }, (_, place) => transaction.getOutput(place))
  return {
    hex,
    id: transaction.id,
    vsize: BigInt(transaction.vsize),
    inputs: inputs.map(({ txid, index }) => ({ txid: txid.toHex(), index })),
    outputs: outputs.map(({ script, amount }) => ({ address: addressOf(script), amount })),
  }
}

/** Signs a spend of one P2WPKH coin. Each output is a pair of an address and satoshis, and the rest is the fee. */
export function signSpend({ txid, index, amount }, key, outputs) {
  const transaction = new Transaction()
  transaction.addInput({ txid, index, witnessUtxo: { script: p2wpkh(key.publicKey).script, amount } })
  for (const [address, amount] of outputs) transaction.addOutput({ script: scriptOf(address), amount })
  transaction.sign(key.privateKey)
  transaction.finalize()
  return transaction.hex
}

export class Litecoind {
  #faucetCoin
  #mined = 0

  static async start(t) {
    const folder = mkdtempSync(`${tmpdir()}/litecoind-`)
    const port = await freePort()
    const args = [...FLAGS, `-rpcport=${port}`, `-datadir=${folder}`]
    const [child] = await start('litecoind', args, /(Done loading)/, { env: { ...process.env, HOME: folder } })
    child.stdout.removeAllListeners('data').resume()
    t.after(async () => {
      await stop(child, 'SIGKILL')
      rmSync(folder, { recursive: true, maxRetries: 10 })
    })

    const node = Object.assign(new this(), { url: `http://127.0.0.1:${port}` })
    const [first] = await node.call('generatetodescriptor', 1, descriptorOf(FAUCET_SCRIPT))
    node.#faucetCoin = { txid: (await node.call('getblock', first)).tx[0], index: 0, amount: satoshis('50') }
    await node.mine({ blocks: 100 })
    return node
  }

  /** Gives the HTTP response to a JSON-RPC request. `fetch` would take several times as much processor time. */
  async post(body) {
    const [response] = await once(request(this.url, { method: 'POST', auth: 'test:test' }).end(body), 'response')
    return response
  }

  async call(method, ...params) {
    const { result, error } = await json(await this.post(JSON.stringify({ id: 1, method, params })))
    assert.equal(error, null, `${method}: ${error?.message}`)
    return result
  }

  /** Each call pays another miner, so that a block after a reorg differs from the block that it replaces. */
  #nextMiner() {
    return `raw(0014${(++this.#mined).toString(16).padStart(40, '0')})`
  }

  mine({ blocks }) {
    return this.call('generatetodescriptor', blocks, this.#nextMiner())
  }

  /** Mines one block with just these signed transactions, whatever the mempool holds. */
  async mineOnly(...transactions) {
    return (await this.call('generateblock', this.#nextMiner(), transactions)).hash
  }

  /** Sends one transaction with an output for each pair of an address and an amount in BTC, and gives those coins. */
  async pay(...payments) {
    const outputs = payments.map(([address, amount]) => [address, satoshis(amount)])
    const fee = 1000n + 100n * BigInt(outputs.length)
    const change = this.#faucetCoin.amount - sum(outputs.map(([, amount]) => amount)) - fee
    const hex = signSpend(this.#faucetCoin, FAUCET, [...outputs, [addressOf(FAUCET_SCRIPT), change]])
    const txid = decode(hex).id
    this.#faucetCoin = { txid, index: outputs.length, amount: change }
    await this.call('sendrawtransaction', hex)
    return outputs.map(([, amount], index) => ({ txid, index, amount }))
  }

  mempool() {
    return this.call('getrawmempool')
  }

  /** Makes the mempool's transactions expire. The node looks for old transactions only when it accepts a new one. */
  async expireMempool() {
    await this.call('setmocktime', Math.floor(Date.now() / 1000) + 2 * 3600)
    await this.pay()
    await this.call('setmocktime', 0)
  }

  /** Gives, for each address, the amounts of its mined and unspent outputs, smallest first. */
  async coinsOf(...addresses) {
    const scripts = addresses.map(scriptOf)
    const { unspents } = await this.call('scantxoutset', 'start', scripts.map(descriptorOf))
    const byScript = Map.groupBy(unspents, (output) => output.scriptPubKey)
    return scripts.map((script) =>
      (byScript.get(script.toHex()) ?? [])
        .map((output) => satoshis(output.amount.toFixed(8)))
        .sort((left, right) => Number(left - right)),
    )
  }

  async balanceOf(address) {
    return sum((await this.coinsOf(address))[0])
  }
}
