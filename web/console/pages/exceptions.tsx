import type { JSX } from 'preact'
import { Action, type Field, noteField, type Values } from '../action'
import { type Api, get, post } from '../api'
import { Complaint } from '../complaint'
import { t, type Text, word } from '../language'
import { Await, Card, type Column, Facts, Heading, Notice, Table } from '../layout'
import { chainFilter, type Filter, List, statusFilter } from '../list'
import { instructionFor, isUnpaid, OrderBadges, Price } from '../order_values'
import { refundAddressField, RefundWarning } from '../payout_actions'
import { useLoad } from '../state'
import { Badge, Copy, Explorer, Lookup, Money, Ref, Short, Time } from '../values'
import { exceptionKinds, exceptionStatuses } from '../words'
import { Refunds } from './payouts'

function Sum({ deposit, mismatch }: Api['Exception']): JSX.Element | null {
  if (deposit) return <Money {...deposit} />
  return mismatch && <Money amount={mismatch.difference} asset={mismatch.asset} />
}

export const exceptionColumns: Column<Api['Exception']>[] = [
  ['Kind', (exception) => word(exception.kind)],
  [
    'Status',
    (exception) => (
      <>
        <Badge value={exception.status} /> {exception.resolution && word(exception.resolution.action)}
      </>
    ),
  ],
  ['Amount', (exception) => <Sum {...exception} />, 'number'],
  ['Chain', (exception) => exception.chain],
  ['Transaction', (exception) => <Short text={exception.tx_hash} />],
  ['Created', (exception) => <Time at={exception.created_at} />],
]

const filters: Filter[] = [
  statusFilter(exceptionStatuses),
  { name: 'kind', label: 'Kind', words: exceptionKinds },
  chainFilter,
]

export const Exceptions = (): JSX.Element => (
  <>
    <Heading title={t('Exceptions')} actions={<Complaint />}>
      {t('Money that fits no rule stays here until a person resolves it.')}
    </Heading>
    <List path="/v1/exceptions" columns={exceptionColumns} filters={filters} empty="Nothing needs your attention." />
  </>
)

const causes: Record<Api['ExceptionKind'], Text> = {
  underpaid: "It is less than the order's amount.",
  overpaid: "It is more than the order's amount.",
  wrong_asset: 'The order does not accept this asset.',
  wrong_chain: 'The address was not given out for this chain.',
  late_payment: 'It came after the order had ended.',
  duplicate_payment: 'The order was already paid.',
  unmatched: 'No order or user fits it.',
  retired_address: 'The address was retired.',
  reported: 'It was opened from a complaint.',
  rejected_by_merchant: 'Your ledger has refused the credit.',
  balance_mismatch:
    "The address's balance differs from the books. If it has more, find the transaction and search for its hash.",
  contradicted_credit: 'A later reading shows another amount than was final. Compare the transaction with an explorer.',
  already_settled:
    'Staff may have refunded or settled this money before it was found. Check that before you credit it.',
  internal_transfer:
    "The money came from one of your own wallets or addresses. Credit it if it is a customer's withdrawal.",
  unlisted_asset: 'The config did not list this asset when the money came.',
  paid_before_restore:
    'The order was paid before a restore. Credit it, unless your records show that the payment was refunded or settled.',
}

const acceptableKinds: Api['ExceptionKind'][] = ['underpaid', 'overpaid', 'late_payment', 'paid_before_restore']

/** Returns the order's instruction for the asset that the exception's deposit is in. */
function followedInstruction({ deposit, evidence }: Api['Exception']): Api['PaymentInstruction'] | undefined {
  return deposit && evidence.payment_order ? instructionFor(evidence.payment_order, deposit) : undefined
}

function canAccept({ kind, deposit, evidence: { payment_order: order } }: Api['Exception']): boolean {
  const isPayable = order !== null && (isUnpaid(order) || order.status === 'expired')
  return isPayable && acceptableKinds.includes(kind) && !deposit?.settlement
}

