// Writes a route or a webhook as an OpenAPI operation.
import type { TSchema } from 'typebox'
import type { Route } from './route.ts'
import { Problem } from './schemas/index.ts'
import { chain, txHash } from './fields.ts'
import { anyText, describe, descriptionOf, text } from './values.ts'

const pathParameters: Record<string, TSchema> = {
  chain,
  tx_hash: txHash,
  id: text("This is the record's `id`, as depositd gave it to you in a reply or an event."),
}

const idempotencyHeader = {
  'Idempotency-Key': text(
    'This is a unique text that makes the request safe to repeat. For 24 hours, a repeat with the same text and the same API key gets the first reply.',
  ),
}

const webhookHeaders = {
  'webhook-id': text('This is the id of the event.'),
  'webhook-timestamp': text('This is the time of this attempt, in Unix seconds.'),
  'webhook-signature': text(
    'This is the signature of the request. Verify the signature on the raw body with a Standard Webhooks library.',
  ),
}

const replyDescriptions: Record<string, string> = {
  200: 'The request succeeded.',
  201: 'The record was created.',
  202: 'depositd accepted the request, and the work is not finished yet.',
}

function parametersIn(place: 'path' | 'query' | 'header', schemas: Record<string, TSchema>, required: boolean) {
  return Object.entries(schemas).map(([name, schema]) => ({
    name,
    in: place,
    required,
    description: descriptionOf(schema),
    schema: describe(schema, undefined),
  }))
}

function content(schema: TSchema | string, otherType?: string) {
  const main = typeof schema === 'string' ? { [schema]: { schema: anyText } } : { 'application/json': { schema } }
  return { ...main, ...(otherType && { [otherType]: { schema: anyText } }) }
}

export function routeOperation(tag: string, method: string, path: string, route: Route): object {
  const inPath = [...path.matchAll(/{(\w+)}/g)].map(([, name]) => [name, pathParameters[name]] as const)
  const replies = Object.entries(route.replies).map(
    ([status, reply]) =>
      [status, { description: replyDescriptions[status], content: content(reply, route.alsoGives) }] as const,
  )
  return {
    operationId: route.name,
    summary: route.summary,
    tags: [tag],
    parameters: [
      ...parametersIn('path', Object.fromEntries(inPath), true),
      ...parametersIn('query', route.query ?? {}, false),
      ...parametersIn('header', method === 'POST' ? idempotencyHeader : {}, false),
    ],
    requestBody: route.body && { required: true, content: content(route.body, route.alsoTakes) },
    responses: {
      ...Object.fromEntries(replies),
      default: { description: 'The request failed.', content: { 'application/problem+json': { schema: Problem } } },
    },
    security: route.needsNoKey && [],
  }
}

export function webhookOperation(summary: string, event: TSchema): object {
  return {
    summary,
    parameters: parametersIn('header', webhookHeaders, true),
    requestBody: { required: true, content: content(event) },
    responses: {
      '2XX': { description: 'You have received the event. After most other replies, depositd tries again.' },
    },
    security: [],
  }
}
