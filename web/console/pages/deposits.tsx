import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { type Api, get, list } from '../api'
import { Complaint } from '../complaint'
import { t, type Text, word } from '../language'
import { Await, Card, type Column, Facts, Heading, Json, Notice, Table } from '../layout'
import { chainFilter, type Filter, List, statusFilter } from '../list'
import { linkTo, useLoad } from '../state'
import { Badge, Copy, Explorer, Lookup, Money, Ref, Short, Time } from '../values'
import { depositStatuses } from '../words'
import { Attempts, depositOf, NotifyAgain } from './deliveries'
import { exceptionColumns } from './exceptions'

/** Says whether the deposit was credited, and if not, why. */
function creditStatus(deposit: Api['Deposit']): string {
  if (deposit.settlement) return deposit.settlement
  if (deposit.status !== 'finalized') return deposit.status
  return deposit.ignored ?? (deposit.payment_order_id ? 'awaiting_order' : 'held')
}

const fiatValue = ({ fiat_value, fiat_currency }: Api['Deposit']) =>
  fiat_value && fiat_currency && `${grouped(fiat_value)} ${fiat_currency}`

export const depositColumns: Column<Api['Deposit']>[] = [
  ['Amount', (deposit) => <Money {...deposit} />, 'number'],
  ['Value', fiatValue, 'number'],
  ['Status', (deposit) => <Badge value={creditStatus(deposit)} />],
  ['Chain', (deposit) => deposit.chain],
  ['User', (deposit) => <bdi>{deposit.user_id}</bdi>],
  ['Address', (deposit) => <Short text={deposit.to_address} />],
  ['Transaction', (deposit) => <Short text={deposit.tx_hash} />],
  ['Time', (deposit) => <Time at={deposit.block_time} />],
]

const filters: Filter[] = [
  chainFilter,
  statusFilter(depositStatuses),
  { name: 'user_id', label: 'User' },
  { name: 'address', label: 'Address' },
  { name: 'block_time_from', label: 'From', day: 'from' },
  { name: 'block_time_to', label: 'To', day: 'to' },
]

export const Deposits = (): JSX.Element => (
  <>
    <Heading title={t('Deposits')} />
    <List path="/v1/deposits" columns={depositColumns} filters={filters} empty="No deposit has come yet." />
  </>
)

const explanations: Record<string, Text> = {
  detected: 'It is in a block, and is credited once that is final.',
  confirmed: 'It is in a block, and is credited once that is final.',
  reverted: 'A reorg has dropped it. It comes back if it is mined again.',
  held: 'It fits no rule, so it is not credited unless you credit its exception.',
  awaiting_order: 'This deposit counts towards an order, and is credited when that order is paid.',
  dust: 'It is below the minimum, so it is not credited.',
  internal: 'It is your own money, so it is not credited.',
  historical: 'It is from before crediting began, so it is not credited.',
  refunding: 'A payout is refunding this deposit.',
  refunded: 'This deposit was refunded.',
  settled_externally: 'Your ledger has dealt with it in another way.',
}

function Summary({
  deposit,
  deliveries,
}: {
  deposit: Api['Deposit']
  deliveries: Api['DeliveryDetail'][]
}): JSX.Element {
  const explanation = explanations[creditStatus(deposit)]
  if (explanation) return <Notice>{t(explanation)}</Notice>
  const credits = deliveries.filter((delivery) => delivery.event_id === deposit.credit_event_id)
  if (credits.length === 0)
    return <Notice tone="warn">{t('It is credited, but no endpoint has been sent the credit.')}</Notice>
  if (credits.every((delivery) => delivery.status === 'succeeded'))
    return <Notice tone="good">{t('It is credited, and your endpoint has accepted the credit.')}</Notice>
  return <Notice tone="warn">{t('It is credited, but an endpoint has not accepted the credit yet.')}</Notice>
}

