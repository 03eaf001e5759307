// One box for anything that a customer might quote.
import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { Action } from '../action'
import { type Api, ApiError, awaitEnd, get, list, post, type Query } from '../api'
import { Complaint } from '../complaint'
import { t, type Text } from '../language'
import { Await, Card, type Column, Heading, Notice, Table } from '../layout'
import { currentPlace, linkTo, useLoad, useSite } from '../state'
import { Badge, Explorer, Money, Short } from '../values'
import { addressColumns } from './addresses'
import { depositColumns } from './deposits'
import { orderColumns } from './orders'
import { sweepColumns } from './sweeps'

const byPrefix: Record<string, [section: string, path: string] | undefined> = {
  dep: ['deposits', 'deposits'],
  po: ['orders', 'payment-orders'],
  exc: ['exceptions', 'exceptions'],
  addr: ['addresses', 'addresses'],
  sweep: ['sweeps', 'sweeps'],
  rec: ['reports', 'reconciliations'],
}

const verdicts: Record<Api['Verdict'], Text> = {
  missed: 'It paid one of your addresses, and the scan did not record it. A rescan will.',
  before_start:
    'It is from before the scan began or the address was imported. A rescan credits it, so check that no other system has.',
  not_scanned_yet: 'The scan has not reached its block yet. It will be recorded by itself.',
  recorded: 'It is recorded as a deposit.',
  dust: 'It is below the minimum, so it is not credited.',
  other_token: 'It sent one of your addresses a token that is not configured. It may be a fake.',
  sweep: 'It is part of a sweep.',
  untraced: 'The provider cannot trace its block, so it may have paid you through a contract. Check it in an explorer.',
  not_our_address: 'It paid none of your addresses.',
  no_transfer: 'It moved none of the assets that are configured.',
  failed: 'It failed on the chain, so no money moved.',
  unknown: 'It is in no block of this chain. It may be pending, or on another network.',
}

/** If the text is an explorer's link, the search uses the hash or the address in the link. */
const subjectOf = (text: string) => (/^https?:/.test(text) && /\w{25,}/.exec(text)?.[0]) || text
const isHash = (text: string) => /^(0x)?[0-9a-f]{64}$|^\w{80,88}$/i.test(text)

/** Text that a filter refuses, such as a user id as an address, matches nothing. */
function orNothing(error: unknown): undefined {
  if (!(error instanceof ApiError) || ![400, 404].includes(error.status)) throw error
}

async function matches<Item extends { id: string }>(path: string, ...queries: Query[]): Promise<Item[]> {
  const pages = await Promise.all(
    queries.map((query) => list<Item>(`/v1/${path}`, { ...query, limit: 20 }).catch(orNothing)),
  )
  return [...new Map(pages.flatMap((page) => page?.items ?? []).map((item) => [item.id, item])).values()]
}

async function find(text: string) {
  const [section, path] = byPrefix[/^([a-z]+)_[0-9a-f]{32}$/.exec(text)?.[1] ?? ''] ?? []
  if (path && (await get(`/v1/${path}/${text}`).catch(orNothing))) location.replace(linkTo(`${section}/${text}`))

  const asAddress = /^\w{25,62}$/.test(text) ? [{ address: text }] : []
  const onChain = isHash(text) ? [{ tx_hash: text }] : asAddress
  const [deposits, addresses, orders, sweeps] = await Promise.all([
    matches<Api['Deposit']>('deposits', { user_id: text }, { ledger_reference: text }, ...onChain),
    matches<Api['ListedAddress']>('addresses', { user_id: text }, ...asAddress),
    matches<Api['Order']>('payment-orders', { user_id: text }, { merchant_order_id: text }),
    matches<Api['Sweep']>('sweeps', ...onChain),
  ])
  return { deposits, addresses, orders, sweeps }
}

const transferColumns: Column<Api['Transaction']['transfers'][number]>[] = [
  [
    'Amount',
    (one) =>
      one.amount && one.asset ? (
        <Money amount={one.amount} asset={one.asset} />
      ) : (
        <>
          {t('{} units of', grouped(one.amount_raw))} <code>{one.contract}</code>
        </>
      ),
  ],
  ['Sender', (one) => <Short text={one.from_address} />],
  ['Recipient', (one) => <code>{one.to_address}</code>],
  ['Status', (one) => <Badge value={one.verdict} />],
]

