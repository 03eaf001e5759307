// Buttons that make things happen on the simulated chains.
import type { JSX } from 'preact'
import { Action, chainField, type Field, type Values } from '../action'
import { type Api, list, post } from '../api'
import { t, type Text } from '../language'
import { Await, Card, Heading, Table } from '../layout'
import { go, linkTo, useLoad, useSite } from '../state'
import { depositColumns } from './deposits'
import { chainColumns } from './overview'

const pay =
  (route: string) =>
  async ({ place = '', user_id, amount }: Values) => {
    const [asset, , chain] = place.split(' ')
    const { address } = await post<Api['Address']>('/v1/addresses', { chain, user_id })
    await post(`/v1/sandbox/${route}`, { chain, asset, address, amount })
  }

async function underpay(): Promise<void> {
  const order = await post<Api['Order']>('/v1/payment-orders', {
    merchant_order_id: `demo-${Date.now()}`,
    amount: '100',
    accepted_assets: [{ chain: 'tron', asset: 'USDT' }],
    expires_at: new Date(Date.now() + 3_600_000).toISOString(),
  })
  for (const { chain, asset, address } of order.payment_instructions)
    await post('/v1/sandbox/pay', { chain, asset, address, amount: '99' })
}

const payoutFields: Field[] = [
  { name: 'to_address', label: 'Recipient', initial: 'TQ5NMqJjhpQGK7YJbESKtNCo86PJ89ujio' },
  { name: 'amount', label: 'Amount', initial: '25' },
]

async function payOut(values: Values): Promise<void> {
  const request = { merchant_payout_id: `demo-${Date.now()}`, chain: 'tron', asset: 'USDT', ...values }
  go(`payouts/${(await post<Api['Payout']>('/v1/payouts', request)).id}`)
}

export function Sandbox(): JSX.Element {
  const { chains } = useSite()
  const latest = useLoad('latest', () => list<Api['Deposit']>('/v1/deposits', { limit: 8 }), 1)
  const payment: Field[] = [
    {
      name: 'place',
      label: 'Asset',
      choices: chains.flatMap(({ chain, assets }) => assets.map((asset) => `${asset} · ${chain}`)).reverse(),
    },
    { name: 'user_id', label: 'User', initial: '2' },
    { name: 'amount', label: 'Amount', initial: '250.5' },
  ]
  const outage: Field[] = [chainField(chains), { name: 'seconds', label: 'Seconds', type: 'number', initial: '45' }]
  const trials: [Text, Text, Field[], (values: Values) => Promise<unknown>][] = [
    ['Pay', 'A user pays their address, and is credited once it is final.', payment, pay('pay')],
    ['Underpay', 'An order for 100 USDT gets 99, which opens an exception.', [], underpay],
    ['Pay out', 'The hot wallet on TRON pays USDT. Above 1,000, a second key must approve.', payoutFields, payOut],
    ['Cause a reorg', 'A payment is seen, and then lost with its block.', payment, pay('reorg')],
    [
      'Break a provider',
      'The chain degrades, raises an alert after 30 s, and then recovers.',
      outage,
      ({ chain, seconds }) => post('/v1/sandbox/outage', { chain, seconds: Number(seconds) }),
    ],
  ]
  return (
    <>
      <Heading title={t('Sandbox')}>
        {t('These chains are simulated. Never send real money to their addresses.')}
      </Heading>
      <div class="tiles">
        {trials.map(([label, about, fields, run]) => (
          <div key={label} class="card tile">
            <p>{t(about)}</p>
            <Action
              label={label}
              style="primary"
              about={t(about)}
              fields={fields}
              run={async (values) => void (await run(values))}
            />
          </div>
        ))}
      </div>
      <Card title={t('Deposits')}>
        <Await load={latest}>
          {({ items }) => <Table items={items} columns={depositColumns} link={(one) => linkTo(`deposits/${one.id}`)} />}
        </Await>
      </Card>
      <Card title={t('Chains')}>
        <Table items={chains} columns={chainColumns} />
      </Card>
    </>
  )
}
