// The compiler checks this file against the types that are generated from /openapi.json.
import createClient from 'openapi-fetch'
import type { components, paths } from '../../build/client/api.js'

type Event = components['schemas']['Event']

const connect = (baseUrl: string, key: string) =>
  createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${key}` } })

export async function addressAndTotal(baseUrl: string, key: string): Promise<string> {
  const client = connect(baseUrl, key)
  const address = await client.POST('/v1/addresses', { body: { chain: 'tron', user_id: 'typed' } })
  const deposits = await client.GET('/v1/deposits', { params: { query: { chain: 'polygon', status: 'finalized' } } })
  // @ts-expect-error: the document knows no such status.
  await client.GET('/v1/deposits', { params: { query: { status: 'lost' } } })
  return `${address.data?.address} ${deposits.data?.items.map((deposit) => deposit.amount).join()}`
}

/** Each case reads the fields of its own type of event, with no cast. */
function describeCredit(event: Event): string | undefined {
  switch (event.type) {
    case 'deposit.finalized':
      return `${event.data.credit.amount} ${event.data.asset} for a user`
    case 'payment.finalized':
      return `${event.data.credit.amount} for order ${event.data.merchant_order_id}`
    case 'exception.credited':
      return `${event.data.credit.amount} although ${event.data.kind}`
    case 'deposit.detected':
      // @ts-expect-error: a deposit has no credit before it is final.
      return event.data.credit
    // @ts-expect-error: the document knows no such type.
    case 'deposit.lost':
      return undefined
  }
}

export async function describeCredits(baseUrl: string, key: string): Promise<string[]> {
  const events = await connect(baseUrl, key).GET('/v1/events', { params: { query: { limit: 1000 } } })
  return events.data?.items.flatMap((event) => describeCredit(event) ?? []) ?? []
}
