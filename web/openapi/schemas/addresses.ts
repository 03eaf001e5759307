import { asset, chain, family } from '../fields.ts'
import { array, count, decimal, describe, extend, flag, id, nullable, object, oneOf, text, time } from '../values.ts'

const modes = {
  permanent: 'The address belongs to one user. If a deposit matches no order, depositd credits that user.',
  single: 'The address serves one order at a time.',
  shared: 'The address serves many orders at once, and each order has a different amount.',
}

export const AddressMode = oneOf('This value says how depositd uses an address.', modes)

export const RecipientMode = oneOf(
  "This value says how depositd uses the address that received an exception's deposit.",
  {
    ...modes,
    hot_wallet: 'The address is the hot wallet, which pays the payouts. You cannot choose this mode for an address.',
  },
)

export const AddressStatus = oneOf('This value says whether an address is in use.', {
  available: 'The pool address is free for a new order.',
  allocated: 'An open order holds the pool address.',
  resting: "The pool address's order has ended. The address waits for `orders.rest` before it is used again.",
  active: 'The permanent address is in use.',
  retired: 'depositd no longer gives the address out. Money that pays no open order there opens an exception.',
})

export const Funds = object(
  {
    chain,
    asset,
    amount: decimal('This is the amount that is final and has not been swept yet.'),
  },
  'Funds are an amount of one asset on one chain.',
)

export const Allocation = object(
  {
    payment_order_id: id('po', 'This is the id of the order that held the address.'),
    amount: decimal('This is the amount that the order asked the payer to send.'),
    from: time('This is the time when the order got the address.'),
    until: nullable(time('This is the time when the order ended. It is null while the order is open.')),
    free_at: nullable(
      time(
        'This is the time when the waiting period after the order ends, so that the address and the amount can be used again. It is null while the order is open.',
      ),
    ),
  },
  'An allocation is the period in which an order held an address.',
)

export const Address = object(
  {
    id: id('addr', 'This is the id of the address record.'),
    chain: nullable(
      text(
        'This is the name of the chain. A derived address serves its whole family, so its chain is null unless your request names a chain.',
      ),
    ),
    family,
    address: text('This is the address, as wallets on the chain write it.'),
    mode: AddressMode,
    status: AddressStatus,
    user_id: nullable(
      text('This is your id for the user who owns the address. It is null if no user owns the address.'),
    ),
    label: nullable(text('This is your own label for the address. It is null if you have set no label.')),
    derivation_index: nullable(
      count(
        "This is the index `i` of the path `/0/i` under your xpub, or of `m/44'/501'/i'/0'` on Solana. It is null for an imported address that depositd has not found in your wallet.",
      ),
    ),
    counts_from_block: nullable(
      count(
        'This is the first block in which transfers to an imported address count as deposits. It is null for a derived address.',
      ),
    ),
    created_at: time('This is the time when the address was derived or imported.'),
  },
  'An address is a place on a chain that depositd watches for deposits.',
)

export const ListedAddress = extend(
  Address,
  { balances: array(Funds, 'This list holds the funds at the address that have not been swept yet.') },
  'This is an address with its balances.',
)

export const AddressDetail = extend(
  ListedAddress,
  { allocations: array(Allocation, 'This list holds the last 20 orders that have held the address, newest first.') },
  'This is an address with its balances and its orders.',
)

export const Pool = object(
  {
    chain,
    mode: describe(AddressMode, 'This is the mode of the addresses in the pool, which is `single` or `shared`.'),
    total: count('This is the number of all addresses in the pool, including the retired addresses.'),
    available: count('This is the number of addresses that are free for a new order.'),
    allocated: count('This is the number of addresses that an open order holds.'),
    resting: count('This is the number of addresses that are waiting after the end of an order.'),
    retired: count('This is the number of addresses that are no longer given out.'),
    low: flag(
      'This is true if a `single` pool has addresses, but no more than `orders.pool_low` of them are available.',
    ),
  },
  'A pool holds the addresses that you have imported for orders on one chain.',
)

export const LowPool = object(
  {
    chain,
    available: Pool.properties.available,
    threshold: count('This is the value of `orders.pool_low` in your config. The pool is low at this number or below.'),
  },
  'This warning says that a `single` pool is running out of addresses.',
)
