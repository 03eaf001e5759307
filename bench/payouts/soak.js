// Pays out while the gateway is killed again and again, and then checks every payout. It serves every family.
import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { stop, until } from '../../tests/support/programs.js'
import { secondsOf, show } from './run.js'

const MAX_LIFE_MS = 1000
/** Some requests start this shortly before a kill, so that the kill cuts them off. */
const LAST_MOMENT_MS = 30

/** Gives a function that draws numbers from 0 up to 1. */
function seededRandom(seed) {
  let draws = 0
  return () => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32
}

/** A merchant's ledger, which keeps each request that got no reply, and repeats it later. */
class Ledger {
  unanswered = []
  repeats = 0
  /** The number of repeats that found their payout already stored. */
  lostReplies = 0

  constructor(site) {
    this.site = site
  }

  /** Gives the payout, or null if there was no reply. */
  async ask(request) {
    try {
      return await this.site.gateway.call('/v1/payouts', request)
    } catch (error) {
      // `fetch` reports a broken connection as a TypeError. A refusal is a fault, and ends the soak.
      if (!(error instanceof TypeError)) throw error
      this.unanswered.push(request)
      return null
    }
  }

  repeatUnanswered() {
    const now = new Date()
    const repeat = async (request) => {
      this.repeats++
      const payout = await this.ask(request)
      if (payout && now - new Date(payout.created_at) > 1) this.lostReplies++
    }
    return Promise.all(this.unanswered.splice(0).map(repeat))
  }
}

/** Asks for the payouts at random moments, and kills the gateway at another. */
function liveOnce(site, ledger, requests, random) {
  const lifeMs = random() * MAX_LIFE_MS
  const moment = () => lifeMs - random() * (random() < 0.25 ? Math.min(LAST_MOMENT_MS, lifeMs) : lifeMs)
  const kill = async () => {
    const { child } = site.gateway
    await stop(child, 'SIGKILL')
    assert.equal(child.signalCode, 'SIGKILL', `the gateway ended by itself:\n${child.output}`)
  }
  return Promise.all([
    ledger.repeatUnanswered(),
    ...requests.map((request) => sleep(moment()).then(() => ledger.ask(request))),
    sleep(lifeMs).then(kill),
  ])
}

/** Checks that each payout has one final event, which is `payout.finalized`, and that there are no others. */
async function assertFinalizedOnce(gateway, requests) {
  const found = []
  for (const type of ['payout.finalized', 'payout.failed', 'payout.canceled']) {
    const events = await gateway.list(`/v1/events?type=${type}`)
    found.push(...events.map((event) => `${event.data.merchant_payout_id} ${type}`))
  }
  assert.deepEqual(found.sort(), requests.map((request) => `${request.merchant_payout_id} payout.finalized`).sort())
}

/**
 * Runs the soak on a site whose chain keeps making blocks. The site has three members:
 * - `gateway` is a `Gateway` that has been started.
 * - `minedCount()` gives the number of the hot wallet's transactions that have been mined.
 * - `assertPaidOnce(...requests)` checks on the chain that each recipient has received its amount exactly once.
 *
 * The seed fixes the moments of the requests and the kills, but not what the gateway is doing at those moments.
 */
export async function runSoak(site, requests, { kills, seed }) {
  const count = requests.length
  console.log(`payout soak: ${count} payouts, ${kills} kills, seed ${seed}`)
  const random = seededRandom(seed)
  const ledger = new Ledger(site)

  let minedAtLastKill
  const seconds = await secondsOf(async () => {
    const firstOf = (life) => Math.floor((life * count) / kills)
    for (let life = 0; life < kills; life++) {
      await liveOnce(site, ledger, requests.slice(firstOf(life), firstOf(life + 1)), random)
      minedAtLastKill = await site.minedCount()
      await site.gateway.start()
    }
    await ledger.repeatUnanswered()
    assert.deepEqual(ledger.unanswered, [])

    const totalOf = async (status) => (await site.gateway.call(`/v1/payouts?limit=1&status=${status}`)).total
    const haveEnded = async () => (await totalOf('finalized')) + (await totalOf('failed')) >= count
    await until('the payouts to end', haveEnded, 60 + count / 10)
  })

  await site.assertPaidOnce(...requests)
  await assertFinalizedOnce(site.gateway, requests)
  assert.deepEqual((await site.gateway.call('/v1/hot-wallets/outflows')).items, [])
  show('payouts that were paid once, with one final event', count)
  show('transactions mined before the last kill', minedAtLastKill)
  show('transactions mined in all', await site.minedCount())
  show('requests that were repeated', ledger.repeats)
  show('repeats that found their payout already stored', ledger.lostReplies)
  show('time', seconds, 's')
}
