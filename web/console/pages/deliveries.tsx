import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { Action } from '../action'
import { type Api, get, post } from '../api'
import { t } from '../language'
import { Await, Card, type Column, Facts, Heading, Json, Table } from '../layout'
import { type Filter, List, statusFilter } from '../list'
import { useLoad } from '../state'
import { Badge, Copy, formatDuration, Ref, Time } from '../values'
import { deliveryStatuses } from '../words'

export const deliveryColumns: Column<Api['Delivery']>[] = [
  ['Event', (delivery) => delivery.event_type],
  ['Status', (delivery) => <Badge value={delivery.status} />],
  ['Attempts', (delivery) => delivery.attempts, 'number'],
  [
    'Reply',
    (delivery) => (
      <bdi>{delivery.error_message ?? (delivery.response_status && `HTTP ${delivery.response_status}`)}</bdi>
    ),
  ],
  ['Created', (delivery) => <Time at={delivery.created_at} />],
  ['Next attempt', (delivery) => <Time at={delivery.next_retry_at} />],
]

const filters: Filter[] = [
  statusFilter(deliveryStatuses),
  { name: 'endpoint_id', label: 'Endpoint id' },
  { name: 'event_id', label: 'Event id' },
]

async function replayDeadLetters(): Promise<string> {
  const { replayed, has_more } = await post<{ replayed: number; has_more: boolean }>(
    '/v1/webhook-deliveries/replay-dead-letters',
    { limit: 10_000 },
  )
  return t(has_more ? 'Sending again: {}. More are left, so repeat this.' : 'Sending again: {}.', grouped(replayed))
}

export const Deliveries = (): JSX.Element => (
  <>
    <Heading
      title={t('Deliveries')}
      actions={
        <Action
          label="Replay dead letters"
          about={t('Each is sent again, under the same event id.')}
          run={replayDeadLetters}
        />
      }
    />
    <List
      path="/v1/webhook-deliveries"
      columns={deliveryColumns}
      filters={filters}
      empty="No webhook has been sent yet."
    />
  </>
)

export function NotifyAgain({ delivery }: { delivery: Api['Delivery'] }): JSX.Element {
  return (
    <Action
      label="Notify again"
      about={t('The same event is sent again, under the same id.')}
      run={async () => void (await post(`/v1/webhook-deliveries/${delivery.id}/replay`))}
    />
  )
}

const attemptColumns: Column<Api['DeliveryDetail']['attempt_log'][number]>[] = [
  ['Attempt', (attempt) => attempt.number],
  ['Time', (attempt) => <Time at={attempt.at} />],
  ['Took', (attempt) => formatDuration(attempt.response_duration_ms ?? 0), 'number'],
  [
    'Reply',
    (attempt) => (
      <>
        <bdi>{attempt.error_message ?? `HTTP ${attempt.response_status}`}</bdi>{' '}
        {attempt.response_body && <code dir="ltr">{attempt.response_body}</code>}
      </>
    ),
    'wide',
  ],
]

export const Attempts = ({ delivery }: { delivery: Api['DeliveryDetail'] }): JSX.Element => (
  <Table items={delivery.attempt_log} columns={attemptColumns} empty="It has not been tried yet." />
)

/** Returns the deposit that an event is about, as the deposit was at the time of the event. */
export function depositOf({ data }: Api['Event']): Api['Deposit'] | null {
  if ('deposit' in data) return data.deposit
  return 'transfer_index' in data ? data : null
}

export function DeliveryPage({ id }: { id: string }): JSX.Element {
  const load = useLoad(id, async () => {
    const delivery = await get<Api['DeliveryDetail']>(`/v1/webhook-deliveries/${id}`)
    return {
      delivery,
      endpoint: await get<Api['Endpoint']>(`/v1/webhook-endpoints/${delivery.webhook_endpoint_id}`).catch(() => null),
    }
  })
  return (
    <Await load={load}>
      {({ delivery, endpoint }) => (
        <>
          <Heading
            title={
              <>
                {delivery.event_type} <Badge value={delivery.status} />
              </>
            }
            actions={endpoint && <NotifyAgain delivery={delivery} />}
          >
            <Copy text={delivery.event_id} />
          </Heading>
          <Card title={t('Details')}>
            <Facts
              rows={[
                ['Endpoint', endpoint?.url ?? delivery.webhook_endpoint_id],
                [
                  'Deposit',
                  depositOf(delivery.payload) && (
                    <Ref section="deposits" id={depositOf(delivery.payload)?.id ?? null} />
                  ),
                ],
                ['Order', delivery.payment_order_id && <Ref section="orders" id={delivery.payment_order_id} />],
                ['Created', <Time at={delivery.created_at} />],
                ['Next attempt', delivery.next_retry_at && <Time at={delivery.next_retry_at} />],
              ]}
            />
          </Card>
          <Card title={t('Attempts')}>
            <Attempts delivery={delivery} />
          </Card>
          <Card title={t('Payload')}>
            <Json value={delivery.payload} />
          </Card>
        </>
      )}
    </Await>
  )
}
