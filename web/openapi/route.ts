// The functions that the routes are written with.
import type { TProperties, TSchema } from 'typebox'
import { count, describe, flag, id, listOf, object, text } from './values.ts'

export interface Route {
  name: string
  summary: string
  query?: TProperties
  body?: TSchema
  /** The reply for each status. A reply that is not JSON has its media type in place of a schema. */
  replies: Record<number, TSchema | string>
  /** A media type that the route accepts besides JSON. */
  alsoTakes?: string
  /** A media type that the route can answer with besides JSON. */
  alsoGives?: string
  needsNoKey?: boolean
}

/** Each key is a method and a path, such as `GET /v1/deposits`. */
export type Routes = Record<string, Route>

export const paging = {
  limit: count('This is the largest number of items to return. The default is 50, and the maximum is 1,000.'),
  after: text('This is the id of the last item that you already have. The reply starts after that item.'),
  offset: count('This is the number of items to skip. The default is 0.'),
}

export const filters = {
  chain: text('Return only the items on the chain with this name.'),
  address: text('Return only the items for this address.'),
  user_id: text('Return only the items of the user with this id.'),
  tx_hash: text('Return only the items for the transaction with this hash.'),
  payment_order_id: id('po', 'Return only the items for the order with this id.'),
  deposit_id: id('dep', 'Return only the items for the deposit with this id.'),
}

export const statusFilter = (statuses: TSchema): TSchema =>
  describe(statuses, 'Return only the items that have this status.')

export const success = object({ success: flag('This is true if the request took effect.') })

export const get = (name: string, summary: string, reply: TSchema | string, query?: TProperties): Route => ({
  name,
  summary,
  query,
  replies: { 200: reply },
})

export const list = (name: string, summary: string, item: TSchema, query: TProperties = {}): Route =>
  get(name, summary, listOf(item), { ...query, ...paging })

export const change = (
  name: string,
  summary: string,
  body: TSchema | undefined,
  reply: TSchema,
  status = 200,
): Route => ({
  name,
  summary,
  body,
  replies: { [status]: reply },
})
