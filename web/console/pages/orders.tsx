import type { JSX } from 'preact'
import { Action, type Field, type Values } from '../action'
import { type Api, get, list, post } from '../api'
import { t } from '../language'
import { Await, Card, type Column, Facts, Heading, Json, Table } from '../layout'
import { type Filter, List, statusFilter } from '../list'
import { refundAddressField, RefundWarning } from '../payout_actions'
import { go, linkTo, useLoad } from '../state'
import { Badge, Copy, Lookup, Money, Ref, Time } from '../values'
import { orderStatuses } from '../words'
import { deliveryColumns } from './deliveries'
import { exceptionColumns } from './exceptions'
import { Refunds } from './payouts'

const assetsOf = (order: Api['BareOrder']) => [...new Set(order.accepted_assets.map((one) => one.asset))].join(' / ')

export const orderColumns: Column<Api['Order']>[] = [
  ['Amount', (order) => <Money amount={order.amount} asset={assetsOf(order)} />, 'number'],
  ['Status', (order) => <Badge value={order.status} />],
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

function RefundOrder({ id, depositId }: { id: string; depositId: string }): JSX.Element | undefined {
  // An order can accept several chains, so only its deposit says which chain the refund uses.
  const deposit = useLoad(depositId, () => get<Api['Deposit']>(`/v1/deposits/${depositId}`)).data
  async function refund(values: Values): Promise<void> {
    go(`payouts/${(await post<Api['Payout']>(`/v1/payment-orders/${id}/refunds`, values)).id}`)
  }
  return (
    deposit && (
      <Action
        label="Send a refund"
        needs="payouts"
        about={t(
          'The order was paid with {} {} on {}. Without an amount, the hot wallet sends all that is not refunded yet.',
          deposit.amount,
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

export function OrderPage({ id }: { id: string }): JSX.Element {
  const load = useLoad(id, () =>
    Promise.all([
      get<Api['OrderDetail']>(`/v1/payment-orders/${id}`),
      list<Api['Exception']>('/v1/exceptions', { payment_order_id: id }),
      list<Api['Delivery']>('/v1/webhook-deliveries', { payment_order_id: id }),
    ]),
  )
  const cancel = (
    <Action
      label="Cancel the order"
      style="danger"
      needs="merchant"
      about={t('A payment that comes later opens an exception.')}
      run={async () => void (await post(`/v1/payment-orders/${id}/cancel`))}
    />
  )
  return (
    <Await load={load}>
      {([order, exceptions, deliveries]) => (
        <>
          <Heading
            title={
              <>
                <Money amount={order.amount} asset={assetsOf(order)} /> <Badge value={order.status} />
              </>
            }
            actions={
              <>
                {['created', 'reverted'].includes(order.status) && cancel}
                {order.status === 'finalized' && order.deposit_id && (
                  <RefundOrder id={id} depositId={order.deposit_id} />
                )}
              </>
            }
          >
            <Copy text={order.id} />
          </Heading>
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
                ['Transaction', order.pending_tx_hash && <code>{order.pending_tx_hash}</code>],
                ['Expires', <Time at={order.expires_at} />],
                [
                  'Pay to',
                  order.payment_instructions.map((one, i) => (
                    <div key={i}>
                      <code>
                        <Lookup text={one.address} />
                      </code>{' '}
                      {one.asset} · {one.chain}
                    </div>
                  )),
                ],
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
