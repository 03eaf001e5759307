#!/usr/bin/env node
// A webhook receiver that books each credit once, to copy and adapt. It needs only Node.js 26.
//
//   WEBHOOK_SECRET=whsec_... node merchant.mjs serve ledger.db 9000
//   node merchant.mjs show ledger.db
import { createHmac, timingSafeEqual } from 'node:crypto'
import { createServer } from 'node:http'
import { DatabaseSync } from 'node:sqlite'
import { buffer } from 'node:stream/consumers'

const MAX_AGE_SECONDS = 300
const MAX_BODY_BYTES = 1_000_000

// Amounts are decimal text. A floating-point number would lose digits.
const SCHEMA = `CREATE TABLE IF NOT EXISTS credits (
  event_id TEXT PRIMARY KEY, account TEXT NOT NULL, asset TEXT NOT NULL, amount TEXT NOT NULL) STRICT`

/** Checks the signature of the raw body. After a secret's rotation, the header holds two signatures. */
function isAuthentic(key, headers, body) {
  const timestamp = headers['webhook-timestamp'] ?? ''
  if (!/^\d+$/.test(timestamp) || Math.abs(Date.now() / 1000 - Number(timestamp)) > MAX_AGE_SECONDS) return false
  const digest = createHmac('sha256', key)
    .update(`${headers['webhook-id']}.${timestamp}.`)
    .update(body)
    .digest('base64')
  const expected = Buffer.from(`v1,${digest}`)
  return (headers['webhook-signature'] ?? '')
    .split(' ')
    .map((signature) => Buffer.from(signature))
    .some((signature) => signature.length === expected.length && timingSafeEqual(signature, expected))
}

/** One row is both the credit and the record of its event id, so a repeated event adds nothing. */
function book(db, { id, data }) {
  if (!data.credit) return
  // An order may have no user. The order is then its own account.
  const account = data.credit.user_id ?? data.payment_order_id
  const insert = db.prepare('INSERT INTO credits VALUES (?, ?, ?, ?) ON CONFLICT (event_id) DO NOTHING')
  insert.run(id, account, data.credit.asset, data.credit.amount)
}

/** Gives the HTTP status of the reply. */
async function receive(db, key, request) {
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) return 413
  const body = await buffer(request)
  if (!isAuthentic(key, request.headers, body)) return 401
  book(db, JSON.parse(body))
  return 204
}

function serve(db, port) {
  const key = Buffer.from((process.env.WEBHOOK_SECRET ?? '').replace(/^whsec_/, ''), 'base64')
  if (key.length === 0) throw new Error("Set WEBHOOK_SECRET to the endpoint's secret.")
  const server = createServer(async (request, response) => {
    try {
      response.statusCode = await receive(db, key, request)
    } catch (error) {
      // Without a 2xx reply, depositd sends the event again.
      console.error(error)
      response.statusCode = 500
    }
    response.end()
  })
  server.listen(port, '127.0.0.1', () => console.log(`listening on http://127.0.0.1:${server.address().port}`))
}

function show(db) {
  for (const credit of db.prepare('SELECT * FROM credits ORDER BY event_id').iterate()) {
    console.log(`${credit.event_id} credited ${credit.amount} ${credit.asset} to ${credit.account}`)
  }
}

const [command, path, port = '9000'] = process.argv.slice(2)
if (!['serve', 'show'].includes(command) || !path) {
  console.error('Usage: merchant.mjs serve DATABASE [PORT] | show DATABASE')
  process.exit(2)
}
const db = new DatabaseSync(path, { timeout: 10_000 })
db.exec(SCHEMA)
if (command === 'serve') serve(db, Number(port))
else show(db)
