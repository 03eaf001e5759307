import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { Action, type Field, type Values } from '../action'
import { type Api, get, list, post } from '../api'
import { t } from '../language'
import { Await, Card, type Column, Facts, Heading, Json, Notice, Table } from '../layout'
import { type Filter, List, statusFilter } from '../list'
import { hasParts, instructionFor, isUnpaid, OrderBadges, Price } from '../order_values'
import { refundAddressField, RefundWarning } from '../payout_actions'
import { go, linkTo, useLoad, useSite } from '../state'
import { Badge, Copy, Explorer, Lookup, Money, Ref, Time } from '../values'
import { orderStatuses } from '../words'
import { deliveryColumns } from './deliveries'
import { depositColumns } from './deposits'
import { exceptionColumns } from './exceptions'
import { Refunds } from './payouts'

export const orderColumns: Column<Api['Order']>[] = [
  ['Amount', (order) => <Price order={order} />, 'number'],
  ['Status', (order) => <OrderBadges order={order} />],
  ['Your order id', (order) => <bdi>{order.merchant_order_id}</bdi>],
  ['User', (order) => <bdi>{order.user_id}</bdi>],
  ['Created', (order) => <Time at={order.created_at} />],
  ['Expires', (order) => <Time at={order.expires_at} />],
]

const filters: Filter[] = [
  statusFilter(orderStatuses),
  { name: 'merchant_order_id', label: 'Your order id' },
  { name: 'user_id', label: 'User' },
]

export const Orders = (): JSX.Element => (
  <>
    <Heading title={t('Orders')} />
    <List path="/v1/payment-orders" columns={orderColumns} filters={filters} empty="No order has been made yet." />
  </>
)

const refundFields: Field[] = [
  { name: 'merchant_payout_id', label: 'Your payout id' },
  refundAddressField,
  { name: 'amount', label: 'Amount', isOptional: true },
]

function RefundOrder({ order, depositId }: { order: Api['Order']; depositId: string }): JSX.Element | undefined {
  // An order can accept several chains, so only its deposit says which chain the refund uses.
  const deposit = useLoad(depositId, () => get<Api['Deposit']>(`/v1/deposits/${depositId}`)).data
  async function refund(values: Values): Promise<void> {
    go(`payouts/${(await post<Api['Payout']>(`/v1/payment-orders/${order.id}/refunds`, values)).id}`)
  }
  return (
    deposit && (
      <Action
        label="Send a refund"
        needs="payouts"
        about={t(
          'The order was paid with {} {} on {}. Without an amount, the hot wallet sends all that is not refunded yet.',
          instructionFor(order, deposit)?.received ?? deposit.amount,
          deposit.asset,
          deposit.chain,
        )}
        details={<RefundWarning />}
        fields={refundFields}
        run={refund}
      />
    )
  )
}

function PendingPayment({ order, hash }: { order: Api['Order']; hash: string }): JSX.Element {
  const chain = useSite().chains.find(
    (one) => one.family === 'bitcoin' && order.accepted_assets.some((accepted) => accepted.chain === one.chain),
  )
  return (
    <Notice>
      {t('A payment for this order is in the mempool, and is waiting for a block.')} <Copy text={hash} isShort />{' '}
      {chain && <Explorer chain={chain.chain} hash={hash} />}
    </Notice>
  )
}

function CancelOrder({ order }: { order: Api['Order'] }): JSX.Element {
  return (
    <Action
      label="Cancel the order"
      style="danger"
      needs="merchant"
      about={t('A payment that comes later opens an exception.')}
      details={
        <>
          {order.pending_tx_hash && (
            <Notice tone="warn">
              {t('The customer has already sent a payment. If you cancel, that payment can no longer pay this order.')}
            </Notice>
          )}
          {hasParts(order) && (
            <Notice tone="warn">
              {t('The customer has already paid a part. If you cancel, each part opens an exception.')}
            </Notice>
          )}
        </>
      }
      run={async () => void (await post(`/v1/payment-orders/${order.id}/cancel`))}
    />
  )
}

