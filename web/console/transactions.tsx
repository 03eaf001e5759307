import type { JSX } from 'preact'
import type { Api } from './api'
import { t, word } from './language'
import { Card, type Column, Table } from './layout'
import { Badge, Explorer, Money, Short } from './values'

/** Shows the transactions of a sweep or a payout. */
export function Transactions({ chain, asset, transactions }: Api['Sweep'] | Api['Payout']): JSX.Element {
  const columns: Column<Api['OutgoingTransaction']>[] = [
    ['Step', (step) => word(step.kind)],
    [
      'Status',
      (step) => (
        <>
          <Badge value={step.status} /> {step.error}
        </>
      ),
      'wide',
    ],
    ['Amount', (step) => <Money amount={step.amount} asset={step.kind === 'transfer' ? asset : undefined} />, 'number'],
    ['Fee', (step) => step.fee ?? `≤ ${step.max_fee}`, 'number'],
    ['Recipient', (step) => <Short text={step.to_address} />],
    [
      'Transaction',
      (step) => (
        <>
          <Short text={step.tx_hash} /> <Explorer chain={chain} hash={step.tx_hash} />
        </>
      ),
    ],
  ]
  return (
    <Card title={t('Transactions')} actions={t('Fees and gas are in the native coin.')}>
      <Table items={transactions} columns={columns} />
    </Card>
  )
}