function Rescan({ chain, hash }: { chain: string; hash: string }): JSX.Element {
  async function run(): Promise<string> {
    const { id } = await post<Api['Rescan']>(`/v1/chains/${chain}/rescans`, { tx_hash: hash })
    const rescan = await awaitEnd<Api['Rescan']>(`/v1/chains/${chain}/rescans/${id}`, 10)
    if (!rescan.ended_at) return t('The rescan waits for the block to be final, and goes on by itself.')
    return rescan.error ?? t('New deposits recorded: {}.', rescan.found)
  }
  return (
    <Action
      label="Rescan"
      style="primary"
      about={t('This reads the transaction again, and credits any deposit in it that is new.')}
      run={run}
    />
  )
}

function Explanation({ found }: { found: Api['Transaction'] }): JSX.Element {
  const { chain, tx_hash: hash, verdict } = found
  const actions = (
    <>
      <Explorer chain={chain} hash={hash} />
      {verdict === 'other_token' && <Complaint chain={chain} hash={hash} />}
      {['missed', 'before_start', 'not_scanned_yet'].includes(verdict) && <Rescan chain={chain} hash={hash} />}
    </>
  )
  return (
    <Card
      title={
        <>
          {t('On {}, in block {}', chain, grouped(found.block_number ?? 0))} <Badge value={verdict} />
        </>
      }
      actions={actions}
    >
      <p class="lead">{t(verdicts[verdict])}</p>
      {found.transfers.length > 0 && <Table items={found.transfers} columns={transferColumns} />}
    </Card>
  )
}

/** Each chain gets its own request, so a chain that is down does not hide the answers of the other chains. */
function ChainAnswer({ chain, hash }: { chain: string; hash: string }): JSX.Element | null {
  const ask = () =>
    get<Api['Transaction']>(`/v1/chains/${chain}/transactions/${hash}`)
      .catch(orNothing)
      .then((found) => ({ found }))
  const { data, error } = useLoad(hash, ask, 0)
  if (error) return <Notice tone="bad">{error}</Notice>
  if (!data) return <p class="aside loading">{t('Asking {}…', chain)}</p>
  if (!data.found) return null
  return data.found.verdict === 'unknown' ? (
    <p class="aside">
      <b>{chain}</b> {t(verdicts.unknown)}
    </p>
  ) : (
    <Explanation found={data.found} />
  )
}

function Results<Item extends { id: string }>({
  title,
  section,
  items,
  columns,
}: {
  title: Text
  section: string
  items: Item[]
  columns: Column<Item>[]
}): JSX.Element | null {
  if (items.length === 0) return null
  return (
    <Card title={t(title)} actions={items.length >= 20 && t('Only the latest are shown.')}>
      <Table items={items} columns={columns} link={(item) => linkTo(`${section}/${item.id}`)} />
    </Card>
  )
}

export function Search(): JSX.Element {
  const { chains } = useSite()
  const text = subjectOf(currentPlace().query.q ?? '')
  const load = useLoad(text, () => (text ? find(text) : Promise.reject(new Error(t('Nothing matches this search.')))))
  return (
    <>
      <Heading title={t('Search')}>
        <code>{text}</code>
      </Heading>
      <Await load={load}>
        {(found) => (
          <>
            <Results title="Deposits" section="deposits" items={found.deposits} columns={depositColumns} />
            <Results title="Orders" section="orders" items={found.orders} columns={orderColumns} />
            <Results title="Addresses" section="addresses" items={found.addresses} columns={addressColumns} />
            <Results title="Sweeps" section="sweeps" items={found.sweeps} columns={sweepColumns} />
            {Object.values(found).every((items) => items.length === 0) && (
              <Notice>
                {t(
                  isHash(text)
                    ? 'No deposit has this hash. This is what the chains say:'
                    : 'Nothing matches this search.',
                )}
              </Notice>
            )}
            {isHash(text) && found.deposits.length + found.sweeps.length === 0 && (
              <div class="answers">
                {chains.map(({ chain }) => (
                  <ChainAnswer key={chain} chain={chain} hash={text} />
                ))}
              </div>
            )}
          </>
        )}
      </Await>
    </>
  )
}
