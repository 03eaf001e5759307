// Runs docs/getting-started/quick-start.md as it is written, but for its ports.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, resolve } from 'node:path'
import { test } from 'node:test'
import { promisify } from 'node:util'

async function freePort() {
  await using server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  return server.address().port
}

test('the quick start leads from nothing to a credited deposit on anvil', { timeout: 90_000 }, async (t) => {
  const page = readFileSync('docs/getting-started/quick-start.md', 'utf8').split('## On a real node')[1]
  let script = [...page.matchAll(/```sh\n([^]*?)```/g)]
    .map((block) => block[1])
    .slice(1)
    .join('\n')
  for (const port of ['8420', '8545']) script = script.replaceAll(port, await freePort())

  const cwd = mkdtempSync(`${tmpdir()}/depositd-`)
  t.after(() => rmSync(cwd, { recursive: true, maxRetries: 10 }))
  const PATH = [dirname(resolve(process.env.DEPOSITD)), resolve('build/tools'), process.env.PATH].join(':')
  const { stdout } = await promisify(execFile)('bash', ['-ec', `trap 'kill $(jobs -p); wait' EXIT\n${script}`], {
    cwd,
    env: { PATH },
  })
  assert.match(
    stdout,
    /"credit":{"deposit_id":"dep_\w+","user_id":"4812","chain":"anvil","asset":"ETH","amount":"1.5"}/,
  )
})
