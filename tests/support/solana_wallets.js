// Solana keys, and the instructions that tests send. None of this shares code with depositd.
import { createHmac, createPrivateKey, createPublicKey, hash, pbkdf2Sync, sign } from 'node:crypto'
import * as kit from '@solana/kit'

export const PROGRAMS = {
  system: '11111111111111111111111111111111',
  token: 'TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA',
  token2022: 'TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb',
  associatedToken: 'ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL',
  computeBudget: 'ComputeBudget111111111111111111111111111111',
  memo: 'MemoSq4gqABAXKb96qnH8TysNcWxMyWCqXgDLGmfcHr',
}

export const WRAPPED_SOL = 'So11111111111111111111111111111111111111112'

export const toBase58 = kit.getBase58Decoder().decode
const bytesOf = kit.getAddressEncoder().encode
const u16 = kit.getU16Encoder().encode
const u32 = kit.getU32Encoder().encode
const u64 = kit.getU64Encoder().encode

export class Wallet {
  constructor(seed) {
    const pkcs8 = Buffer.concat([Buffer.from('302e020100300506032b657004220420', 'hex'), seed])
    this.key = createPrivateKey({ key: pkcs8, format: 'der', type: 'pkcs8' })
    const publicKey = Buffer.from(createPublicKey(this.key).export({ format: 'jwk' }).x, 'base64url')
    this.address = toBase58(publicKey)
    /** The form in which wallet programs export a key. */
    this.exported = toBase58(Buffer.concat([seed, publicKey]))
  }

  static named(name) {
    return new Wallet(hash('sha256', name, 'buffer'))
  }

  /** Derives m/44'/501'/index'/0' by SLIP-10. */
  static derive(phrase, index) {
    const hmac = (key, ...parts) => createHmac('sha512', key).update(Buffer.concat(parts)).digest()
    let node = hmac('ed25519 seed', pbkdf2Sync(phrase, 'mnemonic', 2048, 64, 'sha512'))
    for (const step of [44, 501, index, 0]) {
      node = hmac(node.subarray(32), Buffer.of(0), node.subarray(0, 32), u32(2 ** 31 + step).toReversed())
    }
    return new Wallet(node.subarray(0, 32))
  }
}

/** The first signer pays the fee. */
export function signTransaction(signers, instructions, blockhash) {
  const { messageBytes, signatures } = kit.compileTransaction({
    version: 0,
    feePayer: { address: signers[0].address },
    lifetimeConstraint: { blockhash, lastValidBlockHeight: 0n },
    instructions,
  })
  const signed = signers.map(({ address, key }) => [address, sign(null, messageBytes, key)])
  return { messageBytes, signatures: { ...signatures, ...Object.fromEntries(signed) } }
}

const reads = (address) => ({ address, role: kit.AccountRole.READONLY })
const writes = (address) => ({ address, role: kit.AccountRole.WRITABLE })
const signs = (address) => ({ address, role: kit.AccountRole.WRITABLE_SIGNER })

function instruction(programAddress, accounts, ...data) {
  return { programAddress, accounts, data: Buffer.concat(data.map((part) => Buffer.from(part))) }
}

export const transferSol = (from, to, lamports) =>
  instruction(PROGRAMS.system, [signs(from), writes(to)], u32(2), u64(lamports))

/** The wallet that pays the deposits. It also controls every mint. */
export const ISSUER = Wallet.named('issuer')

/** With `feeBasisPoints` or `hook`, the token's mint has that extension of Token-2022. */
export class Token {
  constructor(
    name,
    { mint = Wallet.named(name).address, program = PROGRAMS.token2022, decimals = 6, feeBasisPoints, hook } = {},
  ) {
    Object.assign(this, { name, mint, program, decimals, feeBasisPoints, hook })
  }

  get mintSize() {
    if (this.feeBasisPoints) return 278
    return this.hook ? 234 : 82
  }

  async accountOf(owner) {
    const seeds = [owner, this.program, this.mint].map(bytesOf)
    return (await kit.getProgramDerivedAddress({ programAddress: PROGRAMS.associatedToken, seeds }))[0]
  }

  initialize() {
    const issuer = bytesOf(ISSUER.address)
    const onMint = (...data) => instruction(this.program, [writes(this.mint)], ...data)
    return [
      ...(this.feeBasisPoints ? [onMint([26, 0, 0, 0], u16(this.feeBasisPoints), u64(10n ** 12n))] : []),
      ...(this.hook ? [onMint([36, 0], issuer, bytesOf(this.hook))] : []),
      onMint([20, this.decimals], issuer, [1], issuer),
    ]
  }

  async createAccount(owner) {
    const others = [owner, this.mint, PROGRAMS.system, this.program].map(reads)
    const accounts = [signs(ISSUER.address), writes(await this.accountOf(owner)), ...others]
    return instruction(PROGRAMS.associatedToken, accounts, [1])
  }

  /** Makes a token account that is not an associated one, out of an empty account of the token's program. */
  initializeAccount(account, owner) {
    return instruction(this.program, [writes(account), reads(this.mint)], [18], bytesOf(owner))
  }

  mintTo(account, units) {
    return instruction(this.program, [writes(this.mint), writes(account), signs(ISSUER.address)], [7], u64(units))
  }

  /** Wrapped SOL cannot be minted. Its account gets lamports, and then counts them as tokens. */
  wrap(account, lamports) {
    return [transferSol(ISSUER.address, account, lamports), instruction(this.program, [writes(account)], [17])]
  }

  async transfer(owner, account, units) {
    const accounts = [writes(await this.accountOf(owner)), reads(this.mint), writes(account), signs(owner)]
    return instruction(this.program, accounts, [12], u64(units), [this.decimals])
  }

  async freeze(owner) {
    const accounts = [writes(await this.accountOf(owner)), reads(this.mint), signs(ISSUER.address)]
    return instruction(this.program, accounts, [10])
  }

  async changeOwner(owner, newOwner) {
    return instruction(this.program, [writes(await this.accountOf(owner)), signs(owner)], [6, 2, 1], bytesOf(newOwner))
  }

  /** Makes the account refuse every transfer that has no memo. The account must first grow for that extension. */
  async requireMemos(owner) {
    const account = writes(await this.accountOf(owner))
    return [
      instruction(this.program, [account, signs(ISSUER.address), reads(PROGRAMS.system), signs(owner)], [29], u16(8)),
      instruction(this.program, [account, signs(owner)], [30, 0]),
    ]
  }
}
