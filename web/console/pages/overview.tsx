import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { type Api, get, list } from '../api'
import { BarChart } from '../chart'
import { t, type Text, word } from '../language'
import { Await, Card, type Column, Heading, Notice, Table } from '../layout'
import { currentPlace, linkTo, useLoad, useSite } from '../state'
import { Badge, formatDuration, Time } from '../values'
import { FundCards } from './sweeps'

function lagOf(chain: Api['Chain']): string {
  const blocks = Math.max(chain.head - chain.scanned - chain.scan_gap, 0)
  return blocks <= 1 ? t('None') : t('{} blocks, {}', grouped(blocks), formatDuration(blocks * chain.block_time_ms))
}

export const chainColumns: Column<Api['Chain']>[] = [
  ['Chain', (chain) => <b>{chain.chain}</b>],
  [
    'Status',
    (chain) => (
      <>
        <Badge value={chain.state} /> {chain.reason}
      </>
    ),
    'wide',
  ],
  ['Lag', lagOf],
  ['Head', (chain) => grouped(chain.head), 'number'],
  ['Final', (chain) => grouped(chain.finalized), 'number'],
  [
    'Providers',
    ({ providers }) => t('{} of {} up', providers.filter((one) => one.state === 'ok').length, providers.length),
    'number',
  ],
]

const poolColumns: Column<Api['Pool']>[] = [
  [
    'Chain',
    (pool) => (
      <>
        {pool.chain} · {word(pool.mode)} {pool.low && <Badge value="low" />}
      </>
    ),
  ],
  ['Available', (pool) => grouped(pool.available), 'number'],
  ['In use', (pool) => grouped(pool.allocated + pool.resting), 'number'],
  ['Total', (pool) => grouped(pool.total), 'number'],
]

const ranges: Record<string, Text> = { '1h': 'Last hour', '24h': 'Last 24 hours', '7d': 'Last 7 days' }

function Tile({
  title,
  value,
  href,
  needsAttention,
}: {
  title: Text
  value: number
  href: string
  needsAttention?: boolean
}): JSX.Element {
  return (
    <a class={`card tile ${needsAttention && value > 0 ? 'warn' : ''}`} href={href}>
      {t(title)}
      <b>{grouped(value)}</b>
    </a>
  )
}

function Charts({ spans }: { spans: Api['Stats']['items'] }): JSX.Element {
  const times = spans.map((span) => span.from)
  const byChain = useSite().chains.map(({ chain }): [string, number[]] => [
    chain,
    spans.map((span) => span.deposits[chain] ?? 0),
  ])
  const latencies: [string, number[]][] = [
    [t('99% within'), spans.map((span) => span.latency_p99_ms ?? 0)],
    [t('Half within'), spans.map((span) => span.latency_p50_ms ?? 0)],
  ]
  return (
    <div class="columns">
      <Card title={t('Deposits')}>
        <BarChart times={times} series={byChain} isStacked format={grouped} empty={t('No deposits in this period.')} />
      </Card>
      <Card title={t('Delivery latency')}>
        <BarChart times={times} series={latencies} format={formatDuration} empty={t('No deliveries in this period.')} />
      </Card>
    </div>
  )
}

export function Overview(): JSX.Element {
  const { chains, session } = useSite()
  const range = currentPlace().query.range ?? (session.sandbox ? '1h' : '24h')
  const load = useLoad(range, () =>
    Promise.all([
      get<Api['Stats']>('/v1/stats', { range }),
      list<Api['Alert']>('/v1/alerts', { status: 'open', limit: 5 }),
      list('/v1/exceptions', { status: 'open', limit: 1 }),
      list('/v1/webhook-deliveries', { status: 'dead_letter', limit: 1 }),
      get<{ pools: Api['Pool'][] }>('/v1/addresses/pools'),
    ]),
  )
  const choices = Object.entries(ranges).map(([name, title]) => (
    <a key={name} class="button" aria-current={name === range} href={linkTo('', { range: name })}>
      {t(title)}
    </a>
  ))

  return (
    <>
      <Heading title={t('Overview')} actions={choices} />
      <Await load={load}>
        {([stats, alerts, exceptions, deadLetters, { pools }]) => (
          <>
            {alerts.items.map((alert) => (
              <Notice key={alert.id} tone="warn">
                <b>
                  {word(alert.kind)} {alert.chain}
                </b>{' '}
                {alert.message}{' '}
                <small>
                  <Time at={alert.raised_at} />
                </small>
              </Notice>
            ))}
            <div class="tiles">
              <Tile
                title="Deposits"
                value={stats.items
                  .flatMap((span) => Object.values(span.deposits))
                  .reduce((sum, count) => sum + count, 0)}
                href={linkTo('deposits')}
              />
              <Tile
                title="Open exceptions"
                value={exceptions.total}
                href={linkTo('exceptions', { status: 'open' })}
                needsAttention
              />
              <Tile
                title="Open alerts"
                value={alerts.total}
                href={linkTo('alerts', { status: 'open' })}
                needsAttention
              />
              <Tile
                title="Dead letters"
                value={deadLetters.total}
                href={linkTo('deliveries', { status: 'dead_letter' })}
                needsAttention
              />
            </div>
            <Card title={t('Chains')}>
              <Table items={chains} columns={chainColumns} />
            </Card>
            <Charts spans={stats.items} />
            <FundCards />
            <Card title={t('Address pools')}>
              <Table
                items={pools.filter((pool) => pool.total > 0)}
                columns={poolColumns}
                empty="No pool is imported, so orders take fresh addresses from the wallet."
              />
            </Card>
          </>
        )}
      </Await>
    </>
  )
}
