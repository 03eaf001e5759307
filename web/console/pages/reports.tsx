import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { Action, chainField, type Field, type Values } from '../action'
import { type Api, get, post } from '../api'
import { t, word } from '../language'
import { Await, Card, type Column, Facts, Heading, Table } from '../layout'
import { chainFilter, List } from '../list'
import { go, linkTo, useLoad, useSite } from '../state'
import { Badge, Money, Time } from '../values'

const columns: Column<Api['Report']>[] = [
  ['Chain', (report) => report.chain],
  ['Status', (report) => <Badge value={report.status} />],
  ['From', (report) => <Time at={report.from} />],
  ['To', (report) => <Time at={report.to} />],
  ['Balances checked', (report) => grouped(report.balances.checked), 'number'],
  ['By', (report) => <bdi>{report.by ?? t('The schedule')}</bdi>],
]

async function reconcile({ chain, from }: Values): Promise<void> {
  go(`reports/${(await post<Api['Report']>('/v1/reconciliations', { chain, from: from && `${from}T00:00:00Z` })).id}`)
}

export function Reports(): JSX.Element {
  const fields: Field[] = [
    chainField(useSite().chains),
    { name: 'from', label: 'From', type: 'date', isOptional: true },
  ]
  return (
    <>
      <Heading
        title={t('Reconciliation')}
        actions={
          <Action
            label="Reconcile"
            style="primary"
            about={t('This compares the books with the chain, for today in UTC or from an earlier day.')}
            fields={fields}
            run={reconcile}
          />
        }
      />
      <List
        path="/v1/reconciliations"
        columns={columns}
        filters={[chainFilter]}
        empty="Each chain gets a report every day."
      />
    </>
  )
}

const figures = [
  'opening',
  'imported',
  'credited',
  'rounding',
  'held',
  'settled',
  'dust',
  'internal',
  'historical',
  'swept',
  'fees',
  'closing',
] as const
const signs: Record<string, string> = { opening: '', swept: '− ', fees: '− ', closing: '= ' }

function Totals({ totals }: { totals: Api['Totals'][] }): JSX.Element {
  return (
    <div class="scroll">
      <table>
        <thead>
          <tr>
            <th />
            {totals.map(({ asset }) => (
              <th key={asset} class="number">
                {asset}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {figures.map((figure) => (
            <tr key={figure}>
              <td>
                {signs[figure] ?? '+ '}
                {word(figure)}
              </td>
              {totals.map((one) => (
                <td key={one.asset} class="number">
                  {grouped(one[figure])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

const mismatchColumns: Column<Api['Mismatch']>[] = [
  ['Address', (one) => <code>{one.address}</code>],
  ['Amount', (one) => <Money amount={one.difference} asset={one.asset} />, 'number'],
]

export function ReportPage({ id }: { id: string }): JSX.Element {
  const path = `/v1/reconciliations/${id}`
  return (
    <Await load={useLoad(id, () => get<Api['Report']>(path), 2)}>
      {({ chain, status, from, to, balances, credits, gas, totals, mismatches = [] }) => (
        <>
          <Heading
            title={
              <>
                {chain} <Badge value={status} />
              </>
            }
            actions={
              totals && (
                <a class="button" href={`${path}?format=csv`} download={`${id}.csv`}>
                  {t('Export CSV')}
                </a>
              )
            }
          >
            <Time at={from} /> – <Time at={to} />
          </Heading>
          <Card title={t('Details')}>
            <Facts
              rows={[
                ['Balances checked', `${grouped(balances.checked)} / ${grouped(balances.due)}`],
                [
                  'Credited',
                  credits &&
                    t(
                      '{} deposits, {} events, {} delivered',
                      grouped(credits.deposits),
                      grouped(credits.events),
                      grouped(credits.delivered),
                    ),
                ],
                [
                  'Sweeps',
                  gas &&
                    t(
                      '{} final; top-ups {}; fees {} and {}',
                      grouped(gas.sweeps),
                      gas.top_ups,
                      gas.gas_wallet_fees,
                      gas.address_fees,
                    ),
                ],
              ]}
            />
          </Card>
          {mismatches.length > 0 && (
            <Card title={word('balance_mismatch')}>
              <Table
                items={mismatches}
                columns={mismatchColumns}
                link={(one) => linkTo(`exceptions/${one.exception_id}`)}
              />
            </Card>
          )}
          {totals && (
            <Card title={t('Total')}>
              <Totals totals={totals} />
            </Card>
          )}
        </>
      )}
    </Await>
  )
}
