import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { Action, chainField, type Field, noteField, type Values } from '../action'
import { type Api, list, patch, post, remove } from '../api'
import { t } from '../language'
import { Await, Card, type Column, Heading, Table } from '../layout'
import { useLoad, useSite } from '../state'
import { Badge } from '../values'

const path = '/v1/providers'

const limitFields = (provider?: Api['Provider']): Field[] => [
  { name: 'qps', label: 'Calls a second', type: 'number', initial: provider?.qps.toString(), isOptional: true },
  {
    name: 'daily_limit',
    label: 'Calls a day',
    type: 'number',
    initial: provider?.daily_limit?.toString(),
    isOptional: true,
  },
  { name: 'priority', label: 'Priority, lowest first', type: 'number', initial: String(provider?.priority ?? 1) },
]

const limitsOf = ({ qps, daily_limit, priority }: Values) => ({
  qps: qps ? Number(qps) : null,
  priority: Number(priority),
  daily_limit: daily_limit ? Number(daily_limit) : null,
})

async function add(values: Values): Promise<void> {
  const [name = '', ...rest] = values.header?.split(':') ?? []
  const headers = values.header && { [name.trim()]: rest.join(':').trim() }
  await post(path, { chain: values.chain, name: values.name, url: values.url, headers, ...limitsOf(values) })
}

function Controls({ provider }: { provider: Api['Provider'] }): JSX.Element {
  const own = `${path}/${provider.id}`
  const about = t('When a provider leaves, each open deposit is read again from the others.')
  return (
    <span class="actions">
      <Action
        label="Edit"
        fields={limitFields(provider)}
        run={async (values) => void (await patch(own, limitsOf(values)))}
      />
      <Action
        label={provider.disabled ? 'Enable' : 'Disable'}
        about={about}
        run={async () => void (await patch(own, { disabled: !provider.disabled }))}
      />
      {provider.source === 'api' && (
        <Action label="Delete" style="danger" about={about} run={async () => void (await remove(own))} />
      )}
    </span>
  )
}

const columns: Column<Api['Provider']>[] = [
  ['Name', (provider) => provider.name],
  [
    'Status',
    (provider) => (
      <>
        <Badge value={provider.state} /> {provider.reason}
      </>
    ),
    'wide',
  ],
  ['Calls a second', (provider) => provider.qps, 'number'],
  [
    'Calls today',
    ({ calls_today, daily_limit }) => grouped(calls_today) + (daily_limit ? ` / ${grouped(daily_limit)}` : ''),
    'number',
  ],
  ['', (provider) => <Controls provider={provider} />],
]

function PauseSwitch({ chain }: { chain: Api['Chain'] }): JSX.Element {
  const run = (action: string) => async (values: Values) =>
    void (await post(`/v1/chains/${chain.chain}/${action}`, values))
  if (chain.state === 'halted')
    return (
      <Action
        label="Resume"
        about={t("This accepts the providers' branch. Compare it with an explorer first.")}
        fields={[noteField]}
        run={run('resume')}
      />
    )
  if (chain.state === 'paused') return <Action label="Resume" fields={[noteField]} run={run('resume')} />
  return (
    <Action
      label="Pause"
      about={t('The scan goes on, and every credit is held.')}
      fields={[noteField]}
      run={run('pause')}
    />
  )
}

function Dismiss({ gap: { chain, from_block, to_block } }: { gap: Api['Gap'] }): JSX.Element {
  return (
    <Action
      label="Dismiss"
      about={t('depositd stops trying to trace these blocks. Reconciliation still checks the balances.')}
      fields={[noteField]}
      run={async ({ note }) => void (await post(`/v1/chains/${chain}/gaps/dismiss`, { note, from_block, to_block }))}
    />
  )
}

const gapColumns: Column<Api['Gap']>[] = [
  ['Blocks without traces', (gap) => `${grouped(gap.from_block)} – ${grouped(gap.to_block)}`],
  ['Status', () => t('Coins paid by contracts may be missing. Add a provider with call traces.'), 'wide'],
  ['', (gap) => <Dismiss gap={gap} />],
]

/** Shows the oldest gaps of a chain, and nothing if the chain has none. */
function Gaps({ chain }: { chain: string }): JSX.Element {
  const gapsPath = `/v1/chains/${chain}/gaps`
  const load = useLoad(gapsPath, () => list<Api['Gap']>(gapsPath))
  return <Await load={load}>{({ items }) => items.length > 0 && <Table items={items} columns={gapColumns} />}</Await>
}

export function Providers(): JSX.Element {
  const { chains } = useSite()
  const load = useLoad(path, () => list<Api['Provider']>(path))
  const fields: Field[] = [
    chainField(chains),
    { name: 'name', label: 'Name' },
    { name: 'url', label: 'URL', type: 'url' },
    { name: 'header', label: 'Header, as Name: value', isOptional: true },
    ...limitFields(),
  ]
  return (
    <>
      <Heading
        title={t('Providers')}
        actions={<Action label="Add a provider" style="primary" fields={fields} run={add} />}
      >
        {t('With two or more, a second one witnesses each credit.')}
      </Heading>
      <Await load={load}>
        {({ items }) =>
          chains.map((chain) => (
            <Card
              key={chain.chain}
              title={
                <>
                  {chain.chain} <Badge value={chain.state} />
                </>
              }
              actions={<PauseSwitch chain={chain} />}
            >
              <Table items={items.filter((provider) => provider.chain === chain.chain)} columns={columns} />
              <Gaps chain={chain.chain} />
            </Card>
          ))
        }
      </Await>
    </>
  )
}
