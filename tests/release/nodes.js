// The nodes behind a fixture. Each can be saved to a file, and goes on from that file with the chain's own clock.
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { createTestClient, encodeFunctionData, http, parseAbi, parseUnits, publicActions } from 'viem'
import { start, stop } from '../support/programs.js'

export const USDC = '0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48'
const PAYER = '0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266'
const TOKEN_ABI = parseAbi([
  'function mint(address[] holders, uint256[] values)',
  'function setQuirk(address holder, uint8 quirk)',
  'function balanceOf(address holder) view returns (uint256)',
])

const word = (number) => number.toString(16).padStart(64, '0')
const unixSeconds = () => Math.floor(Date.now() / 1000)
const decodeDigits = (text, alphabet) =>
  [...text].reduce((number, digit) => number * BigInt(alphabet.length) + BigInt(alphabet.indexOf(digit)), 0n)

/** Starts a server that ends with the test, and gives its URL. */
export async function listen(t, host, handler) {
  const server = createServer(handler)
  await once(server.listen(0, host), 'listening')
  t.after(() => server.close().closeAllConnections())
  return `http://${host}:${server.address().port}`
}

/** Anvil as Ethereum. It mines only when it is told to, and its final block is two behind its head. */
export async function startEthereum(t, ...options) {
  const args = ['--port', '0', '--chain-id', '1', '--slots-in-an-epoch', '1', '--no-mining', ...options]
  const [child, host] = await start('build/tools/anvil', args, /Listening on (\S+)\n/)
  child.stdout.removeAllListeners('data').resume()
  t.after(() => stop(child))

  const url = `http://${host}`
  const node = createTestClient({ mode: 'anvil', transport: http(url) }).extend(publicActions)
  const send = (fields) => node.request({ method: 'eth_sendTransaction', params: [{ from: PAYER, ...fields }] })
  const invoke = (functionName, ...args) =>
    send({ to: USDC, data: encodeFunctionData({ abi: TOKEN_ABI, functionName, args }), gas: '0x40000' })
  return {
    ...node,
    url,
    invoke,
    pay: (address, amount) => invoke('mint', [address], [parseUnits(amount, 6)]),
    payEther: (address, amount) => send({ to: address, value: `0x${parseUnits(amount, 18).toString(16)}` }),
    tokensOf: (owner) => node.readContract({ address: USDC, abi: TOKEN_ABI, functionName: 'balanceOf', args: [owner] }),
  }
}

/** A chain of plain payments. A subclass gives them the shape of one family's replies. */
class SimulatedNode {
  /** `state` is what an earlier node had in that field. */
  static async start(t, state) {
    const node = new this()
    node.state = state ?? { serial: 0, mempool: [], blocks: [{ hash: node.genesis, time: 0, payments: [] }] }
    node.url = await listen(t, '127.0.0.1', async (request, response) => {
      try {
        response.end(JSON.stringify(node.answer(request.url, await json(request))))
      } catch (error) {
        response.writeHead(500).end(error.message)
      }
    })
    return node
  }

  get head() {
    return this.state.blocks.length - 1
  }

  #newHash() {
    return hash('sha256', `${this.genesis} ${this.state.serial++}`)
  }

  pay(address, amount) {
    const payment = { id: this.#newHash(), address, amount }
    this.state.mempool.push(payment)
    return payment.id
  }

  /** By default, each block is timed one second after its parent. */
  mine(count, time = 0) {
    for (let i = 0; i < count; i++) {
      time = Math.max(time, this.state.blocks.at(-1).time + 1)
      // A TRON block's hash starts with its height.
      const blockHash = word(this.head + 1).slice(-16) + this.#newHash().slice(16)
      this.state.blocks.push({ hash: blockHash, time, payments: this.state.mempool.splice(0) })
    }
  }
}

/** Its payments are in USDT, and its solid block is two behind its head. */
export class TronNode extends SimulatedNode {
  genesis = '00000000000000001ebf88508a03865c71d452e25f4d51194196a1d22b6653dc'
  static #USDT = 'a614f803b6fd780986a42c78ec9c7f77e6ded13c'
  static #TRANSFER = 'ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef'
  static #BASE58 = '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz'

