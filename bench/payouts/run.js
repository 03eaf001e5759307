// What the payout benchmarks share: the end of their programs, a miner, and the form of their output.
import { setTimeout as sleep } from 'node:timers/promises'

/** The gateway's options. No limit holds up a benchmark, and no proxy slows it down. */
export const SITE = {
  tokens: '100000000',
  isDirect: true,
  hasEther: false,
  payouts: 'daily_fees = "100"\nmax_pending = 4096',
}

/** Takes the place of a test's context, and ends the programs that were started with it. */
export class Run extends AsyncDisposableStack {
  after(end) {
    this.defer(end)
  }

  /** Mines blocks at a steady rate until the run ends. */
  mineEvery(node, blockMs) {
    let isRunning = true
    const mine = async () => {
      while (isRunning) await Promise.all([node.mine({ blocks: 1 }), sleep(blockMs)])
    }
    const mining = mine()
    this.defer(() => {
      isRunning = false
      return mining
    })
  }
}

export function show(name, figure, unit = '') {
  const text = figure.toLocaleString('en', { maximumFractionDigits: figure < 100 ? 2 : 0 })
  console.log(`  ${name.padEnd(52)} ${text.padStart(9)} ${unit}`.trimEnd())
}

export async function secondsOf(work) {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}
