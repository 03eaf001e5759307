// The decisions that a person takes about a payout.
import type { JSX } from 'preact'
import { Action, type Field, noteField, type Values } from './action'
import { type Api, post } from './api'
import { t } from './language'
import { Facts, Notice } from './layout'
import { useSite } from './state'
import { Money } from './values'

/** The field starts empty. The sender of a deposit is often an exchange, where a refund would be lost. */
export const refundAddressField: Field = { name: 'to_address', label: 'Address that the customer gave you' }

export const RefundWarning = (): JSX.Element => (
  <Notice tone="warn">
    {t(
      "Ask the customer for an address. The sender's address may belong to an exchange, where a refund would be lost.",
    )}
  </Notice>
)

/** The address is shown in full, because a forged address can have the same start and end as the real address. */
function Payment({ payout }: { payout: Api['Payout'] }): JSX.Element {
  return (
    <Facts
      rows={[
        ['Amount', <Money {...payout} />],
        ['Chain', payout.chain],
        ['Recipient', <code>{payout.to_address}</code>],
        ['Your payout id', <bdi>{payout.merchant_payout_id}</bdi>],
        ['User', payout.user_id && <bdi>{payout.user_id}</bdi>],
        ['Requested by', payout.requested_by && <bdi>{payout.requested_by}</bdi>],
      ]}
    />
  )
}

export function PayoutActions({ payout }: { payout: Api['Payout'] }): JSX.Element {
  const isOwnRequest = payout.requested_by === useSite().session.name
  const needsApproval = payout.status === 'pending_approval'
  const details = <Payment payout={payout} />
  const send = (action: string, fixed?: Values) => async (values: Values) => {
    await post(`/v1/payouts/${payout.id}/${action}`, { ...values, ...fixed })
  }
  return (
    <>
      {needsApproval && isOwnRequest && <small>{t('Another key must approve.')}</small>}
      {!payout.ended_at && payout.status !== 'sending' && (
        <Action
          label="Cancel the payout"
          style="danger"
          needs="payouts"
          about={t('depositd will not pay this payout, and tells your ledger so.')}
          details={details}
          run={send('cancel')}
        />
      )}
      {needsApproval && !isOwnRequest && (
        <Action
          label="Approve"
          style="primary"
          about={t('Check the amount and the whole address. A payment cannot be taken back.')}
          details={details}
          run={send('approve')}
        />
      )}
      {payout.hold === 'restored' && (
        <Action
          label="Release"
          style="primary"
          about={t('Release the payout only if your ledger shows that it is still unpaid and was not canceled.')}
          details={details}
          run={send('release')}
        />
      )}
      {payout.hold === 'review' && (
        <>
          <Action
            label="Resolve as failed"
            style="danger"
            about={t('Choose this only if the recipient was not paid. Your ledger will then release the money.')}
            details={details}
            fields={[noteField]}
            run={send('resolve', { status: 'failed' })}
          />
          <Action
            label="Resolve as paid"
            style="primary"
            about={t('Choose this only if an explorer shows that the recipient was paid.')}
            details={details}
            fields={[noteField]}
            run={send('resolve', { status: 'finalized' })}
          />
        </>
      )}
    </>
  )
}
