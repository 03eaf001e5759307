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

const depositFigures = [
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
const hotWalletFigures = [
  'opening',
  'imported',
  'internal',
  'credited',
  'rounding',
  'settled',
  'paid_out',
  'fees',
  'closing',
] as const
const signs: Record<string, string> = { opening: '', swept: '− ', paid_out: '− ', fees: '− ', closing: '= ' }

interface TotalsProps<Figure extends string> {
  totals: Record<Figure | 'asset', string>[]
  figures: readonly Figure[]
}

function Totals<Figure extends string>({ totals, figures }: TotalsProps<Figure>): JSX.Element {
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

const fiatColumns: Column<Api['Totals']>[] = [
  ['Credited', (one) => <Money amount={one.credited} asset={one.asset} />, 'number'],
  ['Value', ({ fiat }) => fiat && <Money amount={fiat.credited} asset={fiat.currency} />, 'number'],
  ['Deposits without a value', ({ fiat }) => fiat && grouped(fiat.unvalued), 'number'],
]

function HotWalletAccount({ wallet }: { wallet: NonNullable<Api['Report']['hot_wallet']> }): JSX.Element {
  const unexplained = wallet.unexplained_outflows
  return (
    <Card title={t('Hot wallet')}>
      <Facts
        rows={[
          ['Address', <code>{wallet.address}</code>],
          ['Payouts', t('{} paid, with fees of {} in the native coin', grouped(wallet.payouts), wallet.payout_fees)],
          ['Unexplained outflows', unexplained > 0 && <a href={linkTo('payouts')}>{grouped(unexplained)}</a>],
        ]}
      />
      <Totals totals={wallet.totals} figures={hotWalletFigures} />
    </Card>
  )
}

export function ReportPage({ id }: { id: string }): JSX.Element {
  const path = `/v1/reconciliations/${id}`
  return (
    <Await load={useLoad(id, () => get<Api['Report']>(path), 2)}>
      {({ chain, status, from, to, balances, credits, gas, totals, hot_wallet, mismatches = [] }) => (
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
              <Totals totals={totals} figures={depositFigures} />
            </Card>
          )}
          {totals?.some((one) => one.fiat) && (
            <Card title={t('Value when credited')}>
              <Table items={totals} columns={fiatColumns} />
            </Card>
          )}
          {hot_wallet && <HotWalletAccount wallet={hot_wallet} />}
        </>
      )}
    </Await>
  )
}