  answer(path, body) {
    const [, api, method] = path.split('/')
    const newest = api === 'walletsolidity' ? this.head - 2 : this.head
    switch (method) {
      case 'getblock':
        return this.#block(Number(body.id_or_num ?? newest))
      case 'getblockbylimitnext':
        return { block: Array.from({ length: body.endNum - body.startNum }, (_, i) => this.#block(body.startNum + i)) }
      case 'gettransactioninfobyblocknum':
        return this.state.blocks[body.num].payments.map((payment) => this.#receipt(payment, body.num))
      case 'triggerconstantcontract':
        if (body.function_selector === 'decimals()') return { result: { result: true }, constant_result: [word(6)] }
    }
    throw new Error(`the simulated TRON node has no ${path}`)
  }

  #block(number) {
    const block = this.state.blocks[number]
    if (!block) return {}
    const header = {
      number,
      timestamp: block.time * 1000,
      parentHash: this.state.blocks[number - 1]?.hash,
      txTrieRoot: word(block.payments.length),
    }
    const value = { owner_address: `41${PAYER.slice(2).toLowerCase()}`, contract_address: `41${TronNode.#USDT}` }
    const transactions = block.payments.map(({ id }) => ({
      ret: [{ contractRet: 'SUCCESS' }],
      txID: id,
      raw_data: { contract: [{ parameter: { value }, type: 'TriggerSmartContract' }] },
    }))
    return { blockID: block.hash, block_header: { raw_data: header }, transactions }
  }

  #receipt({ id, address, amount }, number) {
    // The address is a prefix byte, the account's 20 bytes and a checksum of 4.
    const account = BigInt.asUintN(160, decodeDigits(address, TronNode.#BASE58) >> 32n)
    const topics = [TronNode.#TRANSFER, word(BigInt(PAYER)), word(account)]
    return {
      id,
      blockNumber: number,
      blockTimeStamp: this.state.blocks[number].time * 1000,
      receipt: { result: 'SUCCESS' },
      log: [{ address: TronNode.#USDT, topics, data: word(parseUnits(amount, 6)) }],
    }
  }
}

/** It pays only P2WPKH addresses, and gives its blocks decoded. */
export class BitcoinNode extends SimulatedNode {
  genesis = '000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f'
  /** The first block that Bitcoin Cash does not share. */
  static #FORK_BLOCK = '00000000000000000019f112ec0a9982926f1258cdcc558dd7c3b7e5dc7fa148'
  static #BECH32 = 'qpzry9x8gf2tvdw0s3jn54khce6mua7l'
  static #PAYER_SCRIPT = `0014${'11'.repeat(20)}`

  answer(path, { id, method, params }) {
    const result = this.#result(method, ...params)
    return result === undefined ? { id, result: null, error: { code: -5, message: 'not found' } } : { id, result }
  }

  #result(method, key) {
    const { blocks, mempool } = this.state
    const height = blocks.findIndex((block) => block.hash === key)
    const block = blocks[height]
    switch (method) {
      case 'getblockchaininfo':
        return { bestblockhash: blocks.at(-1).hash, initialblockdownload: false }
      case 'getblockhash':
        return key === 478_559 ? BitcoinNode.#FORK_BLOCK : blocks[key]?.hash
      case 'getblockheader':
        return {
          hash: key,
          height,
          time: block.time,
          mediantime: block.time,
          previousblockhash: blocks[height - 1]?.hash,
        }
      case 'getblock': {
        // No block is empty, so each has a payment to a stranger.
        const payments = [{ id: hash('sha256', key), amount: '1' }, ...block.payments]
        return { hash: key, tx: payments.map((payment) => this.#transaction(payment)) }
      }
      case 'getrawmempool':
        return mempool.map((payment) => payment.id)
      case 'getmempoolentry':
        // The node keeps no entry times, so only depositd's store knows that a saved payment came in time.
        return { time: unixSeconds() }
      case 'getrawtransaction': {
        const payment = [...mempool, ...blocks.flatMap((one) => one.payments)].find((one) => one.id === key)
        return payment && this.#transaction(payment)
      }
    }
    throw new Error(`the simulated Bitcoin node has no ${method}`)
  }

  #transaction({ id, address, amount }) {
    const program = address && word(decodeDigits(address.slice(4, -6), BitcoinNode.#BECH32)).slice(-40)
    const script = address ? `0014${program}` : BitcoinNode.#PAYER_SCRIPT
    return {
      txid: id,
      vin: [{ txid: hash('sha256', id), vout: 0, prevout: { scriptPubKey: { hex: BitcoinNode.#PAYER_SCRIPT } } }],
      vout: [{ value: Number(amount), n: 0, scriptPubKey: { hex: script } }],
    }
  }
}
