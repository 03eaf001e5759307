import { array, count, describe, extend, id, nullable, object, oneOf, text, time } from '../values.ts'
import { Event } from '../events.ts'
import { DeadLetter } from './endpoints.ts'

export const DeliveryStatus = oneOf('This value says how far a delivery has come.', {
  pending: 'The delivery is waiting for its first attempt, or for the first attempt after a replay.',
  succeeded: 'The endpoint accepted the event.',
  failed: 'The last attempt failed, and depositd will try again.',
  dead_letter: 'depositd has given up. You can still replay the delivery.',
})

const { delivery_id, response_status, error_message, ...deliveryFields } = DeadLetter.properties

const attemptResult = {
  response_status,
  response_duration_ms: nullable(
    count('This is the time that the attempt took, in milliseconds. It is null before the first attempt.'),
  ),
  error_message,
  response_body: nullable(
    text("These are the first 500 bytes of the endpoint's reply. It is null if depositd has kept no reply."),
  ),
}

export const Delivery = object(
  {
    id: delivery_id,
    ...deliveryFields,
    payment_order_id: nullable(
      id('po', 'This is the id of the order that the event is about. It is null if the event is about no order.'),
    ),
    status: DeliveryStatus,
    ...attemptResult,
    next_retry_at: nullable(
      time('This is the time when the next attempt is due. It is null if no attempt is planned.'),
    ),
    last_attempt_at: nullable(time('This is the time of the latest attempt. It is null before the first attempt.')),
    succeeded_at: nullable(
      time('This is the time when the endpoint accepted the event. It is null unless the status is `succeeded`.'),
    ),
    dead_lettered_at: nullable(
      time('This is the time when depositd gave up. It is null unless the status is `dead_letter`.'),
    ),
    created_at: time('This is the time when the delivery was created.'),
    payload: describe(Event, 'This is the event that the delivery carries.'),
  },
  "A delivery carries one event to one endpoint. The fields about the endpoint's reply describe the latest attempt.",
)

export const DeliveryDetail = extend(
  Delivery,
  {
    attempt_log: array(
      object({
        number: count('This is the number of the attempt, starting at 1.'),
        at: time('This is the time of the attempt.'),
        ...attemptResult,
      }),
      'This list holds the attempts to send the event, oldest first.',
    ),
  },
  'This is a delivery with each of its attempts.',
)
