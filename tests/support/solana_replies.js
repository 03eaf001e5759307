// Writes litesvm's accounts and transactions in the shapes that a Solana node gives them.
import { formatUnits } from 'viem'
import { PROGRAMS, toBase58, WRAPPED_SOL } from './solana_wallets.js'

const TOKEN_ACCOUNT_SIZE = 165
const TOKEN_PROGRAMS = { [PROGRAMS.token]: 'spl-token', [PROGRAMS.token2022]: 'spl-token-2022' }
const EXTENSIONS = {
  1: 'transferFeeConfig',
  2: 'transferFeeAmount',
  7: 'immutableOwner',
  8: 'memoTransfer',
  14: 'transferHook',
  15: 'transferHookAccount',
}

const addressAt = (data, offset) => toBase58(data.subarray(offset, offset + 32))

function tokenAmount(units, decimals) {
  const text = formatUnits(units, decimals)
  return { amount: String(units), decimals, uiAmount: Number(text), uiAmountString: text }
}

/** Only a transfer hook's state is given, because depositd reads no other. */
function parseExtensions(data) {
  const extensions = []
  for (let at = TOKEN_ACCOUNT_SIZE + 1; at + 4 <= data.length; at += 4 + data.readUInt16LE(at + 2)) {
    const extension = EXTENSIONS[data.readUInt16LE(at)]
    const state = extension === 'transferHook' && {
      authority: addressAt(data, at + 4),
      programId: addressAt(data, at + 36),
    }
    extensions.push({ extension, ...(state && { state }) })
  }
  return extensions.length > 0 ? { extensions } : {}
}

/** Gives the `parsed` form of a mint or a token account, and null for any other account. */
export function parseToken(account) {
  if (!TOKEN_PROGRAMS[account?.programAddress]) return null
  const data = Buffer.from(account.data)
  if (data.length !== TOKEN_ACCOUNT_SIZE && data[TOKEN_ACCOUNT_SIZE] !== 2) {
    const info = {
      decimals: data[44],
      ...parseExtensions(data),
      freezeAuthority: addressAt(data, 50),
      isInitialized: true,
      mintAuthority: addressAt(data, 4),
      supply: String(data.readBigUInt64LE(36)),
    }
    return { info, type: 'mint' }
  }
  const state = [null, 'initialized', 'frozen'][data[108]]
  const mint = addressAt(data, 0)
  const isNative = mint === WRAPPED_SOL
  const info = {
    ...parseExtensions(data),
    isNative,
    mint,
    owner: addressAt(data, 32),
    state,
    tokenAmount: tokenAmount(data.readBigUInt64LE(64), isNative ? 9 : 6),
  }
  return state && { info, type: 'account' }
}

/** The `jsonParsed` encoding. */
export function accountReply(account) {
  if (!account) return null
  const { programAddress: owner, executable, lamports, space } = account
  const parsed = parseToken(account)
  const data = parsed
    ? { parsed, program: TOKEN_PROGRAMS[owner], space }
    : [Buffer.from(account.data).toString('base64'), 'base64']
  return { data, executable, lamports, owner, rentEpoch: 2n ** 64n - 1n, space }
}

function tokenBalances(accounts) {
  return accounts.flatMap((account, accountIndex) => {
    const parsed = parseToken(account)
    if (parsed?.type !== 'account') return []
    const { mint, owner, tokenAmount: uiTokenAmount } = parsed.info
    return { accountIndex, mint, owner, programId: account.programAddress, uiTokenAmount }
  })
}

export function errorOf({ failure }) {
  return failure && { InstructionError: [failure.err().index, { Custom: failure.err().err?.().code }] }
}

function metaOf(entry) {
  const err = errorOf(entry)
  const lamports = (accounts) => accounts.map((account) => account?.lamports ?? 0)
  return {
    err,
    fee: entry.fee,
    postBalances: lamports(entry.after),
    postTokenBalances: tokenBalances(entry.after),
    preBalances: lamports(entry.before),
    preTokenBalances: tokenBalances(entry.before),
    status: err ? { Err: err } : { Ok: null },
  }
}

/** An entry of a block with `transactionDetails: "accounts"`. */
export function accountsEntry(entry) {
  const { header, staticAccounts: keys, version } = entry.message
  const accountKeys = keys.map((pubkey, index) => {
    const signer = index < header.numSignerAccounts
    const writableEnd = signer
      ? header.numSignerAccounts - header.numReadonlySignerAccounts
      : keys.length - header.numReadonlyNonSignerAccounts
    return { pubkey, signer, source: 'transaction', writable: index < writableEnd }
  })
  return { meta: metaOf(entry), transaction: { accountKeys, signatures: entry.signatures }, version }
}

/** The `json` encoding of `getTransaction`. */
export function transactionReply(entry) {
  const { header, staticAccounts, instructions, lifetimeToken, version } = entry.message
  const message = {
    accountKeys: staticAccounts,
    header: {
      numReadonlySignedAccounts: header.numReadonlySignerAccounts,
      numReadonlyUnsignedAccounts: header.numReadonlyNonSignerAccounts,
      numRequiredSignatures: header.numSignerAccounts,
    },
    instructions: instructions.map(({ accountIndices = [], data, programAddressIndex }) => ({
      accounts: accountIndices,
      data: toBase58(data),
      programIdIndex: programAddressIndex,
    })),
    recentBlockhash: lifetimeToken,
  }
  return {
    blockTime: entry.block.blockTime,
    meta: { ...metaOf(entry), loadedAddresses: { readonly: [], writable: [] } },
    slot: entry.block.slot,
    transaction: { message, signatures: entry.signatures },
    version,
  }
}
