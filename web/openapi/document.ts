// Puts the routes, events and schemas together as OpenAPI 3.1.
import { events } from './events.ts'
import { routeOperation, webhookOperation } from './operations.ts'
import { referencesTo } from './references.ts'
import { groups } from './routes/index.ts'
import * as records from './schemas/index.ts'

const schemas = { ...records, ...Object.fromEntries(events.map(({ name, schema }) => [name, schema])) }
const withReferences = referencesTo(schemas)

function paths(): object {
  const all: Record<string, object> = {}
  for (const [tag, [, routes]] of Object.entries(groups)) {
    for (const [line, route] of Object.entries(routes)) {
      const [method, path] = line.split(' ')
      all[path] = { ...all[path], [method.toLowerCase()]: routeOperation(tag, method, path, route) }
    }
  }
  return all
}

const webhooks = events.map(
  ({ type, description, schema }) => [type, { post: webhookOperation(description, schema) }] as const,
)

const introduction = [
  'depositd watches your addresses on several chains, and tells you when a deposit is safe to credit.',
  'Requests and replies are JSON. Amounts are decimal strings such as `"250.5"`, and times follow RFC 3339. Most lists show the newest item first.',
  'depositd refuses a request that has an unknown field or parameter. Later releases may add fields, enum values and types of event, so your program should ignore those that it does not know.',
]

const securitySchemes = {
  key: { type: 'http', scheme: 'bearer', description: 'Send your API key in the header `Authorization: Bearer KEY`.' },
  signature: {
    type: 'apiKey',
    in: 'header',
    name: 'x-signature',
    description:
      "With a signing key, send the key's name in `server-name`, the Unix time in `x-timestamp`, and an HMAC-SHA256 in hex in `x-signature`. Sign the timestamp, the method, the path with its query, and the body, with a line feed between them.",
  },
  session: {
    type: 'apiKey',
    in: 'cookie',
    name: 'depositd_session',
    description:
      'A browser can use the cookie from `POST /v1/session`. A request that changes something also needs the header `X-CSRF-Token`.',
  },
}

export const openApi = {
  openapi: '3.1.0',
  info: { title: 'depositd', version: '1', description: introduction.join('\n\n') },
  servers: [
    { url: '/', description: 'This is the gateway that served this document.' },
    { url: 'http://127.0.0.1:8420', description: 'This is a gateway on your own machine, at the default address.' },
  ],
  tags: Object.entries(groups).map(([name, [description]]) => ({ name, description })),
  security: Object.keys(securitySchemes).map((name) => ({ [name]: [] })),
  paths: withReferences(paths()),
  webhooks: withReferences(Object.fromEntries(webhooks)),
  components: {
    schemas: Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, withReferences(schema)])),
    securitySchemes,
  },
}
