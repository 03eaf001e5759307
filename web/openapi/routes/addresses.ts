import { chain } from '../fields.ts'
import { change, filters, get, list, type Routes, statusFilter, success } from '../route.ts'
import { Address, AddressDetail, AddressMode, AddressStatus, ListedAddress, Pool } from '../schemas/index.ts'
import {
  array,
  count,
  describe,
  extend,
  flag,
  identifier,
  nullable,
  object,
  oneOf,
  optional,
  someOf,
  text,
} from '../values.ts'

const importRow = object({
  address: text('This is the address to import.'),
  ...someOf({
    chain: text(
      'This is the name of the chain. You can leave the chain out if the query names a chain, or if only one configured chain accepts the address.',
    ),
    user_id: identifier(
      'This is your id for the user who owns the address. A permanent address needs a user, and other addresses must have no user.',
    ),
    label: text('This is your own label for the address.'),
    mode: describe(
      AddressMode,
      'This is the mode of this address. You can leave the mode out if the request names a mode for all rows.',
    ),
    row: count(
      'This is the row number to show in an error about this row. The default is the position in `addresses`, starting at 1.',
    ),
  }).properties,
})

const importColumn = object({
  heading: nullable(text("This is the column's heading in the file. It is null if the file has no header.")),
  read_as: nullable(
    oneOf('This is the field that depositd reads from the column. It is null if depositd does not read the column.', {
      address: 'The column holds the addresses.',
      chain: 'The column holds the names of the chains.',
      user_id: 'The column holds your ids for the users.',
      label: 'The column holds the labels.',
      mode: 'The column holds the modes.',
    }),
  ),
})

const importResult = object({
  imported: count('This is the number of addresses that were added, or that a dry run would add.'),
  unchanged: count('This is the number of addresses that depositd already had.'),
  columns: optional(
    array(importColumn, 'This list shows how depositd reads each column of a CSV file. Only a dry run has this field.'),
  ),
})

const defaultMode = describe(AddressMode, 'This is the mode for the rows that name no mode.')

const addressChange = someOf({
  label: nullable(text('This is the new label. Null removes the label.')),
  mode: describe(AddressMode, 'This is the new mode of the address.'),
  status: describe(
    AddressStatus,
    'Send `retired` to retire the address, or `active` or `available` to use the address again.',
  ),
  user_id: text(
    'This is the correct user of a permanent address, or of an address that a restore has skipped. Credits that were already sent do not change.',
  ),
  note: text(
    'This is the reason for changing the user, which goes into the audit log. You must send a note with `user_id`.',
  ),
})

export const addresses: Routes = {
  'POST /v1/addresses': change(
    'getOrCreateAddress',
    "Get a user's permanent address",
    object({
      chain,
      user_id: identifier(
        'This is your id for the user. If the user has no active address yet, depositd derives an address.',
      ),
    }),
    Address,
  ),
  'POST /v1/addresses/import': {
    ...change(
      'importAddresses',
      'Import a list of addresses, all or nothing',
      object({
        mode: optional(defaultMode),
        addresses: array(importRow, 'This list holds the addresses to import, up to 100,000.'),
      }),
      importResult,
    ),
    query: {
      mode: defaultMode,
      chain: text('This is the name of the chain for the rows that name no chain.'),
      dry_run: flag('If this is true, depositd checks the list and imports nothing.'),
    },
    alsoTakes: 'text/csv',
  },
  'GET /v1/addresses': list('listAddresses', 'List addresses', ListedAddress, {
    chain: filters.chain,
    user_id: filters.user_id,
    address: filters.address,
    mode: describe(AddressMode, 'Return only the addresses that have this mode.'),
    status: statusFilter(AddressStatus),
  }),
  'GET /v1/addresses/pools': get(
    'listPools',
    'Count the addresses in each pool',
    object({ pools: array(Pool, 'This list holds the `single` pool and the `shared` pool of each chain.') }),
  ),
  'GET /v1/addresses/{id}': get('getAddress', 'Get an address', AddressDetail),
  'PATCH /v1/addresses/{id}': change(
    'updateAddress',
    'Label or retire an address, or correct its user',
    addressChange,
    Address,
  ),
  'DELETE /v1/addresses/{id}': change(
    'deleteAddress',
    'Delete an unused pool address, or retire any other address',
    undefined,
    extend(success, { retired: flag('This is true if depositd retired the address and did not delete it.') }),
  ),
}
