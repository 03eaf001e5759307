import { asset, chain, sequence } from '../fields.ts'
import {
  array,
  count,
  decimal,
  describe,
  extend,
  flag,
  id,
  nullable,
  object,
  oneOf,
  optional,
  text,
  time,
} from '../values.ts'
import { Address, Allocation, RecipientMode } from './addresses.ts'
import { Deposit } from './deposits.ts'
import { BareOrder } from './orders.ts'

export const ExceptionKind = oneOf('This value says why an exception was opened.', {
  underpaid: 'The amount is less than the order accepts, or the deposit is a part that its ended order did not use.',
  overpaid: 'The amount is more than the order accepts.',
  wrong_asset: 'The order does not accept this asset.',
  wrong_chain: 'The order does not accept this chain, or the address was not imported for this chain.',
  late_payment: "The payment came after the order's deadline, or the order was canceled.",
  duplicate_payment: 'Another transfer paid the order first, even if a reorg has since removed that transfer.',
  unmatched: 'No order held the address, or no order at a shared address has this amount.',
  retired_address: 'The money came to a retired address.',
  reported: 'Your staff opened the exception.',
  rejected_by_merchant: 'Your ledger refused the credit event.',
  balance_mismatch: "An address's balance on the chain differs from depositd's records.",
  contradicted_credit: 'A later reading of a final transaction shows different amounts.',
  already_settled: 'Your staff may have refunded or settled this money before depositd found the deposit.',
  internal_transfer: 'The money came from one of your own wallets or addresses.',
  unlisted_asset: 'The money came while your config did not list the asset.',
  paid_before_restore: 'An order from a restored backup was paid before the restore.',
})

export const ExceptionStatus = oneOf('This value says whether an exception still needs a person.', {
  open: 'The exception is waiting for a decision.',
  resolved: 'The exception is closed.',
})

export const Resolution = oneOf('This value says what a person decides to do about an exception.', {
  credit: 'depositd sends a credit event for the amount that arrived.',
  accept:
    'depositd pays the unpaid or expired order with the money that arrived, and sends `payment.finalized`. This action is for a short, large or late payment in an asset that the order accepts.',
  refund:
    'depositd creates a payout that sends the whole deposit to `to_address`. If that payout fails or is canceled, the exception opens again.',
  refunded: 'depositd records a refund that you have made. depositd does not send any money.',
  notify: 'depositd sends a rejected credit event again, with the same id.',
  settled_externally: 'depositd records that you have settled the money by hand.',
  ignore: 'depositd closes the exception and credits nothing.',
})

export const ExceptionStep = object(
  {
    action: text(
      "This value says what happened. A person's action is a value of `Resolution`. depositd's own actions are `opened`, `reverted` (the deposit left the chain), `accepted` (your ledger took the credit after all) and `balanced` (the balance agrees again).",
    ),
    proposed: flag('This is true if the action was only proposed, so a second API key must send the same action.'),
    at: time('This is the time when the step happened.'),
    by: nullable(text('This is the name of the API key that took the step. It is null if depositd took the step.')),
    note: nullable(text('This is the reason that was given for the step. It is null if no reason was given.')),
    user_id: nullable(text('This is your id for the user to credit. It is null if the step names no user.')),
    reference: optional(
      nullable(
        text(
          'This is your reference for a settlement by hand or for a check of your ledger, or null. A `refund` or `refunded` step does not have this field.',
        ),
      ),
    ),
    to_address: optional(text('This is the address that gets the refund. Only a `refund` step has this field.')),
    tx_hash: optional(
      nullable(text("This is the hash of the refund's transaction. Only a `refunded` step has this field.")),
    ),
    verified: optional(
      flag(
        "This is true if a provider showed the refund's transaction in a block. Only a `refunded` step has this field.",
      ),
    ),
  },
  'A step records who did what to an exception, and why.',
)

export const Mismatch = object(
  {
    address: text('This is the address whose balance differs.'),
    asset,
    difference: decimal(
      "This is the balance on the chain minus the balance in depositd's records. A positive amount means that the chain has more.",
    ),
    block_number: count('This is the block at which depositd read the balance.'),
  },
  "A mismatch is a difference between a balance on the chain and depositd's records.",
)

const rejection = object(
  {
    code: count("This is the code in your ledger's reply, from 1001 to 1004."),
    message: text("This is the message in your ledger's reply."),
    delivery_id: text('This is the id of the delivery that your ledger refused.'),
  },
  'This is the reply with which your ledger refused the credit. It is null if your ledger refused nothing.',
)

export const BareException = object(
  {
    id: id('exc', 'This is the id of the exception.'),
    kind: ExceptionKind,
    status: ExceptionStatus,
    sequence,
    chain,
    tx_hash: nullable(
      text('This is the hash of the transaction. It is null if the exception is not about one transaction.'),
    ),
    deposit: nullable(
      describe(
        Deposit,
        'This is the deposit that the exception is about. It is null if the exception has no deposit, and then you cannot credit the exception.',
      ),
    ),
    payment_order_id: nullable(
      id(
        'po',
        'This is the id of the order that the money was probably meant for. It is null if there is no such order.',
      ),
    ),
    rejection: nullable(rejection),
    mismatch: nullable(
      describe(Mismatch, 'This is the difference that depositd found. It is null unless `kind` is `balance_mismatch`.'),
    ),
    predates_restore: flag(
      'This is true if the exception is older than a restore from a backup. Check that nobody settled the money after that backup.',
    ),
    resolution: nullable(
      describe(ExceptionStep, 'This is the step that closed the exception. It is null while the exception is open.'),
    ),
    history: array(ExceptionStep, 'This list holds every step of the exception, oldest first.'),
    created_at: time('This is the time when the exception was first opened.'),
  },
  'An exception is money that fits no rule, and that needs a decision by a person.',
)

const addressEvidence = object(
  {
    id: Address.properties.id,
    mode: RecipientMode,
    user_id: Address.properties.user_id,
    label: Address.properties.label,
    retired_at: nullable(
      time('This is the time when the address was retired. It is null if the address is not retired.'),
    ),
    allocations: array(
      Allocation,
      'This list holds the last 20 orders that got the address before depositd recorded the deposit, newest first.',
    ),
  },
  'This is the address that received the deposit. It is null if the exception has no deposit.',
)

export const Exception = extend(
  BareException,
  {
    evidence: object(
      {
        payment_order: nullable(
          describe(
            BareOrder,
            'This is the order that the money was probably meant for. It is null if there is no such order.',
          ),
        ),
        address: nullable(addressEvidence),
        other_deposits: array(
          Deposit,
          'This list holds the deposits that depositd recorded for the same transaction. The list is empty if the exception has its own deposit.',
        ),
      },
      'These are the related records that help a person to decide.',
    ),
  },
  'This is an exception with its related records.',
)
