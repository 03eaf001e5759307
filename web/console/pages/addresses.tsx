import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { Action, chainField, type Field, noteField, type Values } from '../action'
import { type Api, get, list, patch, request, withQuery } from '../api'
import { t, word } from '../language'
import { Await, Card, type Column, Facts, Heading, Table } from '../layout'
import { chainFilter, type Filter, List, statusFilter } from '../list'
import { linkTo, useLoad, useSite } from '../state'
import { Badge, Copy, Lookup, Money, Ref, Time } from '../values'
import { addressModes, addressStatuses } from '../words'
import { depositColumns } from './deposits'

const fundsOf = ({ balances }: Api['ListedAddress']) =>
  balances.map((funds, i) => (
    <div key={i} title={funds.chain}>
      <Money {...funds} />
    </div>
  ))

export const addressColumns: Column<Api['ListedAddress']>[] = [
  ['Address', (address) => <code>{address.address}</code>],
  ['Chain', (address) => address.chain ?? address.family],
  ['User', (address) => <bdi>{address.user_id}</bdi>],
  ['Mode', (address) => word(address.mode)],
  ['Status', (address) => <Badge value={address.status} />],
  ['Balance', fundsOf, 'number'],
]

const filters: Filter[] = [
  chainFilter,
  { name: 'mode', label: 'Mode', words: addressModes },
  statusFilter(addressStatuses),
  { name: 'user_id', label: 'User' },
]

interface ColumnReading {
  heading: string | null
  read_as: string | null
}

interface ImportOutcome {
  imported: number
  unchanged: number
  columns?: ColumnReading[]
}

function describeColumn({ heading, read_as }: ColumnReading): string {
  if (heading === null) return t('The list has no header, so each line is read as an address.')
  return read_as ? t('The column “{}” is read as {}.', heading, read_as) : t('The column “{}” is not read.', heading)
}

/** The console sends the file unchanged, so the gateway reads the file like any other import. */
async function importFile({ mode, chain, dry_run }: Values, form: FormData): Promise<string> {
  const file = form.get('file') as File
  const headers = { 'Content-Type': file.name.toLowerCase().endsWith('.json') ? 'application/json' : 'text/csv' }
  const path = withQuery('/v1/addresses/import', { mode, chain, dry_run: dry_run && 'true' })
  const { imported, unchanged, columns } = await request<ImportOutcome>('POST', path, { headers, body: file })
  const outcome = t(
    dry_run ? '{} would be imported, and {} are there already.' : '{} were imported, and {} were there already.',
    grouped(imported),
    grouped(unchanged),
  )
  return [outcome, ...(columns ?? []).map(describeColumn)].join(' ')
}

export function Addresses(): JSX.Element {
  const fields: Field[] = [
    { name: 'file', label: 'File', type: 'file' },
    { name: 'mode', label: 'Mode', choices: Object.keys(addressModes), areWords: true },
    { ...chainField(useSite().chains), isOptional: true },
    { name: 'dry_run', label: 'Only check it', type: 'checkbox' },
  ]
  const about = t('CSV with the columns address and user_id, or one address on each line. Up to 100,000 rows.')
  return (
    <>
      <Heading
        title={t('Addresses')}
        actions={<Action label="Import" style="primary" about={about} fields={fields} run={importFile} />}
      />
      <List
        path="/v1/addresses"
        columns={addressColumns}
        filters={filters}
        empty="Ask the API for a user's address, or import a list."
      />
    </>
  )
}

const allocationColumns: Column<Api['Allocation']>[] = [
  ['Order', (one) => <Ref section="orders" id={one.payment_order_id} />],
  ['Amount', (one) => <Money amount={one.amount} />, 'number'],
  ['From', (one) => <Time at={one.from} />],
  ['To', (one) => <Time at={one.until} />],
]

export function AddressPage({ id }: { id: string }): JSX.Element {
  const path = `/v1/addresses/${id}`
  const load = useLoad(id, async () => {
    const address = await get<Api['AddressDetail']>(path)
    return { address, deposits: await list<Api['Deposit']>('/v1/deposits', { address: address.address, limit: 20 }) }
  })
  const retire = (
    <Action
      label="Retire"
      style="danger"
      about={t('It stays watched, and money to it opens an exception. Its user gets a new one.')}
      run={async () => void (await patch(path, { status: 'retired' }))}
    />
  )
  const correctUser = (
    <Action
      label="Correct the user"
      about={t('Deposits that are not yet credited go to this user too. Credits that were sent do not change.')}
      fields={[{ name: 'user_id', label: 'User' }, noteField]}
      run={async (values) => void (await patch(path, values))}
    />
  )
  return (
    <Await load={load}>
      {({ address, deposits }) => (
        <>
          <Heading
            title={
              <>
                {t('Address')} <Badge value={address.status} />
              </>
            }
            actions={
              <>
                {(address.mode === 'permanent' ||
                  (address.counts_from_block === null && address.allocations.length === 0)) &&
                  correctUser}
                {address.status !== 'retired' && retire}
              </>
            }
          >
            <Copy text={address.address} />
          </Heading>
          <Card title={t('Details')}>
            <Facts
              rows={[
                ['User', address.user_id && <Lookup text={address.user_id} />],
                ['Label', address.label],
                ['Chain', address.chain ?? address.family],
                ['Mode', word(address.mode)],
                ['Balance', address.balances.length ? fundsOf(address) : '0'],
                ['Derivation index', address.derivation_index],
                ['Counts from block', address.counts_from_block],
                ['Created', <Time at={address.created_at} />],
              ]}
            />
          </Card>
          <Card
            title={t('Deposits')}
            actions={deposits.has_more && <a href={linkTo('deposits', { address: address.address })}>{t('All')}</a>}
          >
            <Table
              items={deposits.items}
              columns={depositColumns}
              link={(one) => linkTo(`deposits/${one.id}`)}
              empty="No deposit has come yet."
            />
          </Card>
          {address.allocations.length > 0 && (
            <Card title={t('Orders')}>
              <Table items={address.allocations} columns={allocationColumns} />
            </Card>
          )}
        </>
      )}
    </Await>
  )
}
