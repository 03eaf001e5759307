import type { JSX } from 'preact'
import { Action, type Field, type Values } from '../action'
import { type Api, list, post, remove } from '../api'
import { t, word } from '../language'
import { Await, type Column, Heading, Table } from '../layout'
import { useLoad } from '../state'
import { Badge, Time } from '../values'
import { ShownOnce } from './endpoints'

const path = '/v1/api-keys'

const fields: Field[] = [
  { name: 'name', label: 'Name' },
  { name: 'scope', label: 'Scope', choices: ['read_only', 'merchant', 'payouts', 'admin'], areWords: true },
  { name: 'networks', label: 'Networks, such as 10.0.0.0/8', isOptional: true },
]

async function create({ name, scope, networks }: Values): Promise<JSX.Element> {
  return (
    <ShownOnce secret={(await post<{ key: string }>(path, { name, scope, networks: networks?.split(/[\s,]+/) })).key} />
  )
}

const columns: Column<Api['ApiKey']>[] = [
  [
    'Name',
    (key) => (
      <>
        <bdi>{key.name}</bdi> <small>{key.networks.join(', ')}</small>
      </>
    ),
    'wide',
  ],
  ['Scope', (key) => word(key.scope)],
  ['Status', (key) => <Badge value={key.revoked_at ? 'revoked' : 'active'} />],
  ['Created', (key) => <Time at={key.created_at} />],
  [
    '',
    (key) =>
      !key.revoked_at && (
        <Action
          label="Revoke"
          style="danger"
          needs="owner"
          about={t('It stops working at once, and its sessions end.')}
          run={async () => void (await remove(`${path}/${key.id}`))}
        />
      ),
  ],
]

export function Keys(): JSX.Element {
  const load = useLoad(path, () => list<Api['ApiKey']>(path, { limit: 1000 }))
  return (
    <>
      <Heading
        title={t('API keys')}
        actions={<Action label="Make a key" style="primary" needs="owner" fields={fields} run={create} />}
      />
      <section class="card">
        <Await load={load}>
          {({ items }) => (
            <Table items={items} columns={columns} empty="Give each person and service a key of their own." />
          )}
        </Await>
      </section>
    </>
  )
}
