// The records for finding a deposit that seems to be missing.
import { amountRaw, chain, sender, tokenContract, txHash } from '../fields.ts'
import { array, count, decimal, extend, flag, id, nullable, object, oneOf, text, time } from '../values.ts'
import { Chain } from './chains.ts'
import { Deposit } from './deposits.ts'

export const Verdict = oneOf('This value says why a transaction or a transfer is a deposit, or why it is not.', {
  missed: 'The scan should have found the transfer. Start a rescan.',
  before_start: "The transfer is older than the start of the scan or the address's import.",
  not_scanned_yet: 'The scan has not reached the block yet.',
  recorded: 'depositd has recorded the deposit.',
  dust: 'depositd has recorded the deposit, but the amount is below `min_amount`.',
  other_token: 'Your address received a token that is not in your config.',
  sweep: "The transaction belongs to one of depositd's sweeps.",
  untraced: 'The provider cannot trace the block, so coins that a contract sent would not show.',
  not_our_address: 'The money went to an address that depositd does not watch.',
  no_transfer: 'The transaction moved no configured asset.',
  failed: 'The transaction failed on the chain.',
  unknown: 'The provider finds the transaction in no block of this chain.',
})

const transfer = object({
  verdict: Verdict,
  asset: nullable(text("This is the asset's symbol. It is null for a token that is not in your config.")),
  contract: tokenContract,
  amount: nullable(
    decimal('This is the amount that was transferred. It is null for a token that is not in your config.'),
  ),
  amount_raw: amountRaw,
  from_address: sender,
  to_address: nullable(
    text('This is the address that received the money. It is null if the chain names no recipient.'),
  ),
  deposit_id: nullable(
    id('dep', 'This is the id of the deposit for this transfer. It is null if the transfer is not a recorded deposit.'),
  ),
})

export const Transaction = object(
  {
    chain,
    tx_hash: txHash,
    verdict: Verdict,
    block_number: nullable(
      count(
        'This is the number of the block that holds the transaction. It is null if the transaction is in no block.',
      ),
    ),
    scanned: Chain.properties.scanned,
    transfers: array(
      transfer,
      'This list holds up to 100 transfers of the transaction. The transfers to your addresses come first.',
    ),
  },
  'This is a transaction as a provider shows it now.',
)

const foundDeposit = extend(Deposit, {
  outcome: oneOf('This value says what depositd does with the deposit.', {
    user: 'depositd credits the user who owns the address.',
    order: 'The deposit pays an order.',
    exception: 'The deposit opens an exception.',
    ignored: 'depositd records the deposit and does not credit it.',
  }),
})

export const Rescan = object(
  {
    id: id('rescan', 'This is the id of the rescan.'),
    chain,
    status: oneOf('This value says how far the rescan has come.', {
      running: 'The rescan has not ended yet.',
      done: 'The rescan has read everything.',
      failed: 'The rescan ended early, and `error` gives the reason.',
    }),
    tx_hash: nullable(text('This is the hash of the transaction to read again. It is null for a rescan of a range.')),
    from_block: nullable(
      count(
        "This is the first block to read. In a rescan of a transaction, it is null until the transaction's block is known.",
      ),
    ),
    to_block: nullable(
      count(
        "This is the last block to read. In a rescan of a transaction, it is null until the transaction's block is known.",
      ),
    ),
    next_block: nullable(count('This is the block that the rescan reads next. It is null while `from_block` is null.')),
    dry_run: flag('If this is true, the rescan only shows the new deposits and does not record them.'),
    found: count('This is the number of new deposits that the rescan has found.'),
    untraced_blocks: count(
      'This is the number of blocks that no provider could trace. In those blocks, depositd could not see coins that a contract sent.',
    ),
    deposits: array(
      foundDeposit,
      'This list holds the first 200 new deposits, as they were when the rescan found them.',
    ),
    error: nullable(text('This is the reason why the rescan ended early. It is null unless the rescan has failed.')),
    by: text('This is the name of the API key that started the rescan.'),
    created_at: time('This is the time when the rescan was requested.'),
    ended_at: nullable(time('This is the time when the rescan ended. It is null while the rescan is running.')),
  },
  'A rescan reads final blocks again, and records the deposits that are new.',
)
