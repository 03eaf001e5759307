// Shows what has arrived for the order, and what the payer can quote to the merchant.
import type { ComponentChildren, JSX } from 'preact'
import { coins } from '../amounts'
import { type Text, useLocale, useTranslation } from '../language'
import { networkName } from '../networks'
import type { Order, Payment, Problem, Transaction } from '../order'
import { CopyableValue } from './copyable_value'

const outcomes: Record<Payment['outcome'], Text> = {
  counted: 'It counts for this order.',
  in_review: 'The merchant will review it.',
  reviewed: 'The merchant has reviewed it. Ask them for the result.',
  refunding: 'The merchant is sending a refund.',
  refunded: 'The merchant has sent a refund.',
  dropped: 'The network has dropped it, so it has not arrived.',
}

const problems: Record<Problem, Text> = {
  underpaid: 'This is less than the order asks for.',
  overpaid: 'This is more than the order asks for.',
  wrong_asset: 'The order does not take this asset.',
  wrong_chain: 'The order does not take this network.',
  late_payment: 'This arrived after the order had closed.',
  duplicate_payment: 'The order already had a payment.',
}

function Moment({ at }: { at: string }): JSX.Element {
  const text = new Date(at).toLocaleString(useLocale(), { dateStyle: 'medium', timeStyle: 'long' })
  return <time dateTime={at}>{text}</time>
}

function TransactionItem(props: { transaction: Transaction; children: ComponentChildren }): JSX.Element {
  const t = useTranslation()
  const { tx_hash: hash, explorer_url: url } = props.transaction
  return (
    <li>
      {props.children}
      <code>{hash}</code>
      {url && (
        <a href={url} target="_blank" rel="noreferrer">
          {t('View in a block explorer')}
        </a>
      )}
    </li>
  )
}

function PaymentItem({ payment }: { payment: Payment }): JSX.Element {
  const t = useTranslation()
  const problem = payment.outcome !== 'counted' && payment.outcome !== 'dropped' && payment.problem
  return (
    <TransactionItem transaction={payment}>
      <strong>
        {coins(payment.amount, payment.asset)} · {networkName(payment.chain)}
      </strong>
      <span data-outcome={payment.outcome}>
        {problem && `${t(problems[problem])} `}
        {t(outcomes[payment.outcome])}
      </span>
      <Moment at={payment.at} />
    </TransactionItem>
  )
}

function Totals({ order }: { order: Order }): JSX.Element {
  const t = useTranslation()
  const paid = order.options.filter((option) => option.received !== '0')
  return (
    <>
      {paid.length > 0 && <dt>{t('Received')}</dt>}
      {paid.map(({ chain, asset, amount, received, excess }) => (
        <dd key={chain + asset} class="received">
          {received === amount ? coins(received, asset) : t('{} of {}', coins(received, asset), coins(amount, asset))}
          {excess !== '0' && t('. For the extra {}, contact the merchant.', coins(excess, asset))}
        </dd>
      ))}
    </>
  )
}

export function Receipt({ order }: { order: Order }): JSX.Element {
  const t = useTranslation()
  const { pending, payments, paid_at: paidAt } = order
  return (
    <section id="receipt">
      {paidAt && <h2>{t('Receipt')}</h2>}
      <dl>
        <Totals order={order} />
        {paidAt && (
          <>
            <dt>{t('Paid at')}</dt>
            <dd id="paid-at">
              <Moment at={paidAt} />
            </dd>
          </>
        )}
        <CopyableValue name="reference" label={t('Reference to quote to the merchant')} value={order.id}>
          <code id="reference">{order.id}</code>
        </CopyableValue>
      </dl>
      <ul id="payments">
        {pending && (
          <TransactionItem transaction={pending}>
            <strong>{networkName(pending.chain)}</strong>
            <span>{t('It is waiting for a block.')}</span>
          </TransactionItem>
        )}
        {payments.map((payment, index) => <PaymentItem key={index} payment={payment} />).reverse()}
      </ul>
    </section>
  )
}
