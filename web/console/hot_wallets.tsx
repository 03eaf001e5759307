// The hot wallets, and the money that has left them without a known payout.
import type { JSX } from 'preact'
import { Action, type Field, type Values } from './action'
import { type Api, get, post } from './api'
import { t, type Text } from './language'
import { Await, Card, type Column, Facts, Notice, Table } from './layout'
import { useLoad } from './state'
import { Copy, Explorer, Money, Short } from './values'

const walletColumns: Column<Api['HotWallet']>[] = [
  ['Chain', (wallet) => wallet.chain],
  ['Address', (wallet) => <Copy text={wallet.address} />],
  [
    'Balances',
    (wallet) =>
      wallet.balances.map((balance) => (
        <div key={balance.asset}>
          <Money {...balance} />
        </div>
      )),
    'number',
  ],
]

const recoveryStages: Record<Api['Recovery'], Text> = {
  due: 'The process that sends payouts has not run since the restore.',
  displacing: 'Transactions from after the backup must expire or be replaced first.',
  auditing: 'depositd is reading the blocks from after the backup.',
  explaining: 'You must explain each outflow below.',
}

export function HotWallets(): JSX.Element {
  return (
    <Await load={useLoad('wallets', () => get<{ items: Api['HotWallet'][] }>('/v1/hot-wallets'))}>
      {({ items }) => (
        <>
          {items.map(
            ({ chain, recovery }) =>
              recovery && (
                <Notice key={chain} tone="warn">
                  {t('Payouts on {} have stopped because of a restore.', chain)} {t(recoveryStages[recovery])}
                </Notice>
              ),
          )}
          <Card title={t('Hot wallets')}>
            <Table items={items} columns={walletColumns} empty="No chain is set up for payouts." />
          </Card>
        </>
      )}
    </Await>
  )
}

const OutflowAmount = ({ amount, asset }: Api['Outflow']): JSX.Element => (
  <Money amount={amount} asset={asset ?? t('units of an unlisted asset')} />
)

const explanationFields: Field[] = [
  { name: 'merchant_payout_id', label: 'Your payout id', isOptional: true },
  { name: 'note', label: 'Note', type: 'paragraph', isOptional: true },
]

function Explain({ outflow }: { outflow: Api['Outflow'] }): JSX.Element {
  const { chain, tx_hash, to_address } = outflow
  async function explain(values: Values): Promise<void> {
    await post('/v1/hot-wallets/outflows/explain', { chain, tx_hash, to_address, ...values })
  }
  return (
    <Action
      label="Explain"
      about={t(
        'If this transaction paid a payout, enter the id of that payout from your ledger. Otherwise, write only a note.',
      )}
      details={
        <Facts
          rows={[
            ['Amount', <OutflowAmount {...outflow} />],
            ['Chain', chain],
            ['Recipient', <code>{to_address}</code>],
            ['Transaction', <code>{tx_hash}</code>],
          ]}
        />
      }
      fields={explanationFields}
      run={explain}
    />
  )
}

const outflowColumns: Column<Api['Outflow']>[] = [
  ['Amount', (outflow) => <OutflowAmount {...outflow} />, 'number'],
  ['Chain', (outflow) => outflow.chain],
  ['Recipient', (outflow) => <code>{outflow.to_address}</code>],
  [
    'Transaction',
    ({ chain, tx_hash }) => (
      <>
        <Short text={tx_hash} /> <Explorer chain={chain} hash={tx_hash} />
      </>
    ),
  ],
  [
    '',
    (outflow) => (
      <div class="actions">
        <Explain outflow={outflow} />
      </div>
    ),
  ],
]

/** The id keeps an open dialog with its own outflow when the list changes. */
const withId = (outflow: Api['Outflow']) => ({ ...outflow, id: JSON.stringify(outflow) })

export function Outflows(): JSX.Element {
  return (
    <Await load={useLoad('outflows', () => get<{ items: Api['Outflow'][] }>('/v1/hot-wallets/outflows'))}>
      {({ items }) =>
        items.length > 0 && (
          <Card title={t('Unexplained outflows')}>
            <Notice tone="warn">
              {t(
                'This money left a hot wallet without a known payout. If you cannot explain a transaction, someone else may have the key.',
              )}
            </Notice>
            <Table items={items.map(withId)} columns={outflowColumns} />
          </Card>
        )
      }
    </Await>
  )
}
