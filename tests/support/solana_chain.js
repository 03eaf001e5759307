// A Solana chain on litesvm, which runs the real programs. litesvm has no blocks, so this file supplies them.
import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import * as kit from '@solana/kit'
import { FailedTransactionMetadata, LiteSVM } from 'litesvm'
import { ISSUER, PROGRAMS, signTransaction, toBase58 } from './solana_wallets.js'

/** A transaction can land in this many blocks after the block of its blockhash. */
export const BLOCKHASH_LIFE = 151
/** The final block is this many blocks behind the head. */
export const FINALITY = 2
const FIRST_SLOT = 1000

const isSkipped = (slot) => slot % 7 === 3 || slot % 31 < 2
const hashOf = (slot) => toBase58(hash('sha256', `slot ${slot}`, 'buffer'))
const sum = (accounts) => accounts.reduce((total, account) => total + (account?.lamports ?? 0n), 0n)
const failureOf = (result) => (result instanceof FailedTransactionMetadata ? result : null)

/** Adds the fields that the chain needs to one of kit's transactions. */
export function describe(transaction) {
  const message = kit.getCompiledTransactionMessageDecoder().decode(transaction.messageBytes)
  const signatures = Object.values(transaction.signatures).map((signature) => toBase58(signature))
  return { transaction, message, signatures, signature: signatures[0] }
}

export class SolanaChain {
  // litesvm knows only one blockhash at a time, so this class checks the blockhashes.
  svm = new LiteSVM().withSigverify(true).withBlockhashCheck(false)
  /** Oldest first. */
  blocks = []
  blocksBySlot = new Map()
  /** Each transaction in a block, by its signature. */
  landed = new Map()
  /** The transactions for the next block, by their signatures. */
  pending = new Map()
  /** The address of every account that a token program has owned. */
  tokenAccounts = new Set()
  /** How far the times of new blocks are ahead of the real time. */
  clockLeadSeconds
  #heightsByHash = new Map()
  /** For each account, its state after each transaction that named it. */
  #histories = new Map()

  constructor() {
    this.svm.airdrop(ISSUER.address, 10n ** 14n)
    // A new gateway looks for a block from before its own start, so the chain has a past.
    this.clockLeadSeconds = -600
    this.mine({ blocks: 400 })
    this.clockLeadSeconds = 0
  }

  get head() {
    return this.blocks.at(-1)
  }

  get finalized() {
    return this.blocks.at(-1 - FINALITY)
  }

  mine({ blocks }) {
    for (let left = blocks; left > 0; left--) {
      const parentSlot = this.head?.slot ?? FIRST_SLOT - 1
      let slot = parentSlot + 1
      while (isSkipped(slot)) slot++
      const block = {
        slot,
        parentSlot,
        blockhash: hashOf(slot),
        previousBlockhash: this.head?.blockhash ?? hashOf(parentSlot),
        blockHeight: 500 + this.blocks.length,
        blockTime: Math.floor(Date.now() / 1000) + this.clockLeadSeconds,
        entries: [],
      }
      for (const sent of this.pending.values()) this.#execute(sent, block)
      this.pending.clear()
      this.blocks.push(block)
      this.blocksBySlot.set(slot, block)
      this.#heightsByHash.set(block.blockhash, block.blockHeight)
    }
  }

  /** Gives the reason why the next block could not run the transaction, or null. */
  preflight({ transaction, message, signature }) {
    const age = this.head.blockHeight + 1 - this.#heightsByHash.get(message.lifetimeToken)
    if (!(age <= BLOCKHASH_LIFE)) return 'Blockhash not found'
    if (this.landed.has(signature)) return 'This transaction has already been processed'
    const failure = failureOf(this.svm.simulateTransaction(transaction))
    return failure && `${failure.err()} ${failure.meta().logs().at(-1) ?? ''}`
  }

  /** Mines a block with a transaction that must succeed, and gives its signature. `ISSUER` pays the fee. */
  async run(instructions, ...signers) {
    const listed = (await Promise.all(instructions)).flat()
    const sent = describe(signTransaction([ISSUER, ...signers], listed, this.head.blockhash))
    this.pending.set(sent.signature, sent)
    this.mine({ blocks: 1 })
    assert.equal(this.landed.get(sent.signature).failure?.toString(), undefined)
    return sent.signature
  }

  /** Makes an account of zeros outside any transaction, so that its address needs no key. */
  allocate(address, programAddress, size) {
    const lamports = this.svm.minimumBalanceForRentExemption(BigInt(size))
    this.svm.setAccount({ address, programAddress, lamports, data: new Uint8Array(size), executable: false })
  }

  /** Gives the account at the head, or null. */
  account(address) {
    const account = this.svm.getAccount(address)
    return account.exists && account.lamports > 0n ? account : null
  }

  finalAccount(address) {
    const history = this.#histories.get(address)
    if (!history) return this.account(address)
    return history.findLast(({ slot }) => slot <= this.finalized.slot).account
  }

  /** Gives the final transactions that named the account, newest first. */
  finalHistory(address) {
    const history = this.#histories.get(address) ?? []
    const final = history.filter(({ entry, slot }) => entry && slot <= this.finalized.slot)
    return final.map(({ entry }) => entry).reverse()
  }

  #execute(sent, block) {
    const keys = sent.message.staticAccounts
    const before = keys.map((key) => this.account(key))
    const failure = failureOf(this.svm.sendTransaction(sent.transaction))
    const after = keys.map((key) => this.account(key))
    // Only the fee leaves a transaction's accounts. A transaction that could pay no fee is in no block.
    const fee = sum(before) - sum(after)
    if (fee === 0n) return

    const entry = { ...sent, block, before, after, fee, failure }
    block.entries.push(entry)
    this.landed.set(sent.signature, entry)
    for (const [index, key] of keys.entries()) {
      const history = this.#histories.getOrInsert(key, [{ slot: 0, account: before[index] }])
      history.push({ slot: block.slot, account: after[index], entry })
      if ([PROGRAMS.token, PROGRAMS.token2022].includes(after[index]?.programAddress)) this.tokenAccounts.add(key)
    }
  }
}
