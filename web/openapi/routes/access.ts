import { change, get, list, type Routes, success } from '../route.ts'
import { ApiKey, LogEntry, Scope, Session } from '../schemas/index.ts'
import { count, describe, extend, object, someOf, text } from '../values.ts'

const { name, signing, networks } = ApiKey.properties

const keyRequest = object({
  name,
  ...someOf({
    scope: describe(
      Scope,
      'This value says what the key is allowed to do. The default is `merchant`, and you cannot choose `owner`.',
    ),
    signing,
    networks,
    rate_limit: count(
      'This is the number of requests that the key may send each second. The default is `server.rate_limit`.',
    ),
  }).properties,
})

const keyWithSecret = extend(ApiKey, {
  key: text('This is the secret key. Store the key now, because depositd never shows it again.'),
})

export const access: Routes = {
  'POST /v1/api-keys': change('createKey', 'Create an API key', keyRequest, keyWithSecret, 201),
  'GET /v1/api-keys': list('listKeys', 'List API keys', ApiKey),
  'DELETE /v1/api-keys/{id}': change('revokeKey', 'Revoke an API key', undefined, ApiKey),
  'GET /v1/audit-log': list('listAuditLog', 'List who has changed what', LogEntry, {
    by: text('Return only the changes that the API key with this name made.'),
  }),
  'POST /v1/session': change('signIn', 'Exchange a bearer key for a session cookie', undefined, Session, 201),
  'GET /v1/session': get('getSession', "Get the cookie's session", Session),
  'DELETE /v1/session': change('signOut', "End the cookie's session", undefined, success),
}
