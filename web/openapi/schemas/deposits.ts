import { amountRaw, asset, blockHash, blockNumber, chain, sender, sequence, tokenContract, txHash } from '../fields.ts'
import { count, decimal, describe, id, nullable, object, oneOf, optional, text, time } from '../values.ts'

export const DepositStatus = oneOf('This value says how far a deposit has come on the chain.', {
  detected: 'The transfer is in a block.',
  confirmed: 'The transfer has the number of confirmations that your config asks for.',
  finalized: "The transfer is confirmed and its block is final. The deposit's status never changes again.",
  reverted:
    'The transfer is no longer on the chain, usually after a reorg. If the transfer returns, the deposit is detected again with the same id.',
})

export const Ignored = oneOf('This value says why depositd does not credit a deposit.', {
  dust: 'The amount is below `min_amount`, and does not complete the payment of an order.',
  internal: 'The money came from one of your own wallets or addresses.',
  historical: 'The block is below `credit_from_block`.',
})

export const Settlement = oneOf('This value says what has happened to the money of a deposit.', {
  credited: 'depositd created a credit event for the deposit.',
  refunded: 'Your staff recorded a refund, or the payout of a refund is final.',
  settled_externally: 'Your staff recorded that they settled the deposit by hand.',
  refunding:
    'A payout is refunding the deposit. The value becomes `refunded` when that payout is final. If the payout fails or is canceled, the settlement is undone and the exception opens again.',
})

const ledgerAmount = optional(
  text(
    "This is the amount as a whole number of your ledger's smallest unit, rounded down. The field is present only if your config sets `ledger_decimals`.",
  ),
)

export const Deposit = object(
  {
    id: id(
      'dep',
      'This is the id of the deposit. The id stays the same after a reorg and after a restore of the database.',
    ),
    status: DepositStatus,
    sequence,
    chain,
    asset,
    contract: tokenContract,
    amount: decimal('This is the amount that arrived, such as `250.5`.'),
    amount_raw: amountRaw,
    decimals: count('This is the number of decimal places that the asset has.'),
    from_address: sender,
    to_address: text('This is your address that received the money.'),
    user_id: nullable(
      text('This is your id for the user whom the deposit belongs to. It is null if the deposit belongs to no user.'),
    ),
    payment_order_id: nullable(
      id(
        'po',
        'This is the id of the order that the deposit pays, alone or as a part. It is null if the deposit pays no order.',
      ),
    ),
    tx_hash: txHash,
    transfer_index: count(
      "This is the position of this transfer among the transaction's transfers of the same asset to the same address. The first position is 0.",
    ),
    block_number: blockNumber,
    block_hash: blockHash,
    block_time: time('This is the time that the chain gives for the block.'),
    confirmations: count("This is the number of blocks from the deposit's block to the newest block, including both."),
    ignored: nullable(
      describe(
        Ignored,
        'This is the reason why depositd does not credit the deposit. It is null if the deposit is not ignored.',
      ),
    ),
    settlement: optional(
      nullable(
        describe(
          Settlement,
          'This value says what has happened to the money. It is null until the deposit is settled. Events that release 0.1.0 stored do not have this field.',
        ),
      ),
    ),
    credited_at: nullable(
      time('This is the time when depositd credited the deposit. It is null if the deposit has not been credited.'),
    ),
    credit_event_id: nullable(
      id(
        'evt',
        'This is the id of the event that credits the deposit. The parts of one order share one event. It is null if the deposit has not been credited.',
      ),
    ),
    fiat_value: optional(
      nullable(
        decimal(
          "This is the deposit's value in `fiat_currency` at the time of its credit. It is null before the credit, if `rates.currency` was not set, or if the asset had no rate. Events that release 0.1.0 stored do not have this field.",
        ),
      ),
    ),
    fiat_currency: optional(
      nullable(
        text('This is the ISO 4217 code of the currency of `fiat_value`. It is null or absent whenever that value is.'),
      ),
    ),
    ledger_reference: nullable(
      text(
        "This is your ledger's own reference for the credit, from the reply of an endpoint whose `reply_mode` is `body`. It is null if no endpoint has sent a reference.",
      ),
    ),
    ledger_amount: ledgerAmount,
  },
  'A deposit is a transfer of a configured asset to one of your addresses.',
)

export const Credit = object(
  {
    deposit_id: id('dep', 'This is the id of the deposit that brought the money, or of the last part of an order.'),
    user_id: nullable(
      text('This is your id for the user to credit. It is null if the money is for an order that has no user.'),
    ),
    chain,
    asset,
    amount: decimal('This is the amount to credit.'),
    ledger_amount: ledgerAmount,
  },
  'A credit is money to add to your ledger. Add the money only once for each event id, because an event can arrive more than once.',
)
