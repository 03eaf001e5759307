import { anyText, array, count, flag, id, nullable, object, oneOf, text, time } from '../values.ts'

export const Endpoint = object(
  {
    id: id('we', 'This is the id of the endpoint.'),
    url: text(
      'This is the URL that depositd posts events to. The URL must use HTTPS and a public address, unless `webhooks.allow_networks` allows the address.',
    ),
    description: nullable(
      text('This is your own description of the endpoint. Null means that there is no description.'),
    ),
    enabled_events: array(
      anyText,
      'This list holds the types of event that the endpoint gets. An empty list means all types. The name `credits` stands for all types that carry a credit.',
    ),
    redact_metadata: flag(
      'If this is true, the endpoint gets null in place of the `metadata` of an order or a payout.',
    ),
    reply_mode: oneOf('This value says how depositd decides whether the endpoint accepted an event.', {
      status: 'Any 2xx status accepts the event. This is the default.',
      body: 'The reply must have a 2xx status and a JSON body whose `code` is 0.',
    }),
    reference_path: nullable(
      text(
        "This is the place of your ledger's reference in the reply, if `reply_mode` is `body`. Null means `data.pay_order_no`.",
      ),
    ),
    retry_after: nullable(
      array(
        anyText,
        'This list holds the waits between attempts, such as `["30s", "1m", "5m"]`. Null means that `webhooks.retry_after` applies.',
      ),
    ),
    disabled_at: nullable(
      time('This is the time when the endpoint was disabled. It is null while the endpoint is enabled.'),
    ),
    created_at: time('This is the time when the endpoint was created.'),
  },
  'An endpoint is a URL of yours that receives events as webhooks.',
)

export const DeadLetter = object(
  {
    delivery_id: text('This is the id of the delivery.'),
    webhook_endpoint_id: id('we', 'This is the id of the endpoint that the delivery goes to.'),
    event_id: id('evt', 'This is the id of the event that the delivery carries.'),
    event_type: text('This is the type of the event that the delivery carries.'),
    attempts: count('This is the number of times that depositd has tried to send the event.'),
    response_status: nullable(
      count('This is the HTTP status that the endpoint answered with. It is null if no reply came.'),
    ),
    error_message: nullable(text('This is the reason why the attempt failed. It is null if there was no error.')),
  },
  'A dead letter is a delivery that depositd has given up on. The status and the error are those of the last attempt.',
)
