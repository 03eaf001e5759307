import { amountRaw, asset, blockNumber, chain, sequence, txHash } from '../fields.ts'
import { anyObject, array, decimal, describe, id, nullable, object, oneOf, text, time } from '../values.ts'
import { OutgoingTransaction } from './transactions.ts'

export const PayoutStatus = oneOf('This value says how far a payout has come. The last three statuses are final.', {
  pending_approval:
    'A second API key must approve the payout, because the amount is above `approval_above`, or because the recipient is a Solana address that can have no private key.',
  queued: 'The payout is waiting for its turn.',
  waiting: 'Something holds the payout back, such as a lack of funds or the daily limit. `reason` names the cause.',
  sending: 'depositd has signed a transaction, so you can no longer cancel the payout.',
  finalized: 'The payment is in a final block.',
  failed: 'The payout was not paid, and depositd will not try again.',
  canceled: 'You canceled the payout, and the payout was not paid.',
})

export const PayoutHold = oneOf('This value says why a payout waits for a decision by a person.', {
  restored:
    'The payout was unfinished in a restored backup. Compare the payout with your ledger, and then release or cancel the payout.',
  review:
    'The transaction succeeded, but the token did not log the exact payment. Check the transaction, and then resolve the payout.',
})

const timelineEntry = object({
  status: describe(PayoutStatus, 'This is the status that the payout reached.'),
  at: time('This is the time when the payout reached the status.'),
})

export const Payout = object(
  {
    id: id('payout', 'This is the id of the payout.'),
    merchant_payout_id: text("This is your own id for the payout. For an exception's refund, depositd chooses the id."),
    status: PayoutStatus,
    reason: nullable(
      text(
        'This is the reason why the payout is waiting or has failed, or the note that ended its review. It is null if there is nothing to explain.',
      ),
    ),
    hold: nullable(
      describe(
        PayoutHold,
        'This value says why the payout waits for a decision by a person. It is null if there is no hold.',
      ),
    ),
    sequence,
    chain,
    asset,
    to_address: text('This is the address that receives the payout.'),
    amount: decimal('This is the amount that the recipient gets. The hot wallet pays the fee in addition.'),
    amount_raw: amountRaw,
    user_id: nullable(
      text('This is your id for the user who gets the payout. It is null if the payout names no user.'),
    ),
    metadata: nullable(
      anyObject('This is the JSON object that you sent with the payout. It is null if you sent none.'),
    ),
    refund_of: nullable(
      id(
        '(exc|po)',
        'This is the id of the exception or the order that the payout refunds. It is null if the payout is not a refund.',
      ),
    ),
    tx_hash: nullable(
      text(
        "This is the hash of the payout's current transaction. The hash can change until the payout is final. On Bitcoin, several payouts can have the same hash. It is null if there is no such transaction.",
      ),
    ),
    fee: decimal(
      "This is the total cost of the payout's final transactions, in the native coin. On Bitcoin, it is the payout's share of that cost. On Solana, it includes the rent of a new token account for the recipient.",
    ),
    transactions: array(OutgoingTransaction, 'This list holds the transactions of the payout, oldest first.'),
    timeline: array(
      timelineEntry,
      'This list holds the main steps of the payout, oldest first. The list leaves out the status `waiting`.',
    ),
    requested_by: nullable(
      text(
        'This is the name of the API key that asked for the payout. It is null if depositd rebuilt the payout from an outflow that you explained.',
      ),
    ),
    approved_by: nullable(
      text('This is the name of the API key that approved the payout. It is null if no key has approved the payout.'),
    ),
    created_at: time('This is the time when the payout was created.'),
    ended_at: nullable(time('This is the time when the payout reached a final status. It is null until then.')),
  },
  'A payout sends money from the hot wallet to an address that you name. A refund is also a payout.',
)

export const Recovery = oneOf(
  'This is the stage of the recovery that follows a restore. During a recovery, no payout is signed, fails or can be canceled.',
  {
    due: 'The process that sends payouts has not run since the restore.',
    displacing: 'Transactions from after the backup could still be mined. They must expire or be replaced first.',
    auditing: 'depositd is reading the blocks that could hold transactions from after the backup.',
    explaining: 'depositd is waiting for you to explain each unexplained outflow.',
  },
)

const hotBalance = object({
  asset,
  amount: decimal(
    'This is the amount of the asset that the hot wallet holds. On Bitcoin, this is the sum of the coins that depositd has recorded, minus the payouts under way. It includes coins that are not final and cannot be spent yet, and leaves out coins under 1,000 satoshis.',
  ),
  checked_at: time('This is the time when depositd read the balance.'),
})

export const HotWallet = object(
  {
    chain,
    address: text('This is the address of the hot wallet. Send funds to this address to fill the wallet.'),
    balances: array(
      hotBalance,
      'This list holds the balances of the native coin and of the assets that can be paid out. The list is empty until depositd has read the balances.',
    ),
    recovery: nullable(
      describe(Recovery, 'This is the stage of the recovery after a restore. It is null if no recovery is under way.'),
    ),
  },
  'A hot wallet pays the payouts on one chain, and their fees.',
)

export const Outflow = object(
  {
    chain,
    tx_hash: txHash,
    block_number: blockNumber,
    asset: nullable(
      text('This is the symbol of the asset that left. It is null if your config does not list the asset.'),
    ),
    to_address: text('This is the address that received the money from the hot wallet.'),
    amount: decimal("This is the amount that left. If `asset` is null, the amount is in the asset's smallest unit."),
  },
  'An unexplained outflow is money that left a hot wallet in a transaction that belongs to no known payout. Either the payout was made after a restored backup, or someone else has used the key. depositd finds outflows in its second reading of final blocks, so an outflow appears after a delay.',
)
