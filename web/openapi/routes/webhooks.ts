import { change, filters, get, list, type Routes, statusFilter, success } from '../route.ts'
import { Delivery, DeliveryDetail, DeliveryStatus, Endpoint, Event } from '../schemas/index.ts'
import { array, count, extend, flag, id, nullable, object, someOf, text } from '../values.ts'

const { url, description, enabled_events, redact_metadata, reply_mode, reference_path, retry_after } =
  Endpoint.properties

const endpointSettings = someOf({
  url,
  description,
  enabled_events: nullable(enabled_events),
  redact_metadata,
  disabled: flag(
    'If this is true, depositd sends nothing to the endpoint, and keeps the events until you enable the endpoint again.',
  ),
  reply_mode,
  reference_path,
  retry_after,
})

const endpointWithSecret = extend(Endpoint, {
  secret: text(
    'This is the secret that signs the webhooks. Store the secret now, because depositd never shows it again.',
  ),
})

const replayedDelivery = object({ delivery_id: text('This is the id of the delivery that depositd will send.') })
const replayedCount = count('This is the number of deliveries that depositd will send.')

const deadLetterSelection = someOf({
  endpoint_id: id('we', "Replay only this endpoint's dead letters. The default is all endpoints."),
  limit: count(
    'This is the largest number of dead letters to replay. The default is 1,000, and the maximum is 10,000.',
  ),
})

const replayedDeadLetters = object({
  replayed: replayedCount,
  items: array(
    extend(replayedDelivery, {
      original_id: text('This is the id of the dead letter. A replay keeps the id, so this id equals `delivery_id`.'),
    }),
    'This list holds the deliveries that depositd will send again.',
  ),
  has_more: flag('This is true if more dead letters remain, so repeat the request.'),
})

export const webhooks: Routes = {
  'GET /v1/events': list('listEvents', 'List events, oldest first', Event, {
    type: text('Return only the events of this type. The name `credits` stands for all types that carry a credit.'),
    deposit_id: filters.deposit_id,
  }),
  'POST /v1/webhook-endpoints': change(
    'createEndpoint',
    'Add an endpoint',
    extend(endpointSettings, { url }),
    endpointWithSecret,
    201,
  ),
  'GET /v1/webhook-endpoints': list('listEndpoints', 'List endpoints', Endpoint),
  'GET /v1/webhook-endpoints/{id}': get('getEndpoint', 'Get an endpoint', Endpoint),
  'PATCH /v1/webhook-endpoints/{id}': change('updateEndpoint', 'Change an endpoint', endpointSettings, Endpoint),
  'DELETE /v1/webhook-endpoints/{id}': change('deleteEndpoint', 'Delete an endpoint', undefined, success),
  'POST /v1/webhook-endpoints/{id}/rotate-secret': change(
    'rotateSecret',
    'Create a new secret; the old secret also signs for 24 more hours',
    undefined,
    endpointWithSecret,
  ),
  'POST /v1/webhook-endpoints/{id}/replay': change(
    'replayEvent',
    'Send any event to an endpoint',
    object({ event_id: id('evt', 'This is the id of the event to send. The event may be older than the endpoint.') }),
    replayedDelivery,
  ),
  'POST /v1/webhook-endpoints/{id}/replay-unreceived': change(
    'replayUnreceived',
    'Send an endpoint the credits that no endpoint has received',
    undefined,
    object({ replayed: replayedCount }),
  ),
  'GET /v1/webhook-deliveries': list('listDeliveries', 'List deliveries', Delivery, {
    status: statusFilter(DeliveryStatus),
    endpoint_id: id('we', 'Return only the deliveries to the endpoint with this id.'),
    event_id: id(
      'evt',
      'Return only the deliveries of the event with this id. You cannot combine this filter with `deposit_id`.',
    ),
    payment_order_id: filters.payment_order_id,
    deposit_id: filters.deposit_id,
  }),
  'POST /v1/webhook-deliveries/replay-dead-letters': change(
    'replayDeadLetters',
    'Send dead letters again',
    deadLetterSelection,
    replayedDeadLetters,
  ),
  'GET /v1/webhook-deliveries/{id}': get('getDelivery', 'Get a delivery with each of its attempts', DeliveryDetail),
  'POST /v1/webhook-deliveries/{id}/replay': change(
    'replayDelivery',
    'Send a delivery again',
    undefined,
    replayedDelivery,
  ),
}
