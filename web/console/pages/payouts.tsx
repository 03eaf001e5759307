import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { type Api, get, list } from '../api'
import { HotWallets, Outflows } from '../hot_wallets'
import { t } from '../language'
import { Await, Card, type Column, Facts, Heading, Json, Notice, Table } from '../layout'
import { chainFilter, type Filter, List, statusFilter } from '../list'
import { PayoutActions } from '../payout_actions'
import { linkTo, useLoad } from '../state'
import { Transactions } from '../transactions'
import { Badge, Copy, Explorer, Lookup, Money, Ref, Short, Time } from '../values'
import { payoutHolds, payoutStatuses } from '../words'

const path = '/v1/payouts'
const linkToPayout = (payout: Api['Payout']) => linkTo(`payouts/${payout.id}`)

const Status = ({ status, hold }: Api['Payout']): JSX.Element => (
  <>
    <Badge value={status} /> {hold && <Badge value={hold} />}
  </>
)

const columns: Column<Api['Payout']>[] = [
  ['Amount', (payout) => <Money {...payout} />, 'number'],
  [
    'Status',
    (payout) => (
      <>
        <Status {...payout} /> {payout.reason}
      </>
    ),
    'wide',
  ],
  ['Chain', (payout) => payout.chain],
  ['Recipient', (payout) => <Short text={payout.to_address} />],
  ['Your payout id', (payout) => <bdi>{payout.merchant_payout_id}</bdi>],
  ['Created', (payout) => <Time at={payout.created_at} />],
]

const queueColumns: Column<Api['Payout']>[] = [
  ['Amount', (payout) => <Money {...payout} />, 'number'],
  ['Chain', (payout) => payout.chain],
  ['Recipient', (payout) => <code>{payout.to_address}</code>],
  ['Requested by', (payout) => <bdi>{payout.requested_by}</bdi>],
  [
    '',
    (payout) => (
      <div class="actions">
        <PayoutActions payout={payout} />
      </div>
    ),
  ],
]

function ApprovalQueue(): JSX.Element {
  const query = { status: 'pending_approval' }
  return (
    <Await load={useLoad('queue', () => list<Api['Payout']>(path, query))}>
      {({ items, total, has_more }) => (
        <Card title={t('Approval queue')} actions={total > 0 && t('{} in all', grouped(total))}>
          <Table items={items} columns={queueColumns} link={linkToPayout} empty="No payout is waiting for approval." />
          {has_more && <footer>{t('Only the latest are shown.')}</footer>}
        </Card>
      )}
    </Await>
  )
}

const filters: Filter[] = [
  chainFilter,
  statusFilter(payoutStatuses),
  { name: 'hold', label: 'Hold', words: payoutHolds },
  { name: 'merchant_payout_id', label: 'Your payout id' },
  { name: 'user_id', label: 'User' },
  { name: 'address', label: 'Recipient' },
  { name: 'tx_hash', label: 'Transaction' },
]

export const Payouts = (): JSX.Element => (
  <>
    <Heading title={t('Payouts')}>{t('A hot wallet on each chain pays withdrawals and refunds.')}</Heading>
    <HotWallets />
    <Outflows />
    <ApprovalQueue />
    <List path={path} columns={columns} filters={filters} empty="No payout has been made yet." />
  </>
)

/** Shows the payouts that refund a deposit, if there are any. */
export function Refunds({ depositId }: { depositId: string }): JSX.Element {
  return (
    <Await load={useLoad(depositId, () => list<Api['Payout']>(path, { deposit_id: depositId }), 2)}>
      {({ items }) =>
        items.length > 0 && (
          <Card title={t('Refunds')}>
            <Table items={items} columns={columns} link={linkToPayout} />
          </Card>
        )
      }
    </Await>
  )
}

function Details({ payout }: { payout: Api['Payout'] }): JSX.Element {
  const { chain, tx_hash: hash, refund_of: refunded } = payout
  return (
    <Card title={t('Details')}>
      <Facts
        rows={[
          ['Your payout id', <bdi>{payout.merchant_payout_id}</bdi>],
          ['Chain', chain],
          ['Recipient', <Copy text={payout.to_address} />],
          ['User', payout.user_id && <Lookup text={payout.user_id} />],
          [
            'Refund of',
            refunded && <Ref section={refunded.startsWith('po_') ? 'orders' : 'exceptions'} id={refunded} />,
          ],
          [
            'Transaction',
            hash && (
              <>
                <Copy text={hash} /> <Explorer chain={chain} hash={hash} />
              </>
            ),
          ],
          ['Requested by', payout.requested_by && <bdi>{payout.requested_by}</bdi>],
          ['Approved by', payout.approved_by && <bdi>{payout.approved_by}</bdi>],
          [
            'History',
            payout.timeline.map((step, i) => (
              <div key={i}>
                <Time at={step.at} /> <Badge value={step.status} />
              </div>
            )),
          ],
          ['Metadata', payout.metadata && <Json value={payout.metadata} />],
        ]}
      />
    </Card>
  )
}

export function PayoutPage({ id }: { id: string }): JSX.Element {
  return (
    <Await load={useLoad(id, () => get<Api['Payout']>(`${path}/${id}`), 2)}>
      {(payout) => (
        <>
          <Heading
            title={
              <>
                <Money {...payout} /> <Status {...payout} />
              </>
            }
            actions={<PayoutActions payout={payout} />}
          >
            <Copy text={payout.id} />
          </Heading>
          {payout.reason && <Notice tone="warn">{payout.reason}</Notice>}
          <Details payout={payout} />
          <Transactions {...payout} />
        </>
      )}
    </Await>
  )
}