function Resolutions({ exception }: { exception: Api['Exception'] }): JSX.Element {
  const { deposit, rejection, evidence } = exception
  const resolve = (action: Api['Resolution']) => async (values: Values) => {
    const after = await post<Api['Exception']>(`/v1/exceptions/${exception.id}/resolve`, { action, ...values })
    if (after.history.at(-1)?.proposed) return t('It is proposed. A second key must now do the same.')
  }
  const owner = deposit?.user_id ?? evidence.payment_order?.user_id ?? evidence.address?.user_id ?? undefined
  const user: Field = { name: 'user_id', label: 'User', initial: owner, isOptional: true }
  // After a restore, depositd can demand a reference, as a sign that the ledger was checked.
  const ledgerCheck: Field = { name: 'reference', label: 'Ledger reference', isOptional: true }
  const instruction = followedInstruction(exception)
  const isAcceptable = instruction !== undefined && canAccept(exception)
  // A rejected credit is refunded as a whole, with all the parts of its order.
  const wholeCredit = rejection && deposit?.payment_order_id ? instruction?.received : undefined
  return (
    <>
      <Action
        label="Ignore"
        about={t('This closes it, and credits nothing.')}
        fields={[noteField]}
        run={resolve('ignore')}
      />
      <Action
        label="Settled elsewhere"
        about={t('Your ledger has dealt with it in another way.')}
        fields={[{ name: 'reference', label: 'Ledger reference' }, noteField]}
        run={resolve('settled_externally')}
      />
      <Action
        label="Refunded"
        about={t('This records a refund that you have sent. It sends nothing.')}
        fields={[{ name: 'tx_hash', label: 'Transaction' }, noteField]}
        run={resolve('refunded')}
      />
      {deposit && (!deposit.settlement || rejection) && (
        <Action
          label="Send a refund"
          about={t('The hot wallet sends {} {} on {}.', wholeCredit ?? deposit.amount, deposit.asset, exception.chain)}
          details={<RefundWarning />}
          fields={[refundAddressField, noteField]}
          run={resolve('refund')}
        />
      )}
      {rejection && (
        <Action
          label="Notify again"
          style="primary"
          about={t('The same event is sent again, under the same id.')}
          fields={[noteField]}
          run={resolve('notify')}
        />
      )}
      {deposit && !deposit.settlement && (
        <Action
          label="Credit"
          style={isAcceptable ? undefined : 'primary'}
          about={t('This sends a credit event for {} {}. It cannot be taken back.', deposit.amount, deposit.asset)}
          details={
            isAcceptable && (
              <Notice tone="warn">{t('The order stays unpaid. To pay the order, accept the payment.')}</Notice>
            )
          }
          fields={[user, ...(exception.predates_restore ? [ledgerCheck] : []), noteField]}
          run={resolve('credit')}
        />
      )}
      {deposit && isAcceptable && (
        <Action
          label="Accept the payment"
          style="primary"
          about={t(
            'The order asks for {} {}. This deposit of {} {} pays the order, with any other parts that have arrived. You cannot undo this.',
            instruction.amount,
            instruction.asset,
            deposit.amount,
            deposit.asset,
          )}
          fields={[ledgerCheck, noteField]}
          run={resolve('accept')}
        />
      )}
    </>
  )
}

const stepColumns: Column<Api['ExceptionStep']>[] = [
  ['Time', (step) => <Time at={step.at} />],
  ['Action', (step) => (step.proposed ? t('Proposed: {}', word(step.action)) : word(step.action))],
  ['By', (step) => <bdi>{step.by}</bdi>],
  [
    'Note',
    (step) => (
      <bdi>
        {[
          step.note,
          step.user_id,
          step.reference,
          step.to_address,
          step.tx_hash,
          step.verified === false && t('Unverified'),
        ]
          .filter(Boolean)
          .join(' · ')}
      </bdi>
    ),
    'wide',
  ],
]

export function ExceptionPage({ id }: { id: string }): JSX.Element {
  return (
    <Await load={useLoad(id, () => get<Api['Exception']>(`/v1/exceptions/${id}`), 2)}>
      {(exception) => {
        const { deposit, rejection, mismatch, tx_hash: hash, evidence } = exception
        const order = evidence.payment_order
        const instruction = followedInstruction(exception)
        const address = deposit?.to_address ?? mismatch?.address
        return (
          <>
            <Heading
              title={
                <>
                  {word(exception.kind)} <Badge value={exception.status} />
                </>
              }
              actions={exception.status === 'open' && <Resolutions exception={exception} />}
            >
              {t(causes[exception.kind])}
            </Heading>
            {exception.predates_restore && (
              <Notice tone="warn">
                {t('It is older than a restore. Check that it was not settled since the backup.')}
              </Notice>
            )}
            <Card title={t('Evidence')}>
              <Facts
                rows={[
                  [
                    'Amount',
                    (deposit ?? mismatch) && (
                      <>
                        <Sum {...exception} /> {deposit && <Badge value={deposit.status} />}
                      </>
                    ),
                  ],
                  ['Chain', exception.chain],
                  ['Deposit', deposit && <Ref section="deposits" id={deposit.id} />],
                  [
                    'Transaction',
                    hash && (
                      <>
                        <Copy text={hash} /> <Explorer chain={exception.chain} hash={hash} />
                      </>
                    ),
                  ],
                  [
                    'Address',
                    address && (
                      <code>
                        <Lookup text={address} />
                      </code>
                    ),
                  ],
                  ['User', evidence.address?.user_id && <Lookup text={evidence.address.user_id} />],
                  [
                    'Order',
                    order && (
                      <>
                        <Price order={order} /> <OrderBadges order={order} /> <bdi>{order.merchant_order_id}</bdi>{' '}
                        <Ref section="orders" id={order.id} />
                      </>
                    ),
                  ],
                  ['Amount asked for', order?.currency && instruction && <Money {...instruction} />],
                  ['Expires', order && <Time at={order.expires_at} />],
                  [
                    'Reply',
                    rejection && (
                      <bdi>
                        {rejection.code}: {rejection.message}
                      </bdi>
                    ),
                  ],
                ]}
              />
            </Card>
            {deposit && <Refunds depositId={deposit.id} />}
            <Card title={t('History')}>
              <Table items={exception.history} columns={stepColumns} />
            </Card>
          </>
        )
      }}
    </Await>
  )
}
