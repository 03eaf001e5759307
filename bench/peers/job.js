// What the peers share: the job that depositd-bench gives them, the watched addresses, and a store.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import pg from 'pg'

export const job = JSON.parse(process.argv[2])
export const TRANSFER = '0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef'

/** In hex, with no prefix. */
export const watched = new Set()
const number = Buffer.alloc(8)
for (let i = 0; i < job.addresses; i++) {
  number.writeUInt32BE(i, 4)
  watched.add(createHash('sha256').update(number).digest('hex').slice(0, 40))
}

export const pool = new pg.Pool({ host: job.socket, user: 'depositd', database: 'postgres', idleTimeoutMillis: 0 })
await pool.query(`
  CREATE TABLE deposits (id text PRIMARY KEY, address text NOT NULL, amount numeric NOT NULL, block bigint NOT NULL);
  CREATE INDEX ON deposits (address);
  CREATE INDEX ON deposits (block);
  CREATE TABLE outbox (seq bigserial PRIMARY KEY, id text NOT NULL UNIQUE, body text NOT NULL, delivered_at timestamptz);
  CREATE TABLE scanned AS SELECT 0::bigint AS block`)

export const column = (rows, name) => rows.map((row) => row[name])

/** Stores the deposits, their events and the cursor in one transaction. */
export function store(deposits, events, block) {
  const text = `
    WITH found AS (INSERT INTO deposits SELECT * FROM unnest($1::text[], $2::text[], $3::numeric[], $4::bigint[]) ON CONFLICT DO NOTHING),
    told AS (INSERT INTO outbox (id, body) SELECT * FROM unnest($5::text[], string_to_array($6, E'\\n')))
    UPDATE scanned SET block = $7`
  const columns = ['id', 'address', 'amount', 'block'].map((name) => column(deposits, name))
  return pool.query({
    name: 'store',
    text,
    values: [...columns, column(events, 'id'), column(events, 'body').join('\n'), block],
  })
}

/** The benchmark times what lies between the two words. */
export async function timed(work) {
  setInterval(() => {}, 1000)
  const start = once(process, 'SIGUSR2')
  console.log('ready')
  await start
  await work()
  console.log('done')
}
