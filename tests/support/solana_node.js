// The JSON-RPC front of a `SolanaChain`. depositd asks only for final data, so this node serves nothing newer.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import * as kit from '@solana/kit'
import { describe, SolanaChain } from './solana_chain.js'
import { accountReply, accountsEntry, errorOf, parseToken, transactionReply } from './solana_replies.js'

class RpcError extends Error {
  constructor(code, message) {
    super(message)
    this.code = code
  }
}

const withIntegers = (key, value) => (typeof value === 'bigint' ? JSON.rawJSON(String(value)) : value)

export class SolanaNode extends SolanaChain {
  /** Each transaction that was sent to this node, by its signature. */
  signed = new Map()
  /** Gets each call, and a function that gives the honest result. */
  intercept = (call, forward) => forward()
  /** If this gives true for a transaction, the node accepts the transaction, but no block gets it. */
  loses = () => false
  /** In micro-lamports for a compute unit. */
  priorityFee = 20_000

  static async start(t) {
    const node = new this()
    const server = createServer((request, response) =>
      json(request).then(
        async (call) => response.end(JSON.stringify(await node.#answer(call), withIntegers)),
        () => response.destroy(),
      ),
    )
    await once(server.listen(0, '127.0.0.1'), 'listening')
    node.url = `http://127.0.0.1:${server.address().port}`
    t.after(() => {
      server.close()
      server.closeAllConnections()
    })
    return node
  }

  async #answer(call) {
    const forward = () => {
      if (!Object.hasOwn(this.#methods, call.method)) throw new RpcError(-32601, 'Method not found')
      if (call.params.at(-1)?.minContextSlot > this.finalized.slot)
        throw new RpcError(-32016, 'Minimum context slot has not been reached')
      return this.#methods[call.method](...call.params)
    }
    try {
      return { jsonrpc: '2.0', result: await this.intercept(call, forward), id: call.id }
    } catch (error) {
      if (!(error instanceof RpcError)) throw error
      return { jsonrpc: '2.0', error: { code: error.code, message: error.message }, id: call.id }
    }
  }

  #methods = {
    getGenesisHash: () => '5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d',
    getSlot: () => this.finalized.slot,
    getBlock: (slot, { transactionDetails }) => this.#block(slot, transactionDetails),
    getBlocks: (first, last) => this.#finalSlots(first).filter((slot) => slot <= last),
    getBlocksWithLimit: (first, limit) => this.#finalSlots(first).slice(0, limit),
    getTransaction: (signature) => {
      const entry = this.landed.get(signature)
      return entry?.block.slot <= this.finalized.slot ? transactionReply(entry) : null
    },
    getSignaturesForAddress: (address, options) => this.#signatures(address, options),
    getBalance: (address) => this.#inContext(this.finalAccount(address)?.lamports ?? 0),
    getAccountInfo: (address) => this.#inContext(accountReply(this.finalAccount(address))),
    getMultipleAccounts: (list) => this.#inContext(list.map((address) => accountReply(this.finalAccount(address)))),
    getTokenAccountsByOwner: (owner, { mint }) => this.#inContext(this.#tokenAccounts(owner, mint)),
    getMinimumBalanceForRentExemption: (size) => this.svm.minimumBalanceForRentExemption(BigInt(size)),
    getRecentPrioritizationFees: () => [{ prioritizationFee: this.priorityFee, slot: this.finalized.slot }],
    sendTransaction: (text) => this.#accept(Buffer.from(text, 'base64')),
  }

  #inContext(value) {
    return { context: { apiVersion: '4.0.0', slot: this.finalized.slot }, value }
  }

  #finalSlots(first) {
    return this.blocks.map((block) => block.slot).filter((slot) => slot >= first && slot <= this.finalized.slot)
  }

  #block(slot, details) {
    if (slot > this.finalized.slot) throw new RpcError(-32004, `Block not available for slot ${slot}`)
    if (slot < this.blocks[0].slot) throw new RpcError(-32001, `Block ${slot} cleaned up, does not exist on node.`)
    if (!this.blocksBySlot.has(slot))
      throw new RpcError(-32007, `Slot ${slot} was skipped, or missing due to ledger jump to recent snapshot`)
    const { entries, blockHeight, blockTime, blockhash, parentSlot, previousBlockhash } = this.blocksBySlot.get(slot)
    const block = { blockHeight, blockTime, blockhash, parentSlot, previousBlockhash }
    if (details === 'signatures') block.signatures = entries.map((entry) => entry.signature)
    if (details === 'accounts') block.transactions = entries.map(accountsEntry)
    return block
  }

  #signatures(address, { before, limit }) {
    const history = this.finalHistory(address)
    const first = history.findIndex((entry) => entry.signature === before) + 1
    return history.slice(first, first + limit).map((entry) => ({
      blockTime: entry.block.blockTime,
      confirmationStatus: 'finalized',
      err: errorOf(entry),
      memo: null,
      signature: entry.signature,
      slot: entry.block.slot,
    }))
  }

  #tokenAccounts(owner, mint) {
    if (!this.account(mint)) throw new RpcError(-32602, 'Invalid param: could not find mint')
    const wanted = Buffer.concat([mint, owner].map(kit.getAddressEncoder().encode))
    return this.tokenAccounts
      .values()
      .map((address) => this.finalAccount(address))
      .filter((account) => account && wanted.equals(account.data.subarray(0, 64)) && parseToken(account))
      .map((account) => ({ account: accountReply(account), pubkey: account.address }))
      .toArray()
  }

  #accept(bytes) {
    if (bytes.length > 1232) throw new RpcError(-32602, `decoded transaction too large: ${bytes.length} bytes`)
    const sent = describe(kit.getTransactionDecoder().decode(bytes))
    this.signed.set(sent.signature, sent)
    const reason = this.preflight(sent)
    if (reason) throw new RpcError(-32002, `Transaction simulation failed: ${reason}`)
    if (!this.loses(sent)) this.pending.set(sent.signature, sent)
    return sent.signature
  }
}
