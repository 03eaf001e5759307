// One depositd with its own folder, and the merchant's side of it.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { createHmac } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { Client, start, stop, until } from '../support/programs.js'
import { listen } from './nodes.js'

export class Installation extends Client {
  folder = mkdtempSync(`${tmpdir()}/depositd-`)

  /** The config takes its URLs from the environment, so no port is fixed. */
  constructor(t, { program, config, secrets, nodes, receiver }) {
    super(undefined, secrets.admin_key)
    this.program = program
    this.env = {
      DEPOSITD_CONFIG: `${this.folder}/depositd.toml`,
      DEPOSITD_ADMIN_KEY: secrets.admin_key,
      DEPOSITD_MASTER_KEY: secrets.master_key,
      ETHEREUM_URL: nodes.ethereum.url,
      TRON_URL: nodes.tron.url,
      BITCOIN_URL: nodes.bitcoin.url,
      RECEIVER_HOST: new URL(receiver.url).hostname,
    }
    writeFileSync(this.env.DEPOSITD_CONFIG, config)
    t.after(async () => {
      if (this.child) await this.stop()
      rmSync(this.folder, { recursive: true, maxRetries: 10 })
    })
  }

  /** Runs a command, and gives its output. */
  async run(args, input = '') {
    const running = promisify(execFile)(this.program, args, { env: this.env })
    running.child.stdin.end(input)
    return (await running).stdout
  }

  async serve() {
    ;[this.child, this.url] = await start(this.program, ['serve'], /the API is at (\S+)"/, { env: this.env })
    await until('the chains', async () =>
      (await this.list('/v1/chains')).every((chain) => chain.head > 0 && ['live', 'paused'].includes(chain.state)),
    )
  }

  stop() {
    return stop(this.child)
  }

  async list(path) {
    return (await this.call(path)).items
  }

  /** Waits until the reply to a GET has that status, and gives the reply. */
  untilStatus(path, status, step = () => {}) {
    return until(`${path} to be ${status}`, async () => {
      const reply = await this.call(path)
      if (reply.status === status) return reply
      await step()
    })
  }

  /** Gives the reply to a GET that is signed with a signing key. */
  signedGet(path, name, key) {
    const timestamp = (Date.now() / 1000).toFixed(3)
    const signature = createHmac('sha256', key).update(`${timestamp}\nGET\n${path}\n`).digest('hex')
    return fetch(this.url + path, {
      headers: { 'server-name': name, 'x-timestamp': timestamp, 'x-signature': signature },
    })
  }

  /** Gives every list of the API, and the details of its items, by path. */
  async record() {
    const replies = {}
    const chains = (replies['/v1/chains'] = await this.call('/v1/chains')).items
    for (const path of ['/v1/providers', '/v1/addresses/pools']) replies[path] = await this.call(path)

    const withDetails = ['addresses', 'payment-orders', 'exceptions', 'webhook-deliveries', 'reconciliations']
    const lists = ['deposits', 'events', 'webhook-endpoints', 'contract-watches', 'balances', 'sweeps', 'alerts']
    const rescans = chains.map(({ chain }) => `chains/${chain}/rescans`)
    for (const name of [...withDetails, ...lists, ...rescans, 'api-keys', 'audit-log']) {
      const path = `/v1/${name}?limit=1000`
      replies[path] = await this.call(path)
      assert.equal(replies[path].has_more, false)
      if (!withDetails.includes(name)) continue
      for (const { id } of replies[path].items) replies[`/v1/${name}/${id}`] = await this.call(`/v1/${name}/${id}`)
    }
    return replies
  }
}

/** Keeps each webhook. It answers as a ledger that accepts the event, unless `reply` gives another status and body. */
export async function startMerchant(t, host) {
  const merchant = { webhooks: [], reply: () => undefined }
  merchant.url = await listen(t, host, async (request, response) => {
    const body = await text(request)
    const webhook = { path: request.url, headers: request.headers, body, event: JSON.parse(body) }
    merchant.webhooks.push(webhook)
    const accepted = { code: 0, data: { entry: `entry-${webhook.event.id.slice(-8)}` } }
    const [status, reply] = merchant.reply(webhook) ?? [200, accepted]
    response.writeHead(status).end(JSON.stringify(reply))
  })
  return merchant
}
