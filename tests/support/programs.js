// Starts anvil and depositd for a test, and ends them with it.
import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { createTestClient, http, publicActions, walletActions } from 'viem'

export const KEY = 'a-key-for-this-test'
export const ENV = { DEPOSITD_ADMIN_KEY: KEY, DEPOSITD_MASTER_KEY: Buffer.alloc(32, 1).toString('base64') }

export async function stop(child, signal = 'SIGTERM') {
  if (child.exitCode === null && !child.signalCode && child.kill(signal)) await once(child, 'exit')
}

/** Gives the child, and the pattern's first group once its output matches. */
export function start(program, args, pattern, options) {
  const child = spawn(program, args, options)
  child.output = ''
  return new Promise((resolve, reject) => {
    const read = (text) => {
      child.output += text
      const match = child.output.slice(0, 100_000).match(pattern)
      if (match) resolve([child, match[1]])
    }
    child.stdout.on('data', read)
    child.stderr.on('data', read)
    child.on('exit', () => reject(new Error(child.output)))
  })
}

/** Calls `check` until it gives something, and gives that. */
export async function until(what, check, seconds = 60) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(40)) {
    const found = await check()
    if (found) return found
  }
  assert.fail(`timed out waiting for ${what}`)
}

/** Its final block is two behind its head. */
export async function startAnvil(t, ...options) {
  const args = ['--port', '0', '--slots-in-an-epoch', '1', ...options]
  const [child, host] = await start('build/tools/anvil', args, /Listening on (\S+)\n/)
  child.stdout.removeAllListeners('data').resume()
  t.after(() => stop(child))
  const url = `http://${host}`
  const node = createTestClient({ mode: 'anvil', transport: http(url) })
    .extend(publicActions)
    .extend(walletActions)
  await node.mine({ blocks: 5 })
  return { ...node, url }
}

export class Client {
  constructor(url, key = KEY) {
    Object.assign(this, { url, key })
  }

  async call(path, body, method = body ? 'POST' : 'GET') {
    const response = await fetch(this.url + path, {
      method,
      headers: { authorization: `Bearer ${this.key}` },
      body: JSON.stringify(body),
    })
    assert.ok(response.ok, await response.clone().text())
    return response.json()
  }

  /** Reads every page of a list. The path must have a query. */
  async list(path) {
    const items = []
    for (let hasMore = true; hasMore;) {
      const page = await this.call(`${path}&limit=1000&after=${items.at(-1)?.id ?? ''}`)
      items.push(...page.items)
      hasMore = page.has_more
    }
    return items
  }

  async events(type) {
    return (await this.call(`/v1/events?type=${type}&limit=1000`)).items.map((event) => event.data)
  }
}

export class Gateway extends Client {
  folder = mkdtempSync(`${tmpdir()}/depositd-`)
  config = `${this.folder}/depositd.toml`

  constructor(t, settings) {
    super()
    writeFileSync(this.config, `server.listen = "127.0.0.1:0"\n${settings}`)
    t.after(async () => {
      if (this.child) await stop(this.child)
      rmSync(this.folder, { recursive: true, maxRetries: 10 })
    })
  }

  async start() {
    const args = ['serve', '-c', this.config]
    ;[this.child, this.url] = await start(process.env.DEPOSITD, args, /the API is at (\S+)"/, { env: ENV })
    return this
  }

  /** Runs a command of depositd with this config, and gives its output. */
  async run(args, input = '') {
    const running = promisify(execFile)(process.env.DEPOSITD, [...args, '-c', this.config], { env: ENV })
    running.child.stdin.end(input)
    return (await running).stdout
  }
}

/** `depositd sandbox`, once its first deposit is credited. */
export async function startSandbox() {
  const [child, link] = await start(process.env.DEPOSITD, ['sandbox', '--port', '0'], /(\S+#key=\w+)[^]*Ctrl-C/)
  const [url, key] = link.split('/console/#key=')
  return Object.assign(new Client(url, key), { child, link })
}

/** A webhook endpoint that answers with whatever `reply` is set to. */
export async function startReceiver() {
  const receiver = { reply: [200, ''] }
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.writeHead(receiver.reply[0]).end(receiver.reply[1])),
  )
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return Object.assign(receiver, { url: `http://127.0.0.1:${server.address().port}/hook` })
}
