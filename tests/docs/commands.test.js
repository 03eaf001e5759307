// Runs each `depositd` command and each `curl` request in the manual's sh blocks.
//
// A command must exit with 0, or with N if its comment says "exit code N". A request must get a 2xx
// reply, or the `status` of the problem document that the page shows. A reply must have each key that
// the page shows. To support a new example, add a row to PLACEHOLDERS, FILES or PLACES.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { test } from 'node:test'
import { ENV, startReceiver, until } from '../support/programs.js'
import {
  copyOf,
  newFolder,
  newKeyPair,
  startAnvilGateway,
  startBitcoinGateway,
  startFilledSandbox,
  sweeperOf,
} from './installations.js'
import { commandsOf, readPages } from './markdown.js'

const PHRASE = `${'abandon '.repeat(11)}about`
const TWO_MASTER_KEYS = `${ENV.DEPOSITD_MASTER_KEY},2:${Buffer.alloc(32, 2).toString('base64')}`
/** tests/clients/quick_start.test.js runs these sections from start to end. */
const SECTIONS_TESTED_ELSEWHERE = ['On a real node', '在真实节点上']

let sandbox, gateway, receiver

const fromNow = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString()
const newestId = (path) => async (place) => (await place.api.call(path)).items[0]?.id

/** What the manual writes, and a function of the place and the page's number that gives a real value. */
const PLACEHOLDERS = [
  [/^(sudo( -E| -u \w+)* |build\/)(?=depositd )/g, () => ''],
  [/https:\/\/[^\s"']*/g, () => receiver.url],
  [/http:\/\/127\.0\.0\.1:9000[^\s"']*/g, () => receiver.url],
  [/(http:\/\/)?(localhost|127\.0\.0\.1):8420/g, (place) => place.api.url],
  [/(?<=depositd sandbox)(?!.*--port)/g, () => ' --port 0'],
  [/bitcoin(?= --psbt)/g, () => 'regtest'],
  [/\/var\/lib\/depositd/g, () => 'data'],
  [/backups\/[\w-]+/g, (place) => place.backup ?? `backups/${crypto.randomUUID()}`],
  // A key's name and an order's id can be used only once, so each page gets its own.
  [/(?<=keys (create|revoke) [\w-]+)(?![\w-]|.*--signing)/g, (_, page) => `-${page}`],
  [/(?<="merchant_order_id": ?")/g, (_, page) => `${page}-`],
  [/(?<="expires_at": ?")\d[^"]*/g, () => fromNow(1)],
  [/(?<=--from )\d{4}-\d\d-\d\d/g, () => fromNow(-24).slice(0, 10)],
  // The ledger's period must include today's credits, but a report's period cannot end in the future.
  [/(?<=--ledger .*--to )\d{4}-\d\d-\d\d/g, () => fromNow(48).slice(0, 10)],
  [/(?<=--to )(?<!--ledger .*)\d{4}-\d\d-\d\d/g, () => fromNow(0).slice(0, 10)],
  [/(?<=rescan .*--from )\d+/g, () => '900001'],
  [/(?<=rescan .*--to )\d+/g, () => '900003'],
  [/(?<=--tx |\/transactions\/|"tx_hash": ?")\w*…/g, (place) => place.txHash],
  [/\b(0x|T)\w*…/g, (place) => place.address],
  [/addr_\w*…/g, newestId('/v1/addresses?user_id=2')],
  [/cw_\w*…/g, newestId('/v1/contract-watches')],
  [/dep_\w*…/g, newestId('/v1/deposits')],
  // Accepting takes all the short payments of an order, so the oldest exception has an order of its own.
  [/exc_\w*…(?=[^]*"accept")/g, async ({ api }) => (await api.call('/v1/exceptions?status=open')).items.at(-1)?.id],
  [/exc_\w*…/g, newestId('/v1/exceptions?status=open')],
  [/payout_\w*…/g, newestId('/v1/payouts')],
  [/po_\w*…(?=\/refunds)/g, newestId('/v1/payment-orders?status=finalized')],
  [/po_\w*…/g, newestId('/v1/payment-orders')],
  [/prov_\w*…/g, async ({ api }) => (await api.call('/v1/providers')).items.find((p) => p.source === 'api')?.id],
  [/rec_\w*…/g, newestId('/v1/reconciliations')],
  [/we_\w*…/g, newestId('/v1/webhook-endpoints')],
]

/** The files that commands name, with a function that gives their text. */
const FILES = {
  'users.csv': () => `Address,推荐人UID,UID\n${newKeyPair().address},7,9\n`,
  'pool.txt': () => 'TJRabPrwbZy45sbavfcjinPJC18kjpRTv8\n',
  'pool.csv': () => 'address\nTLa2f6VPqDgRE67v1736s7bJ8Ray5wYjU7\n',
  'withdrawals.csv': () => 'merchant_payout_id,to_address,amount\nw-2001,TJRabPrwbZy45sbavfcjinPJC18kjpRTv8,120.50\n',
  'ledger.csv': () => 'id,chain,asset,to_address,amount\nw-3001,tron,USDT,TJRabPrwbZy45sbavfcjinPJC18kjpRTv8,75\n',
  'keys.csv': (_, { address, key } = newKeyPair()) => `${address},${key}\n`,
  'credits.csv': async ({ api }) =>
    ['deposit_id,amount', ...(await api.events('credits')).map(({ credit: c }) => `${c.deposit_id},${c.amount}`)].join(
      '\n',
    ),
}

/** Where a command runs. The first row that matches decides. */
const PLACES = [
  [/depositd (init|sandbox|wallet (create|restore))/, (t) => ({ folder: newFolder(t), env: ENV })],
  [/depositd wallet rotate-key/, (t) => copyOf(t, gateway, { ...ENV, DEPOSITD_MASTER_KEY: TWO_MASTER_KEYS })],
  [/--psbt/, startBitcoinGateway],
  [/depositd sweeper/, (t) => sweeperOf(t, gateway)],
  [/depositd (serve|migrate|wallet)/, (t) => copyOf(t, gateway)],
  [/depositd restore/, async (t) => ({ ...copyOf(t, gateway), backup: await makeBackup(t) })],
  [/depositd (check|backup|sweep polygon)|reconcile .*--ledger|\/v1\/(sweeps|balances)|ethereum/, () => gateway],
  [/./, () => sandbox],
]

/** These commands run until they are stopped. Each must print this text, and then end cleanly. */
const SERVERS = [
  [/depositd serve/, /the API is at/],
  [/depositd sweeper/, /the sweeper is running/],
  [/depositd sandbox(?!.*--once)/, /Ctrl-C/],
]

async function makeBackup(t) {
  const folder = newFolder(t)
  const { code, output } = await runShell(`depositd backup ${folder}/backup`, gateway, folder)
  assert.equal(code, 0, output)
  return `${folder}/backup`
}

async function fillIn(text, place, pageNumber) {
  for (const [pattern, valueOf] of PLACEHOLDERS) {
    if (text.search(pattern) < 0) continue
    const value = await valueOf(place, pageNumber)
    assert.ok(value !== undefined, `there is no real value for ${pattern}`)
    text = text.replace(pattern, () => value)
  }
  const code = text.replace(/\s+# .*/g, '')
  assert.ok(!code.includes('…'), `PLACEHOLDERS has no row for the … in: ${code}`)
  assert.ok(!/:\/\/(?!127\.0\.0\.1:)/.test(code), `a URL is not on loopback in: ${code}`)
  assert.ok(!/\bcurl /.test(code) || code.includes(place.api?.url), `the request is not to the gateway: ${code}`)
  for (const [name, textOf] of Object.entries(FILES)) {
    if (code.includes(name)) writeFileSync(`${place.folder}/${name}`, await textOf(place))
  }
  return code
}

/** `notes` is a folder for the page's shell variables, and for the head and the body of curl's reply. */
async function runShell(code, place, notes) {
  const ready = SERVERS.find(([command]) => command.test(code))?.[1]
  const variables = [...code.matchAll(/(?<=^|\s)[a-z_]+(?==)/g)].join(' ')
  const script = [
    `curl() { command curl -sS -D ${notes}/head "$@" | tee ${notes}/body; }`,
    `touch ${notes}/variables; source ${notes}/variables`,
    ready ? `exec ${code.replace(/ &$/, '')}` : code,
    variables && `declare -p ${variables} >> ${notes}/variables 2>/dev/null || true`,
  ]
  const child = spawn('bash', ['--norc', '-eo', 'pipefail', '-c', script.join('\n')], {
    cwd: place.folder,
    timeout: 40_000,
    env: {
      ...place.env,
      PATH: `${dirname(resolve(process.env.DEPOSITD))}:${process.env.PATH}`,
      auth: `Authorization: Bearer ${place.api?.key}`,
    },
  })
  child.stdin.on('error', () => {}).end(PHRASE)
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
  const closed = once(child, 'close')
  if (ready) {
    await until(ready, () => ready.test(output) || child.exitCode !== null, 40)
    assert.ok(child.kill(), `the command ended by itself:\n${output}`)
  }
  const [exitCode, signal] = await closed
  return { code: exitCode ?? signal, output }
}

/** The paths of the keys that `shown` has and `real` lacks. A list with no items has none to compare. */
function missingKeys(shown, real, path = '') {
  if (shown === null || typeof shown !== 'object') return []
  if (Array.isArray(shown)) {
    if (!Array.isArray(real)) return [`${path}[]`]
    const closest = (item) =>
      real.map((other) => missingKeys(item, other, `${path}[]`)).sort((a, b) => a.length - b.length)
    return shown.flatMap((item) => closest(item)[0] ?? [])
  }
  return Object.keys(shown)
    .filter((key) => key !== '…')
    .flatMap((key) =>
      Object.hasOwn(real ?? {}, key) ? missingKeys(shown[key], real[key], `${path}.${key}`) : `${path}.${key}`,
    )
}

function documentedExitCode(command, page, output) {
  // The simulated nodes do not offer every balance, so a report can be incomplete. It must show no differences.
  const isIncomplete =
    /depositd reconcile/.test(command.text) && /: incomplete/.test(output) && !/: differences/.test(output)
  if (isIncomplete && /exit\w*\s[^.]*\b3\b/i.test(page.text)) return 3
  return Number(command.text.match(/# .*exit code (\d)/)?.[1] ?? 0)
}

async function check(t, command, page, pageNumber, notes) {
  const place = await PLACES.find(([pattern]) => pattern.test(command.text))[1](t)
  const code = await fillIn(command.text, place, pageNumber)
  rmSync(`${notes}/head`, { force: true })
  const ended = await runShell(code, place, notes)
  const demand = (holds, problem) =>
    holds || assert.fail(`${page.path}:${command.line}: ${problem}\n$ ${code}\n${ended.output.slice(0, 3000)}`)

  const exitCode = documentedExitCode(command, page, ended.output)
  demand(ended.code === exitCode, `the exit code is ${ended.code}, and not ${exitCode}`)
  const isRequest = /\bcurl /.test(code)
  const shown = command.reply && (isRequest || / --json\b/.test(code)) ? JSON.parse(command.reply) : null
  if (isRequest) {
    const status = [...readFileSync(`${notes}/head`, 'utf8').matchAll(/^HTTP\S+ (\d+)/gm)].at(-1)[1]
    const expected = Number.isInteger(shown?.status) ? String(shown.status) : '2'
    demand(status.startsWith(expected), `the status is ${status}, and not ${expected.padEnd(3, 'x')}`)
  }
  if (!shown) return
  const missing = missingKeys(shown, JSON.parse(isRequest ? readFileSync(`${notes}/body`, 'utf8') : ended.output))
  demand(missing.length === 0, `the real reply lacks ${missing.join(', ')}`)
}

/** Lower-case variables are set too, since requests use them. The test itself sets `auth`. */
const isRun = ({ text, heading }) =>
  !SECTIONS_TESTED_ELSEWHERE.includes(heading) &&
  /^(?!auth=)[a-z_]+=|(^|[(|] ?|^sudo .*|build\/|^[A-Z_]+=\S+ )(depositd|curl) /.test(text)

test('a reply that lacks a documented key is noticed', () => {
  const shown = { id: 1, items: [{ a: 1, b: { c: 1 } }], '…': '…' }
  assert.deepEqual(missingKeys(shown, { id: null, items: [{ a: 2, b: { c: 3 }, d: 4 }] }), [])
  assert.deepEqual(missingKeys(shown, { items: [{ a: 2, b: null }] }), ['.id', '.items[].b.c'])
})

test('each command in the manual has the documented result', async (t) => {
  ;[sandbox, gateway, receiver] = await Promise.all([startFilledSandbox(t), startAnvilGateway(t), startReceiver()])
  // links.test.js makes sure that each translation has the same commands as its English page.
  const pages = readPages(['README.md', 'docs/**/*.md']).filter((page) => !page.path.endsWith('.zh.md'))
  const all = pages.flatMap(commandsOf).filter(isRun)
  assert.ok(all.filter(({ text }) => text.includes('depositd ')).length > 20)
  assert.ok(all.filter(({ text, reply }) => text.includes('curl ') && reply).length > 10)

  for (const [pageNumber, page] of pages.entries()) {
    const notes = newFolder(t)
    for (const command of commandsOf(page).filter(isRun)) {
      const name = `${page.path}:${command.line} ${command.text.split('\n')[0].slice(0, 70)}`
      await t.test(name, (t) => check(t, command, page, pageNumber, notes))
    }
  }
})