function TimelineEntry({
  event,
  deliveries,
  urls,
}: {
  event: Api['Event']
  deliveries: Api['DeliveryDetail'][]
  urls: Map<string, string>
}): JSX.Element {
  const deposit = depositOf(event)
  return (
    <li>
      <header>
        <b>{event.type}</b> {'credit' in event.data && <Badge value="credited" />}
        <span>{deposit && t('block {}, depth {}', grouped(deposit.block_number), grouped(deposit.confirmations))}</span>
        <Time at={event.timestamp} />
      </header>
      {deliveries.map((delivery) => (
        <div key={delivery.id} class="delivery">
          <header>
            <a href={linkTo(`deliveries/${delivery.id}`)}>
              {urls.get(delivery.webhook_endpoint_id) ?? delivery.webhook_endpoint_id}
            </a>
            <Badge value={delivery.status} />
            <NotifyAgain delivery={delivery} />
          </header>
          <Attempts delivery={delivery} />
        </div>
      ))}
      <details>
        <summary>{t('Payload')}</summary>
        <Json value={event} />
      </details>
    </li>
  )
}

async function loadTimeline(id: string) {
  const [deposit, events, listed, exceptions, endpoints] = await Promise.all([
    get<Api['Deposit']>(`/v1/deposits/${id}`),
    list<Api['Event']>('/v1/events', { deposit_id: id }),
    list<Api['Delivery']>('/v1/webhook-deliveries', { deposit_id: id }),
    list<Api['Exception']>('/v1/exceptions', { deposit_id: id }),
    list<Api['Endpoint']>('/v1/webhook-endpoints', { limit: 1000 }),
  ])
  const deliveries = await Promise.all(
    listed.items.map((one) => get<Api['DeliveryDetail']>(`/v1/webhook-deliveries/${one.id}`)),
  )
  return {
    deposit,
    events: events.items,
    deliveries,
    exceptions: exceptions.items,
    urls: new Map(endpoints.items.map((one) => [one.id, one.url])),
  }
}

export function DepositPage({ id }: { id: string }): JSX.Element {
  return (
    <Await load={useLoad(id, () => loadTimeline(id), 2)}>
      {({ deposit, events, deliveries, exceptions, urls }) => (
        <>
          <Heading
            title={
              <>
                <Money {...deposit} /> <Badge value={creditStatus(deposit)} />
              </>
            }
            actions={
              deposit.ignored && exceptions.length === 0 && <Complaint chain={deposit.chain} hash={deposit.tx_hash} />
            }
          >
            <Copy text={deposit.id} />
          </Heading>
          <Summary deposit={deposit} deliveries={deliveries} />
          <Card title={t('Details')}>
            <Facts
              rows={[
                ['User', deposit.user_id && <Lookup text={deposit.user_id} />],
                ['Order', deposit.payment_order_id && <Ref section="orders" id={deposit.payment_order_id} />],
                ['Chain', deposit.chain],
                [
                  'Transaction',
                  <>
                    <Copy text={deposit.tx_hash} /> <Explorer chain={deposit.chain} hash={deposit.tx_hash} />
                  </>,
                ],
                ['Sender', deposit.from_address && <code>{deposit.from_address}</code>],
                [
                  'Address',
                  <code>
                    <Lookup text={deposit.to_address} />
                  </code>,
                ],
                [
                  'Block',
                  <>
                    {grouped(deposit.block_number)} <Short text={deposit.block_hash} /> <Time at={deposit.block_time} />
                  </>,
                ],
                ['Confirmations', `${grouped(deposit.confirmations)} · ${word(deposit.status)}`],
                ['Credited', deposit.credited_at && <Time at={deposit.credited_at} />],
                ['Value when credited', fiatValue(deposit)],
                ['Ledger reference', deposit.ledger_reference],
              ]}
            />
          </Card>
          {exceptions.length > 0 && (
            <Card title={t('Exceptions')}>
              <Table items={exceptions} columns={exceptionColumns} link={(one) => linkTo(`exceptions/${one.id}`)} />
            </Card>
          )}
          <Card title={t('Events and deliveries')}>
            {events.length === 0 && <p class="empty">{t('It has no events.')}</p>}
            <ol class="timeline">
              {events.map((event) => (
                <TimelineEntry
                  key={event.id}
                  event={event}
                  urls={urls}
                  deliveries={deliveries.filter((one) => one.event_id === event.id)}
                />
              ))}
            </ol>
          </Card>
        </>
      )}
    </Await>
  )
}
