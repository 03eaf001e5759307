// Puts the routes, events and schemas together as OpenAPI 3.1.
import type { TSchema } from 'typebox'
import { events } from './events.ts'
import * as money from './money.ts'
import { type Route, routes } from './routes.ts'
import * as running from './running.ts'
import { extend, oneOf, text } from './values.ts'

const schemas = { ...money, ...running }
const names = new Map(Object.entries(schemas).map(([name, schema]) => [JSON.stringify(schema), name]))

/** A copy in which each named schema beneath the top is a reference. */
function withReferences(value: unknown): unknown {
  return JSON.parse(
    JSON.stringify(value, (key, part: unknown) => {
      const name = key && names.get(JSON.stringify(part))
      return name ? { $ref: `#/components/schemas/${name}` } : part
    }),
  )
}

function content(schema: TSchema | string, other?: string) {
  const main = typeof schema === 'string' ? { [schema]: { schema: text() } } : { 'application/json': { schema } }
  return { ...main, ...(other && { [other]: { schema: text() } }) }
}

function operation(tag: string, method: string, path: string, route: Route) {
  const parameters = [
    ...[...path.matchAll(/{(\w+)}/g)].map(([, name]) => ({ name, in: 'path', required: true, schema: text() })),
    ...Object.entries(route.query ?? {}).map(([name, schema]) => ({ name, in: 'query', schema })),
    ...(method === 'POST' ? [{ name: 'Idempotency-Key', in: 'header', schema: text() }] : []),
  ]
  const replies = Object.entries(route.replies).map(([status, reply]) => [
    status,
    { description: 'Done', content: content(reply, route.alsoGives) },
  ])
  return {
    operationId: route.name,
    summary: route.summary,
    tags: [tag],
    parameters,
    requestBody: route.body && { required: true, content: content(route.body, route.alsoTakes) },
    responses: {
      ...(Object.fromEntries(replies) as object),
      default: { description: 'An error', content: { 'application/problem+json': { schema: running.Problem } } },
    },
    security: route.isOpen && [],
  }
}

function paths() {
  const all: Record<string, object> = {}
  for (const [tag, group] of Object.entries(routes)) {
    for (const [line, route] of Object.entries(group)) {
      const [method = '', path = ''] = line.split(' ')
      all[path] = { ...all[path], [method.toLowerCase()]: operation(tag, method, path, route) }
    }
  }
  return all
}

function webhook(type: string, summary: string, data: TSchema) {
  const headers = ['webhook-id', 'webhook-timestamp', 'webhook-signature']
  return {
    post: {
      summary,
      parameters: headers.map((name) => ({ name, in: 'header', required: true, schema: text() })),
      requestBody: { required: true, content: content(extend(running.Event, { type: oneOf(type), data })) },
      responses: { '2XX': { description: 'Received. Any other reply is tried again.' } },
      security: [],
    },
  }
}

export const openApi = {
  openapi: '3.1.0',
  info: {
    title: 'depositd',
    version: '1',
    description: 'Amounts are decimal strings. Later releases may add fields and enum values to replies.',
  },
  security: [{ key: [] }, { signature: [] }, { session: [] }],
  paths: withReferences(paths()),
  webhooks: withReferences(
    Object.fromEntries(Object.entries(events).map(([type, entry]) => [type, webhook(type, ...entry)])),
  ),
  components: {
    schemas: Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, withReferences(schema)])),
    securitySchemes: {
      key: { type: 'http', scheme: 'bearer' },
      signature: {
        type: 'apiKey',
        in: 'header',
        name: 'x-signature',
        description: 'With `server-name` and `x-timestamp`.',
      },
      session: {
        type: 'apiKey',
        in: 'cookie',
        name: 'depositd_session',
        description: 'A change also needs `X-CSRF-Token`.',
      },
    },
  },
}
