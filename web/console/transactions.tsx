import type { JSX } from 'preact'
import type { Api } from './api'
import { t, type Text, word } from './language'
import { Card, type Column, Table } from './layout'
import { useSite } from './state'
import { Badge, Explorer, Money, Short } from './values'

const feeNotes: Record<string, Text | undefined> = {
  bitcoin: 'Fees are in the native coin. If a transaction is shared, each sweep or payout shows its part of the fee.',
  solana: 'Fees are in the native coin, and include rent. If sweeps share a transaction, one shows the whole fee.',
}

/** Shows the transactions of a sweep or a payout. */
export function Transactions({ chain, asset, transactions }: Api['Sweep'] | Api['Payout']): JSX.Element {
  const family = useSite().chains.find((one) => one.chain === chain)?.family ?? ''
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
          <Short text={step.tx_hash} /> {step.output_index !== null && t('output {}', step.output_index)}{' '}
          <Explorer chain={chain} hash={step.tx_hash} />
        </>
      ),
    ],
  ]
  return (
    <Card title={t('Transactions')} actions={t(feeNotes[family] ?? 'Fees and gas are in the native coin.')}>
      <Table items={transactions} columns={columns} />
    </Card>
  )
}
