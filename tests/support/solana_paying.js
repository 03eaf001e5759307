// A gateway that sweeps and pays out on litesvm. Its gas wallet starts with SOL, and its hot wallet with every asset.
import assert from 'node:assert/strict'
import { parseUnits } from 'viem'
import { Paying } from './paying.js'
import { SolanaNode } from './solana_node.js'
import { parseToken } from './solana_replies.js'
import { ISSUER, PROGRAMS, Token, transferSol, Wallet, WRAPPED_SOL } from './solana_wallets.js'
import { PHRASE } from './sweeping.js'

export const GAS_WALLET = Wallet.derive(PHRASE, 1).address
export const HOT_WALLET = Wallet.derive(PHRASE, 2).address
export const TREASURY = Wallet.named('treasury').address

/** A token that names no program belongs to Token-2022. */
export const TOKENS = {
  USDC: new Token('USDC', { mint: 'EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v', program: PROGRAMS.token }),
  WSOL: new Token('WSOL', { mint: WRAPPED_SOL, program: PROGRAMS.token, decimals: 9 }),
  PLAIN: new Token('PLAIN'),
  TAXED: new Token('TAXED', { feeBasisPoints: 100 }),
  HOOKED: new Token('HOOKED', { hook: Wallet.named('hook').address }),
}

export const unitsOf = (amount, asset) => parseUnits(amount, TOKENS[asset]?.decimals ?? 9)

/** Builds the request for a payout. Each id has a recipient of its own, who starts with nothing. */
export function withdrawal(id, amount, asset = 'USDC', recipient = Wallet.named(id).address) {
  return { merchant_payout_id: id, chain: 'solana', asset, to_address: recipient, amount }
}

export class SolanaPaying extends Paying {
  chain = 'solana'

  async startNode(t, { assets = ['USDC', 'SOL'], hotFunds = '1000' } = {}) {
    this.node = await SolanaNode.start(t)
    for (const token of Object.values(TOKENS)) {
      this.node.allocate(token.mint, token.program, token.mintSize)
      await this.node.run(token.initialize())
    }
    await this.node.run([transferSol(ISSUER.address, GAS_WALLET, unitsOf('1', 'SOL'))])
    for (const asset of assets) await this.pay(HOT_WALLET, hotFunds, asset)
    this.node.mine({ blocks: 3 })
  }

  /** The chain has a `sweep` or a `payouts` table only if that option is given. */
  settings({ assets = ['USDC', 'SOL'], scan = 'blocks', sweep, payouts } = {}) {
    const each = (amount) => `{ ${assets.map((asset) => `${asset} = "${amount}"`).join(', ')} }`
    const custom = assets.filter((asset) => asset !== 'USDC' && asset !== 'SOL').map((asset) => TOKENS[asset])
    const sweepTable = `[chains.solana.sweep]
      to = "${TREASURY}"
      gas_wallet = "${GAS_WALLET}"
      min_amount = ${each('0.001')}
      ${sweep}`
    const payoutsTable = `[chains.solana.payouts]
      max_amount = ${each('5000')}
      daily_limit = ${each('1000000')}
      ${payouts}`
    return `webhooks.polled = true
      [chains.solana]
      providers = [{ url = "${this.node.url}", qps = 1000000 }]
      assets = ${JSON.stringify(assets)}
      ${custom.map(({ name, mint, decimals }) => `tokens.${name} = { contract = "${mint}", decimals = ${decimals} }`).join('\n')}
      scan = "${scan}"
      poll_every = "50ms"
      audit_after = "0s"
      ${sweep === undefined ? '' : sweepTable}
      ${payouts === undefined ? '' : payoutsTable}`
  }

  /** Mines a transaction in which the issuer pays the wallet, and gives its signature. Tokens are newly minted. */
  async pay(wallet, amount, asset = 'USDC') {
    const units = unitsOf(amount, asset)
    if (asset === 'SOL') return this.node.run([transferSol(ISSUER.address, wallet, units)])
    const token = TOKENS[asset]
    const account = await token.accountOf(wallet)
    const fill = asset === 'WSOL' ? token.wrap(account, units) : token.mintTo(account, units)
    return this.node.run([token.createAccount(wallet), fill])
  }

  /** Gives the lamports of the wallet, or the units in its associated token account. */
  async balance(wallet, asset = 'USDC') {
    if (asset === 'SOL') return this.node.account(wallet)?.lamports ?? 0n
    const parsed = parseToken(this.node.account(await TOKENS[asset].accountOf(wallet)))
    return BigInt(parsed?.info.tokenAmount.amount ?? 0)
  }

  received({ asset, to_address: wallet }) {
    return this.balance(wallet, asset)
  }

  async assertPaidOnce(...requests) {
    for (const request of requests) {
      const [received, amount] = [await this.received(request), unitsOf(request.amount, request.asset)]
      assert.equal(received, amount, `${request.merchant_payout_id} paid ${received} units, not ${amount}`)
    }
  }

  /** Gives the transactions in blocks whose fees the wallet paid. */
  minedBy(wallet) {
    return [...this.node.landed.values()].filter((entry) => entry.message.staticAccounts[0] === wallet)
  }

  minedCount() {
    return this.minedBy(HOT_WALLET).length
  }

  /** Mines until there are that many credits, and gives them. */
  credits(count) {
    return this.mineUntil('the credits', async () => {
      const credits = await this.gateway.events('credits')
      return credits.length >= count && credits
    })
  }

  /** Mines until a new report is ready, and gives the report. */
  async report() {
    const { id } = await this.gateway.call('/v1/reconciliations', { chain: 'solana', from: '2020-01-01T00:00:00Z' })
    return this.mineUntil('the report', async () => {
      const latest = await this.gateway.call(`/v1/reconciliations/${id}`)
      return latest.ended_at && latest
    })
  }

  /** Checks that a new report is balanced, and gives the report. */
  async assertBalanced() {
    const report = await this.report()
    assert.equal(report.status, 'balanced', JSON.stringify(report))
    return report
  }
}
