// What the checkout page shows for each status document.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { millisecondsToNextPoll, pageView } from '../../web/checkout/state.ts'

const STATUSES = ['created', 'pending', 'detected', 'confirmed', 'finalized', 'reverted', 'expired', 'canceled']
const OUTCOMES = ['counted', 'in_review', 'reviewed', 'refunding', 'refunded', 'dropped']
const [IN_TIME, OVERDUE] = [60_000, 0]

/** An order with two options. A payment that counts is a part in the second option. */
function order(status, outcomes = []) {
  const option = { address: status === 'created' ? 'an address' : null, received: '0', remaining: '10' }
  const part = outcomes.includes('counted') ? { received: '4', remaining: '6' } : {}
  return {
    status,
    options: [
      { ...option, asset: 'USDT' },
      { ...option, asset: 'USDC', ...part },
    ],
    payments: outcomes.map((outcome) => ({ outcome, progress: null })),
    poll_after_ms: 2000,
    success_url: 'thanks',
    cancel_url: 'cart',
  }
}

test('parts in two options do not look like one payment', () => {
  const split = order('created', ['counted', 'counted'])
  Object.assign(split.options[0], { received: '6', remaining: '4' })
  const { state, options, exitUrl } = pageView(split, IN_TIME)
  assert.deepEqual([state, options.length, exitUrl], ['split', 2, null])
})

test('the state follows the status, the payments and the time', () => {
  for (const [status, outcomes, inTime, overdue] of [
    ['created', [], 'created', 'closed'],
    ['created', ['counted'], 'partial', 'short'],
    ['created', ['in_review'], 'review', 'review'],
    ['created', ['reviewed'], 'reviewed', 'closed'],
    ['created', ['refunded'], 'created', 'closed'],
    ['created', ['dropped'], 'reverted', 'lost'],
    ['created', ['counted', 'in_review'], 'review', 'review'],
    ['created', ['in_review', 'counted'], 'partial', 'review'],
    ['created', ['counted', 'dropped'], 'reverted', 'short'],
    ['created', ['dropped', 'counted'], 'partial', 'short'],
    ['reverted', ['dropped'], 'reverted', 'lost'],
    ['reverted', ['dropped', 'in_review'], 'review', 'review'],
    ['pending', [], 'pending', 'pending'],
    ['expired', ['dropped'], 'expired', 'expired'],
    ['expired', ['in_review'], 'review', 'review'],
    ['expired', ['refunded'], 'expired', 'expired'],
    ['canceled', ['in_review'], 'canceled', 'canceled'],
    ['finalized', ['counted', 'in_review'], 'finalized', 'finalized'],
  ]) {
    const states = [IN_TIME, OVERDUE].map((left) => pageView(order(status, outcomes), left).state)
    assert.deepEqual(states, [inTime, overdue], `${status} with ${outcomes}`)
  }
  assert.deepEqual([pageView(undefined, 0).state, pageView(null, 0).state], ['loading', 'unknown'])
})

test('the page never simply asks again for money that may still count', () => {
  const pairs = OUTCOMES.flatMap((first) => OUTCOMES.map((second) => [first, second]))
  for (const status of STATUSES) {
    for (const outcomes of pairs) {
      const view = pageView(order(status, outcomes), IN_TIME)
      assert.deepEqual(pageView(order(status, outcomes), OVERDUE).options, [])
      assert.equal(view.options.length > 0, status === 'created')
      if (status !== 'created') continue
      if (['in_review', 'reviewed', 'dropped'].includes(outcomes[1])) assert.ok(view.warnsOfPayingTwice)
      const remaining = view.options.map((option) => option.remaining)
      assert.deepEqual(remaining, outcomes.includes('counted') ? ['6'] : ['10', '10'])
    }
  }
})

test('parts that make up the amount count as seen before the status says so', () => {
  const paid = order('created', ['counted'])
  paid.options = [{ address: null, received: '10', remaining: '0' }]
  assert.equal(pageView(paid, IN_TIME).state, 'detected')
})

test('the progress is that of the slowest payment that counts', () => {
  const waiting = order('detected', ['counted', 'counted', 'counted', 'in_review'])
  for (const [index, left] of [2, 5, null, 9].entries())
    waiting.payments[index].progress = left && { blocks_left: left }
  assert.deepEqual(pageView(waiting, IN_TIME).progress, { blocks_left: 5 })
})

test('the page leaves for the shop only when the order is paid and no payment waits for staff', () => {
  const exit = (...parts) => {
    const view = pageView(order(...parts), IN_TIME)
    return [view.exitUrl, view.mayRedirect]
  }
  assert.deepEqual(exit('finalized', ['counted']), ['thanks', true])
  assert.deepEqual(exit('finalized', ['counted', 'in_review']), ['thanks', false])
  assert.deepEqual(exit('created'), ['cart', false])
  assert.deepEqual(exit('created', ['counted']), [null, false])
  assert.deepEqual(exit('confirmed', ['counted']), [null, false])
})

test('the page asks less often when it is hidden, has ended, fails, or is told to', () => {
  assert.equal(millisecondsToNextPoll(order('created'), false, 0), 2000)
  assert.equal(millisecondsToNextPoll({ ...order('expired'), poll_after_ms: 9000 }, false, 0), 9000)
  assert.equal(millisecondsToNextPoll(order('expired'), false, 0), 5000)
  assert.equal(millisecondsToNextPoll(order('created'), true, 0), 30_000)
  const waits = [1, 2, 20].map((failures) => millisecondsToNextPoll(undefined, false, failures))
  assert.deepEqual(waits, [1000, 2000, 10_000])
})
