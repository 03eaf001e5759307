import { chain } from '../fields.ts'
import { change, filters, get, type Routes, success } from '../route.ts'
import { Provider } from '../schemas/index.ts'
import { anyText, describe, extend, listOf, mapOf, nullable, someOf, text } from '../values.ts'

const { name, qps, priority, daily_limit, disabled } = Provider.properties
const url = text(
  "This is the URL of the provider's API. depositd never shows the URL again. A change replaces `url`, `ws_url`, `solidity_url` and `headers` together.",
)

const providerSettings = someOf({
  name: nullable(name),
  url,
  ws_url: nullable(text("This is the URL of an EVM node's WebSocket, which tells depositd about new blocks sooner.")),
  solidity_url: nullable(text('This is the URL at which a TRON node serves `/walletsolidity`. The default is `url`.')),
  headers: nullable(
    mapOf(anyText, "These are the HTTP headers to send with each call, such as the provider's API key."),
  ),
  qps: nullable(qps),
  priority: nullable(priority),
  daily_limit: describe(
    daily_limit,
    'This is the largest number of calls that depositd sends to the provider in one day of UTC. Null removes the limit that you set through the API.',
  ),
  disabled,
})

export const providers: Routes = {
  'POST /v1/providers': change(
    'addProvider',
    'Add a provider',
    extend(providerSettings, { chain, name, url }),
    Provider,
    201,
  ),
  'GET /v1/providers': get('listProviders', 'List providers', listOf(Provider), { chain: filters.chain }),
  'GET /v1/providers/{id}': get('getProvider', 'Get a provider', Provider),
  'PATCH /v1/providers/{id}': change(
    'updateProvider',
    'Change or disable a provider; null undoes a setting',
    providerSettings,
    Provider,
  ),
  'DELETE /v1/providers/{id}': change(
    'deleteProvider',
    'Delete a provider that was added through the API',
    undefined,
    success,
  ),
}