function describeRange({ min_amount, max_amount }: Api['PaymentInstruction']): string {
  if (max_amount === null) return t('{} or more', grouped(min_amount))
  return min_amount === max_amount ? t('The exact amount') : `${grouped(min_amount)} – ${grouped(max_amount)}`
}

function instructionColumns({ currency }: Api['Order']): Column<Api['PaymentInstruction']>[] {
  const rate: Column<Api['PaymentInstruction']> = [
    'Rate',
    ({ asset, rate }) => rate && `1 ${asset} = ${grouped(rate.value)} ${currency} (${rate.sources.join(', ')})`,
  ]
  return [
    ['Chain', (one) => one.chain],
    ['Amount', (one) => <Money {...one} />, 'number'],
    ['Received', (one) => grouped(one.received), 'number'],
    ['Remaining', (one) => grouped(one.remaining), 'number'],
    ['Accepts', (one) => (one.partial_payments ? t('{}, also in parts', describeRange(one)) : describeRange(one))],
    ...(currency ? [rate] : []),
    [
      'Address',
      (one) => (
        <code>
          <Lookup text={one.address} />
        </code>
      ),
    ],
  ]
}

export function OrderPage({ id }: { id: string }): JSX.Element {
  const load = useLoad(id, () =>
    Promise.all([
      get<Api['OrderDetail']>(`/v1/payment-orders/${id}`),
      list<Api['Deposit']>('/v1/deposits', { payment_order_id: id, limit: 1000 }),
      list<Api['Exception']>('/v1/exceptions', { payment_order_id: id }),
      list<Api['Delivery']>('/v1/webhook-deliveries', { payment_order_id: id }),
    ]),
  )
  return (
    <Await load={load}>
      {([order, deposits, exceptions, deliveries]) => (
        <>
          <Heading
            title={
              <>
                <Price order={order} /> <OrderBadges order={order} />
              </>
            }
            actions={
              <>
                {isUnpaid(order) && <CancelOrder order={order} />}
                {order.status === 'finalized' && order.deposit_id && (
                  <RefundOrder order={order} depositId={order.deposit_id} />
                )}
              </>
            }
          >
            <Copy text={order.id} />
          </Heading>
          {order.pending_tx_hash && <PendingPayment order={order} hash={order.pending_tx_hash} />}
          <Card
            title={t('Details')}
            actions={
              <a href={order.checkout_url} target="_blank" rel="noreferrer">
                {t('Checkout page')} ↗
              </a>
            }
          >
            <Facts
              rows={[
                ['Your order id', <bdi>{order.merchant_order_id}</bdi>],
                ['User', order.user_id && <Lookup text={order.user_id} />],
                ['Deposit', order.deposit_id && <Ref section="deposits" id={order.deposit_id} />],
                ['Expires', <Time at={order.expires_at} />],
                [
                  'History',
                  order.timeline.map((step, i) => (
                    <div key={i}>
                      <Time at={step.at} /> <Badge value={step.to} />
                    </div>
                  )),
                ],
                ['Metadata', order.metadata && <Json value={order.metadata} />],
              ]}
            />
          </Card>
          <Card title={t('Pay to')}>
            <Table items={order.payment_instructions} columns={instructionColumns(order)} />
          </Card>
          {deposits.total > 0 && (
            <Card title={t('Deposits')}>
              <Table items={deposits.items} columns={depositColumns} link={(one) => linkTo(`deposits/${one.id}`)} />
            </Card>
          )}
          {order.deposit_id && <Refunds depositId={order.deposit_id} />}
          {exceptions.total > 0 && (
            <Card title={t('Exceptions')}>
              <Table
                items={exceptions.items}
                columns={exceptionColumns}
                link={(one) => linkTo(`exceptions/${one.id}`)}
              />
            </Card>
          )}
          <Card title={t('Deliveries')}>
            <Table items={deliveries.items} columns={deliveryColumns} link={(one) => linkTo(`deliveries/${one.id}`)} />
          </Card>
        </>
      )}
    </Await>
  )
}
