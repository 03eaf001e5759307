import { anyText, array, count, flag, id, nullable, object, oneOf, text, time } from '../values.ts'

export const Scope = oneOf('This value says what an API key is allowed to do.', {
  read_only: 'The key can send every GET request.',
  merchant: 'The key can also get addresses, and create and cancel orders and checkout sessions.',
  payouts:
    'The key can create, read and cancel payouts, refund orders, and read the hot wallets. The key can do nothing else.',
  admin: 'The key can do everything except manage keys.',
  owner: 'The key can also manage keys. Only the first key has this scope.',
})

export const ApiKey = object(
  {
    id: id('key', 'This is the id of the API key.'),
    name: text('This is the name of the key, which the audit log shows. A name can never be used again.'),
    scope: Scope,
    signing: flag('This is true if the key signs requests and is never sent. It is false for a bearer key.'),
    networks: array(
      anyText,
      'This list holds the IP networks that may use the key, such as `10.0.0.0/8`. An empty list allows all networks.',
    ),
    rate_limit: nullable(
      count(
        'This is the number of requests that the key may send each second. If it is null, `server.rate_limit` applies.',
      ),
    ),
    created_at: time('This is the time when the key was created.'),
    revoked_at: nullable(time('This is the time when the key was revoked. It is null while the key is valid.')),
  },
  'An API key lets a person or a service use the API.',
)

export const Session = object(
  {
    name: text('This is the name of the API key that signed in.'),
    scope: Scope,
    csrf_token: text('Send this token in the `X-CSRF-Token` header of each request that changes something.'),
    expires_at: time('This is the time when the session ends, which is 12 hours after the sign-in.'),
    sandbox: flag('This is true if the server runs as `depositd sandbox`.'),
  },
  'A session lets a browser use the API with a cookie.',
)

export const LogEntry = object(
  {
    id: id('log', 'This is the id of the entry.'),
    at: time('This is the time when the change was made.'),
    by: text('This is the name of the API key that made the change.'),
    request: text('This is the method and the path of the request.'),
    detail: nullable(
      text("This text says more about the change, such as the operator's note. It is null if there is nothing to add."),
    ),
  },
  'An entry of the audit log records who made a change.',
)
