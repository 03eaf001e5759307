import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { Action, chainField, type Field, type Values } from '../action'
import { type Api, get, type Page, post } from '../api'
import { t } from '../language'
import { Await, Card, type Column, Facts, Heading, Notice, Table } from '../layout'
import { chainFilter, type Filter, List, statusFilter } from '../list'
import { currentPlace, go, linkTo, useLoad, useSite } from '../state'
import { Transactions } from '../transactions'
import { Badge, Copy, Lookup, Money, Short, Time } from '../values'
import { sweepStatuses } from '../words'

interface FundLevels {
  totals: Api['Funds'][]
  gas_wallets: Api['GasWallet'][]
}

const totalColumns: Column<Api['Funds']>[] = [
  ['Chain', (funds) => funds.chain],
  ['Amount', (funds) => <Money {...funds} />, 'number'],
]

const gasColumns: Column<Api['GasWallet']>[] = [
  ['Chain', (wallet) => wallet.chain],
  ['Address', (wallet) => <Copy text={wallet.address} isShort />],
  [
    'Balance',
    (wallet) => (
      <>
        {wallet.balance && <Money amount={wallet.balance} asset={wallet.asset} />}{' '}
        {wallet.shortfall !== '0' && <span class="badge bad">{t('lacks {}', grouped(wallet.shortfall))}</span>}
      </>
    ),
    'number',
  ],
]

export function FundCards(): JSX.Element {
  return (
    <Await load={useLoad('funds', () => get<FundLevels>('/v1/balances', { limit: 1 }))}>
      {({ totals, gas_wallets }) => (
        <div class="columns">
          <Card title={t('Unswept funds')}>
            <Table
              items={totals.filter((funds) => funds.amount !== '0')}
              columns={totalColumns}
              empty="No address holds final funds."
            />
          </Card>
          <Card title={t('Gas wallets')}>
            <Table items={gas_wallets} columns={gasColumns} empty="No chain uses a gas wallet." />
          </Card>
        </div>
      )}
    </Await>
  )
}

async function startSweeps(values: Values): Promise<string | undefined> {
  const { batch, total } = await post<Page<unknown> & { batch: string }>('/v1/sweeps', {
    ...values,
    dry_run: Boolean(values.dry_run),
  })
  if (total === 0) return t('No address has reached the minimum, or each has a sweep under way.')
  go('sweeps', { batch })
}

function StartSweep(): JSX.Element | null {
  const chains = useSite().chains.filter((chain) => chain.sweeps)
  const fields: Field[] = [
    chainField(chains),
    { name: 'asset', label: 'Asset', choices: [...new Set(chains.flatMap((chain) => chain.assets))], isOptional: true },
    { name: 'min_amount', label: 'Minimum amount', isOptional: true },
    { name: 'address', label: 'Address', isOptional: true },
    { name: 'dry_run', label: 'Only show the steps and their cost', type: 'checkbox' },
  ]
  return chains.length ? (
    <Action
      label="Start a sweep"
      style="primary"
      about={t('Final funds go to the treasury that the config names.')}
      fields={fields}
      run={startSweeps}
    />
  ) : null
}

const balanceColumns: Column<Api['Balance']>[] = [
  ['Amount', (balance) => <Money {...balance} />, 'number'],
  ['Chain', (balance) => balance.chain],
  [
    'Address',
    (balance) => (
      <code>
        <Lookup text={balance.address} />
      </code>
    ),
  ],
  ['User', (balance) => <bdi>{balance.user_id}</bdi>],
  ['Failed sweeps', (balance) => balance.failed_sweeps || '', 'number'],
]

export const Balances = (): JSX.Element => (
  <>
    <Heading title={t('Balances')} actions={<StartSweep />} />
    <FundCards />
    <List
      path="/v1/balances"
      columns={balanceColumns}
      filters={[chainFilter, { name: 'asset', label: 'Asset' }]}
      hasPages={false}
      empty="No address holds final funds."
    />
  </>
)

export const sweepColumns: Column<Api['Sweep']>[] = [
  ['Amount', (sweep) => <Money {...sweep} />, 'number'],
  [
    'Status',
    (sweep) => (
      <>
        <Badge value={sweep.status} /> {sweep.reason}
      </>
    ),
    'wide',
  ],
  ['Chain', (sweep) => sweep.chain],
  ['Address', (sweep) => <Short text={sweep.address} />],
  [
    'Fee',
    (sweep) =>
      sweep.dry_run ? `≤ ${sweep.transactions.map((step) => step.max_fee).join(' + ') || 0}` : grouped(sweep.fee),
    'number',
  ],
  ['Created', (sweep) => <Time at={sweep.created_at} />],
]

const filters: Filter[] = [chainFilter, statusFilter(sweepStatuses), { name: 'address', label: 'Address' }]

export function Sweeps(): JSX.Element {
  const { batch } = currentPlace().query
  return (
    <>
      <Heading title={t('Sweeps')} actions={<StartSweep />}>
        {batch && (
          <>
            {t('These are the sweeps of one request.')} <a href={linkTo('sweeps')}>{t('All')}</a>
          </>
        )}
      </Heading>
      <List
        path="/v1/sweeps"
        columns={sweepColumns}
        filters={filters}
        fixed={{ batch }}
        empty="Nothing has been swept yet."
      />
    </>
  )
}

export function SweepPage({ id }: { id: string }): JSX.Element {
  const cancel = (
    <Action label="Cancel the sweep" style="danger" run={async () => void (await post(`/v1/sweeps/${id}/cancel`))} />
  )
  return (
    <Await load={useLoad(id, () => get<Api['Sweep']>(`/v1/sweeps/${id}`), 2)}>
      {(sweep) => (
        <>
          <Heading
            title={
              <>
                <Money {...sweep} /> <Badge value={sweep.status} />
              </>
            }
            actions={!sweep.ended_at && sweep.transactions.length === 0 && cancel}
          >
            <Copy text={sweep.id} />
          </Heading>
          {sweep.reason && <Notice tone="warn">{sweep.reason}</Notice>}
          <Card title={t('Details')}>
            <Facts
              rows={[
                ['Chain', sweep.chain],
                [
                  'Address',
                  <code>
                    <Lookup text={sweep.address} />
                  </code>,
                ],
                ['By', sweep.by ?? t('The schedule')],
                ['Created', <Time at={sweep.created_at} />],
                ['Ended', sweep.ended_at && <Time at={sweep.ended_at} />],
              ]}
            />
          </Card>
          <Transactions {...sweep} />
        </>
      )}
    </Await>
  )
}
