import { chain, note, txHash } from '../fields.ts'
import { change, filters, get, list, type Routes, statusFilter } from '../route.ts'
import { Exception, ExceptionKind, ExceptionStatus, Resolution } from '../schemas/index.ts'
import { describe, identifier, object, someOf, text } from '../values.ts'

const resolution = object({
  action: Resolution,
  note,
  ...someOf({
    user_id: identifier(
      'This is your id for the user to credit. The action `credit` needs a user, unless the deposit has a user or the exception has an order. The action `accept` refuses this field.',
    ),
    to_address: text(
      'This is the address that gets the refund. Only the action `refund` takes this field, and that action needs the field. Ask the customer for the address, because the sender of the deposit may be an exchange.',
    ),
    tx_hash: text("This is the hash of your refund's transaction. The action `refunded` needs this field."),
    reference: text(
      'This is your own reference for the settlement. The action `settled_externally` needs this field. After a restore, `credit` and `accept` need this field if depositd answers `ledger_check_required`.',
    ),
  }).properties,
})

export const exceptions: Routes = {
  'GET /v1/exceptions': list('listExceptions', 'List exceptions', Exception, {
    status: statusFilter(ExceptionStatus),
    kind: describe(ExceptionKind, 'Return only the exceptions of this kind.'),
    chain: filters.chain,
    payment_order_id: filters.payment_order_id,
    deposit_id: filters.deposit_id,
  }),
  'POST /v1/exceptions': change(
    'reportTransaction',
    "Open an exception for a customer's complaint",
    object({ chain, tx_hash: txHash, note }),
    Exception,
    201,
  ),
  'GET /v1/exceptions/{id}': get('getException', 'Get an exception', Exception),
  'POST /v1/exceptions/{id}/resolve': {
    name: 'resolveException',
    summary: 'Resolve an exception; the status is 202 if a second key must agree',
    body: resolution,
    replies: { 200: Exception, 202: Exception },
  },
}
