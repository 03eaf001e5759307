// Checked against the types that are generated from /openapi.json.
import createClient from 'openapi-fetch'
import type { paths } from '../../build/client/api.js'

export async function addressAndTotal(baseUrl: string, key: string) {
  const client = createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${key}` } })
  const address = await client.POST('/v1/addresses', { body: { chain: 'tron', user_id: 'typed' } })
  const deposits = await client.GET('/v1/deposits', { params: { query: { status: 'finalized' } } })
  // @ts-expect-error: the document knows no such status.
  await client.GET('/v1/deposits', { params: { query: { status: 'lost' } } })
  return `${address.data?.address} ${deposits.data?.items.map((deposit) => deposit.amount).join()}`
}
