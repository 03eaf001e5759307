import type { JSX } from 'preact'
import { money } from '../amounts'
import { useTranslation } from '../language'
import type { Order } from '../order'

/** Shows the price of an order that is priced in a fiat currency. */
export function Price({ order }: { order: Order }): JSX.Element | null {
  const t = useTranslation()
  if (!order.currency) return null
  return (
    <p>
      {t('Price')} <strong id="price">{money(order.amount, order.currency)}</strong>
    </p>
  )
}
