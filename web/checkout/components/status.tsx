// Tells the payer what is happening and what to do.
import type { JSX } from 'preact'
import { type Text, useTranslation } from '../language'
import type { PageState } from '../state'

const messages: Record<PageState, [headline: Text, advice?: Text]> = {
  loading: ['Loading…'],
  created: ['Waiting for your payment', 'This page updates by itself.'],
  pending: ['Payment seen', 'It is waiting for a block, which can take an hour. Do not pay again.'],
  detected: ['Payment seen', 'The network is confirming it. Do not pay again.'],
  confirmed: ['Payment confirmed', 'Waiting until the network makes it final. Do not pay again.'],
  finalized: ['Paid', 'Your payment is final.'],
  reverted: [
    'The network has dropped your payment',
    'It may still return. Do not pay again; if nothing changes, contact the merchant.',
  ],
  closed: ['Time is up', 'Do not pay now. A payment that was made in time will still show here.'],
  expired: ['This order has expired', 'Do not pay. If you have paid, contact the merchant.'],
  canceled: ['This order was canceled', 'Do not pay. If you have paid, contact the merchant.'],
  unknown: ['This link is not valid', 'Ask the merchant for a new one.'],
}

export function Status({ state }: { state: PageState }): JSX.Element {
  const t = useTranslation()
  const [headline, advice] = messages[state]
  return (
    <section id="state" role="status" data-state={state}>
      <strong id="headline">{t(headline)}</strong>
      <span id="advice">{advice && t(advice)}</span>
    </section>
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
