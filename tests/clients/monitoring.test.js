// The metrics, the alert rules and the dashboard, as Prometheus's own tool sees them.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { startSandbox, stop, until } from '../support/programs.js'

const promtool = (args, input) => execFileSync('build/tools/promtool', args, { input, encoding: 'utf8' })

test('promtool accepts the metrics, the rules and the dashboard, which use only metrics that exist', async (t) => {
  const sandbox = await startSandbox()
  t.after(() => stop(sandbox.child))
  await sandbox.call('/v1/sandbox/outage', { chain: 'bitcoin', seconds: 5 })
  // Each scrape resets the mailboxes' peaks, so one must fall just after a block.
  const wanted = [
    /errors_total{chain="bitcoin",provider="1"} [1-9]/,
    /actor_mailbox_depth{actor="feed",chain="polygon"} [1-9]/,
  ]
  const metrics = await until('a provider error and a message to the feed', async () => {
    const text = await (
      await fetch(`${sandbox.url}/metrics`, { headers: { authorization: `Bearer ${sandbox.key}` } })
    ).text()
    return wanted.every((line) => line.test(text)) && text
  })
  promtool(['check', 'metrics'], metrics)
  assert.match(metrics, /delivery_latency_seconds_count [1-9]/)
  assert.match(metrics, /unswept_funds{asset="USDC",chain="polygon"} 250.5/)

  const rules = readFileSync('packaging/monitoring/alerts.yml', 'utf8')
  assert.match(promtool(['check', 'rules', 'packaging/monitoring/alerts.yml']), /SUCCESS/)
  const { panels } = JSON.parse(readFileSync('packaging/monitoring/dashboard.json', 'utf8'))
  const queries = panels.flatMap((panel) => panel.targets.map(({ expr }) => expr.replace('$__rate_interval', '5m')))
  const asRules = { groups: [{ name: 'panels', rules: queries.map((expr, i) => ({ record: `panel${i}`, expr })) }] }
  assert.match(
    execFileSync('sh', ['-c', 'cat | build/tools/promtool check rules /dev/stdin'], {
      input: JSON.stringify(asRules),
      encoding: 'utf8',
    }),
    /SUCCESS/,
  )
  for (const name of `${rules} ${queries}`.match(/depositd_\w+/g))
    assert.match(metrics, new RegExp(`^${name}[{ ]`, 'm'))
})
