// The payout benchmarks check their own results, so a very small run of them is a test too.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { test } from 'node:test'
import { promisify } from 'node:util'

async function bench(args) {
  return (await promisify(execFile)(process.execPath, ['bench/payouts.js', ...args.split(' ')])).stdout
}

test('a small soak pays each payout once', async () => {
  assert.match(await bench('payout-soak --payouts 40 --kills 4'), /paid once, with one final event +40\n/)
})

test('a small run of the payout benchmarks gives each figure', async () => {
  const output = await bench('payouts --payouts 20 --block-ms 100 --requests 50 --queued 100')
  assert.match(output, /depositd \/ viem +[\d.]+\n/)
  assert.match(output, /payouts \/ orders +[\d.]+\n/)
  assert.match(output, /with 100 payouts in the queue +[\d.]+ MB\n/)
})
