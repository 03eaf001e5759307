import type { JSX } from 'preact'
import { Action, type Field, type Values } from '../action'
import { type Api, list, patch, post, remove } from '../api'
import { t } from '../language'
import { Await, type Column, Heading, Table } from '../layout'
import { linkTo, useLoad } from '../state'
import { Badge, Copy } from '../values'

const path = '/v1/webhook-endpoints'

export const ShownOnce = ({ secret }: { secret: string }): JSX.Element => (
  <>
    <p>{t('Keep this now. It is not shown again.')}</p>
    <p>
      <Copy text={secret} />
    </p>
  </>
)

const fieldsFor = (endpoint?: Api['Endpoint']): Field[] => [
  { name: 'url', label: 'URL', type: 'url', initial: endpoint?.url },
  { name: 'description', label: 'Label', initial: endpoint?.description ?? undefined, isOptional: true },
  {
    name: 'events',
    label: 'Events, such as credits, alert.raised',
    initial: endpoint?.enabled_events.join(', '),
    isOptional: true,
  },
]

const bodyOf = ({ url, description, events }: Values) => ({
  url,
  description: description ?? null,
  enabled_events: events?.split(/[\s,]+/).filter(Boolean) ?? [],
})

async function withSecret(target: string, body?: object): Promise<JSX.Element> {
  return <ShownOnce secret={(await post<{ secret: string }>(target, body)).secret} />
}

function Controls({ endpoint }: { endpoint: Api['Endpoint'] }): JSX.Element {
  const own = `${path}/${endpoint.id}`
  const isOn = !endpoint.disabled_at
  return (
    <span class="actions">
      <Action
        label="Edit"
        fields={fieldsFor(endpoint)}
        run={async (values) => void (await patch(own, bodyOf(values)))}
      />
      <Action
        label={isOn ? 'Disable' : 'Enable'}
        about={t('A disabled endpoint keeps its backlog.')}
        run={async () => void (await patch(own, { disabled: isOn }))}
      />
      <Action
        label="New secret"
        about={t('The old secret signs for 24 hours more.')}
        run={() => withSecret(`${own}/rotate-secret`)}
      />
      <Action
        label="Send unreceived credits"
        about={t('It gets each credit that has reached no endpoint. Check that none was credited by hand.')}
        run={async () => {
          const { replayed } = await post<{ replayed: number }>(`${own}/replay-unreceived`, {})
          return t('Sending again: {}.', String(replayed))
        }}
      />
      <Action
        label="Delete"
        style="danger"
        about={t('Its waiting credits go to your other endpoints, or raise an alert. Its other events are never sent.')}
        run={async () => void (await remove(own))}
      />
    </span>
  )
}

const columns: Column<Api['Endpoint']>[] = [
  [
    'URL',
    (endpoint) => (
      <>
        <a href={linkTo('deliveries', { endpoint_id: endpoint.id })}>{endpoint.url}</a>{' '}
        <bdi>{endpoint.description}</bdi>
      </>
    ),
    'wide',
  ],
  ['Status', (endpoint) => <Badge value={endpoint.disabled_at ? 'disabled' : 'active'} />],
  ['Event', (endpoint) => endpoint.enabled_events.join(', ') || t('All')],
  ['', (endpoint) => <Controls endpoint={endpoint} />],
]

export function Endpoints(): JSX.Element {
  const load = useLoad(path, () => list<Api['Endpoint']>(path, { limit: 1000 }))
  return (
    <>
      <Heading
        title={t('Endpoints')}
        actions={
          <Action
            label="Add an endpoint"
            style="primary"
            fields={fieldsFor()}
            run={(values) => withSecret(path, bodyOf(values))}
          />
        }
      />
      <section class="card">
        <Await load={load}>
          {({ items }) => (
            <Table items={items} columns={columns} empty="Add an endpoint, so that your ledger hears of credits." />
          )}
        </Await>
      </section>
    </>
  )
}
