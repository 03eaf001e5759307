import type { JSX } from 'preact'
import { Action, chainField, noteField } from './action'
import { type Api, post } from './api'
import { t } from './language'
import { go, useSite } from './state'

/** A button that opens an exception for a customer's complaint. Without `chain`, the dialog asks for the transaction. */
export function Complaint({ chain, hash }: { chain?: string; hash?: string }): JSX.Element {
  const { chains } = useSite()
  const fields = chain
    ? [noteField]
    : [chainField(chains), { name: 'tx_hash', label: 'Transaction' as const }, noteField]
  return (
    <Action
      label="Open an exception"
      about={t("This records a customer's complaint, so that it can be credited, refunded or closed.")}
      fields={fields}
      run={async (values) =>
        go(`exceptions/${(await post<Api['Exception']>('/v1/exceptions', { chain, tx_hash: hash, ...values })).id}`)
      }
    />
  )
}
