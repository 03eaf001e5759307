// A gateway that sweeps on anvil, through a proxy that a test can make lie or act.
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import solc from 'solc'
import { encodeFunctionData, parseEther, parseGwei, parseTransaction, recoverTransactionAddress } from 'viem'
import { mnemonicToAccount } from 'viem/accounts'
import { Gateway, startAnvil, until } from './programs.js'

export const PHRASE = 'legal winner thank year wave sausage worth useful legal winner thank yellow'
export const GAS_WALLET = mnemonicToAccount(PHRASE, { accountIndex: 1 }).address
export const TREASURY = `0x${'7'.repeat(40)}`
export const PAYER = '0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266'
const USDC = {
  ethereum: '0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48',
  polygon: '0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359',
}

const { abi, evm } = JSON.parse(
  solc.compile(
    JSON.stringify({
      language: 'Solidity',
      sources: { token: { content: readFileSync('tests/clients/Token.sol', 'utf8') } },
      settings: { outputSelection: { '*': { '*': ['abi', 'evm.deployedBytecode.object'] } } },
    }),
  ),
).contracts.token.Token

export const restoreWallet = (gateway) => gateway.run(['wallet', 'restore'], PHRASE)

/** Builds a node's reply to a call. */
export const answer = (call, result) => ({ jsonrpc: '2.0', id: call.id, result })

export class Sweeping {
  /** Each transaction that depositd has signed and sent, by its bytes. */
  signed = new Map()
  /** Gets each call, and a function that gives anvil's reply to it. */
  intercept = (call, forward) => forward()

  static async start(t, options = {}) {
    const site = new this()
    await site.startNode(t, options)
    site.gateway = new Gateway(t, `keystore.path = "keystore.json"\n${site.settings(options)}`)
    await restoreWallet(site.gateway)
    await site.startGateway()
    return site
  }

  async startNode(t, { chain = 'ethereum', gas = '10' } = {}) {
    const node = await startAnvil(t, '--no-mining', '--chain-id', chain === 'polygon' ? '137' : '1')
    Object.assign(this, { node, chain, token: USDC[chain] })
    await this.deployToken(this.token)
    await node.setBalance({ address: GAS_WALLET, value: parseEther(gas) })
    await node.mine({ blocks: 3 })

    const proxy = createServer((request, response) =>
      this.#answer(request).then(
        (reply) => response.end(JSON.stringify(reply)),
        () => response.destroy(),
      ),
    )
    await once(proxy.listen(0, '127.0.0.1'), 'listening')
    this.proxyUrl = `http://127.0.0.1:${proxy.address().port}`
    t.after(() => {
      proxy.close()
      proxy.closeAllConnections()
    })
  }

  /** With `hasSpare`, anvil itself is a second provider. */
  settings({ assets = '["USDC", "ETH"]', sweep = '', hasSpare }) {
    const spare = hasSpare ? `, { url = "${this.node.url}", qps = 5000 }` : ''
    return `webhooks.polled = true
      [chains.${this.chain}]
      providers = [{ url = "${this.proxyUrl}", qps = 5000 }${spare}]
      assets = ${assets}
      poll_every = "50ms"
      ${this.sweepTable(sweep)}`
  }

  sweepTable(more = '') {
    return `[chains.${this.chain}.sweep]
      to = "${TREASURY}"
      auto = true
      min_amount.USDC = "1"
      ${more}`
  }

  async startGateway() {
    await this.gateway.start()
    await until('the scan', async () => (await this.gateway.call('/v1/chains')).items[0].state === 'live')
  }

  async #answer(request) {
    const call = await json(request)
    if (call.method === 'eth_sendRawTransaction' && !this.signed.has(call.params[0])) {
      const [bytes] = call.params
      this.signed.set(bytes, {
        ...parseTransaction(bytes),
        from: await recoverTransactionAddress({ serializedTransaction: bytes }),
      })
    }
    const options = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(call) }
    return this.intercept(call, async () => (await fetch(this.node.url, options)).json())
  }

  topUps() {
    return [...this.signed.values()].filter((transaction) => transaction.from === GAS_WALLET)
  }

  async addresses(count) {
    const all = []
    while (all.length < count)
      all.push((await this.gateway.call('/v1/addresses', { chain: this.chain, user_id: all.length })).address)
    return all
  }

  deployToken(address) {
    return this.node.setCode({ address, bytecode: `0x${evm.deployedBytecode.object}` })
  }

  invoke(functionName, ...args) {
    return this.invokeOn(this.token, functionName, ...args)
  }

  invokeOn(token, functionName, ...args) {
    const data = encodeFunctionData({ abi, functionName, args })
    return this.node.request({
      method: 'eth_sendTransaction',
      params: [{ from: PAYER, to: token, data, gas: '0xf00000' }],
    })
  }

  tokensOf(owner, token = this.token) {
    return this.node.readContract({ address: token, abi, functionName: 'balanceOf', args: [owner] })
  }

  /** Oldest first. */
  async sweeps() {
    return (await this.gateway.call('/v1/sweeps?limit=1000')).items.reverse()
  }

  /** Mines one block with that base fee. */
  async mineAt(gwei) {
    await this.node.setNextBlockBaseFeePerGas({ baseFeePerGas: parseGwei(gwei) })
    await this.node.mine({ blocks: 1 })
  }

  mineUntil(what, check, seconds) {
    return until(what, async () => (await check()) || this.node.mine({ blocks: 1 }), seconds)
  }

  /** Mines until that many sweeps have ended, and gives them. */
  ended(count = 1) {
    return this.mineUntil('the sweeps to end', async () => {
      const ended = (await this.sweeps()).filter((sweep) => sweep.ended_at)
      return ended.length >= count && ended
    })
  }

  /** Makes the payments final, and then mines no more. */
  async settle() {
    await this.node.mine({ blocks: 4 })
    await until('a transaction', () => this.signed.size > 0)
  }

  async reconcile() {
    const { id } = await this.gateway.call('/v1/reconciliations', { chain: this.chain, from: '2020-01-01T00:00:00Z' })
    return until('the report', async () => {
      const report = await this.gateway.call(`/v1/reconciliations/${id}`)
      return report.ended_at && report
    })
  }
}

/** A sweep's status and its transactions, with the status of each that has not succeeded. */
export const stepsOf = ({ status, transactions }) =>
  [
    status,
    ...transactions.map((step) => (step.status === 'succeeded' ? step.kind : `${step.kind} ${step.status}`)),
  ].join(', ')
