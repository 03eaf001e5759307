import { count, object, text } from '../values.ts'

const payoutCodes = [
  '- `payouts_not_configured`: The chain is not set up for payouts, or has no hot wallet yet.',
  '- `payout_conflict`: The `merchant_payout_id` belongs to a different payout, or the outflow does not match that payout.',
  "- `action_not_possible`: The payout's status or hold does not allow the action.",
  '- `second_key_required`: The key that asked for a payout cannot approve that payout.',
  '- `recovery_in_progress`: No payout can be canceled, and no refund can be made, until the recovery after a restore has ended.',
  '- `order_not_paid`: Only a finalized order can be refunded.',
  "- `refund_too_large`: The amount is above the part of the order's payment that is not refunded yet.",
  '- `already_settled`: The deposit already has a refund.',
].join('\n')

export const Problem = object(
  {
    type: text('This is a URI for the kind of error, such as `urn:depositd:not_found`.'),
    title: text('This is the `code`, written with spaces.'),
    status: count('This is the HTTP status of the reply.'),
    code: text(
      `This is a name for the kind of error, such as \`not_found\`. The name does not change, so your program can test it. Requests about payouts and refunds can also get these codes:\n\n${payoutCodes}`,
    ),
    detail: text('This is an explanation for people. The wording can change in a later release.'),
    message: text('This is the same text as `detail`. The SDKs of StableOps read this field.'),
  },
  'A problem document describes an error, as in RFC 9457.',
)
