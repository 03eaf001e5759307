import { count, decimal, nullable, object, oneOf, text, time } from '../values.ts'

export const StepKind = oneOf('This value says what an outgoing transaction does.', {
  activation: 'The transaction activates a new address on TRON.',
  top_up: 'The transaction sends the native coin from the gas wallet to the address, to pay for fees.',
  delegation: 'The transaction lends energy from the gas wallet to the address on TRON.',
  transfer: 'The transaction moves the money of a sweep or a payout.',
  reclaim: 'The transaction takes the lent energy back.',
  filler:
    'The transaction pays nobody. It uses up a nonce or some coins of the hot wallet, so that no other transaction with that nonce or those coins can be mined.',
})

export const StepStatus = oneOf('This value says how far an outgoing transaction has come.', {
  planned: 'The transaction is part of a dry run.',
  pending: 'The transaction is signed, and is not in a block yet.',
  mined: 'The transaction is in a block that is not final yet.',
  succeeded: 'The transaction succeeded in a final block.',
  failed: 'The transaction failed in a final block.',
  dropped: 'The transaction was replaced or lost, and will never be in a block.',
})

export const OutgoingTransaction = object(
  {
    kind: StepKind,
    status: StepStatus,
    tx_hash: nullable(text('This is the hash of the transaction. It is null if the transaction is not signed.')),
    from_address: text('This is the address that sends the transaction.'),
    to_address: text('This is the address that receives the money or the energy.'),
    amount: decimal(
      'This is the amount of the asset that is swept or paid out if `kind` is `transfer`. For every other kind, the amount is in the native coin.',
    ),
    max_fee: decimal(
      'This is the most that the transaction can cost, in the native coin. If the transaction is shared, this is the part of this sweep or payout.',
    ),
    fee: nullable(
      decimal(
        'This value says what the transaction cost, in the native coin. If the transaction is shared, this is the part of this sweep or payout. It is null until the cost is known.',
      ),
    ),
    nonce: nullable(count("This is the sender's nonce on an EVM chain. It is null on other chains.")),
    output_index: nullable(
      count(
        'On Bitcoin, this is the position of the output that pays `to_address`, counted from 0. It is null on other chains, and if the transaction is not signed.',
      ),
    ),
    block_number: nullable(
      count(
        'This is the number of the block that holds the transaction. It is null while the transaction is in no block.',
      ),
    ),
    error: nullable(text('This is the reason why the transaction failed. It is null if there is no error.')),
    signed_at: nullable(
      time('This is the time when depositd signed the transaction. It is null if the transaction is not signed.'),
    ),
  },
  'This is one transaction that depositd sends for a sweep or a payout. On Bitcoin, several sweeps or several payouts can share a transaction and its fee. On Solana, several sweeps can share a transaction, and the first of them shows the whole fee.',
)
