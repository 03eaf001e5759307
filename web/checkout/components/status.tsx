// Tells the payer what is happening and what to do.
import type { JSX } from 'preact'
import { coins } from '../amounts'
import { type Text, useTranslation } from '../language'
import type { Progress } from '../order'
import type { PageState, PageView } from '../state'

const messages: Record<PageState, [headline: Text, advice?: Text]> = {
  loading: ['Loading…'],
  created: ['Waiting for your payment', 'This page updates by itself.'],
  partial: ['Part of your payment has arrived', 'Received {}. Send only the rest.'],
  split: [
    'Part of your payment has arrived',
    'Received {}. Payments in different assets or on different networks do not add up. Complete one payment; the merchant will review the others.',
  ],
  review: [
    'The merchant will review your payment',
    'It has arrived, but it does not match the order. Do not pay again; contact the merchant with the reference below.',
  ],
  reviewed: ['The merchant has reviewed your payment', 'Ask them for the result before you pay again.'],
  pending: ['Payment seen', 'It is waiting for a block, which can take an hour. Do not pay again.'],
  detected: ['Payment seen', 'The network is confirming it. Do not pay again.'],
  confirmed: ['Payment confirmed', 'Waiting until the network makes it final. Do not pay again.'],
  finalized: ['Paid', 'Your payment is final.'],
  reverted: [
    'The network has dropped your payment',
    'It may still return. Do not pay again; if nothing changes, contact the merchant.',
  ],
  closed: ['Time is up', 'Do not pay now. A payment that was made in time will still show here.'],
  short: [
    'Time is up, and only a part has arrived',
    'Do not pay now. Unless the rest was sent in time, the merchant will review what has arrived.',
  ],
  lost: [
    'Time is up, and your payment has not arrived',
    'Do not pay now. Check in your wallet that you still have the money, and then ask the merchant for a new order.',
  ],
  expired: ['This order has expired', 'Do not pay. If you have paid, contact the merchant.'],
  canceled: ['This order was canceled', 'Do not pay. If you have paid, contact the merchant.'],
  unknown: ['This link is not valid', 'Ask the merchant for a new one.'],
}

function Finality({ progress }: { progress: Progress }): JSX.Element {
  const t = useTranslation()
  const { blocks, blocks_left: blocksLeft, seconds_left: seconds } = progress
  const total = blocks + blocksLeft
  function wait(): string {
    if (seconds === null) return t('The wait is longer than usual.')
    return seconds < 60 ? t('Less than a minute is left.') : t('About {} min left.', Math.ceil(seconds / 60))
  }
  return (
    <label id="progress">
      <progress value={blocks} max={total} />
      {t('{} of about {} confirmations.', blocks, total)} {wait()}
    </label>
  )
}

export function Status({ view }: { view: PageView }): JSX.Element {
  const t = useTranslation()
  const [headline, advice] = messages[view.state]
  const received = view.options.map((option) => coins(option.received, option.asset)).join(', ')
  return (
    <>
      <section id="state" role="status" data-state={view.state}>
        <strong id="headline">{t(headline)}</strong>
        <span id="advice">{advice && t(advice, received)}</span>
      </section>
      {view.progress && <Finality progress={view.progress} />}
    </>
  )
}

export function OfflineNotice(): JSX.Element {
  const t = useTranslation()
  return (
    <p id="offline" role="alert">
      {t('The connection is lost, so this page may be out of date. Trying again…')}
    </p>
  )
}
