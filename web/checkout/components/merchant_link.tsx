import type { JSX } from 'preact'
import { useEffect } from 'preact/hooks'
import { useTranslation } from '../language'
import type { Order } from '../order'
import { isPaymentUnderWay } from '../state'

const REDIRECT_MS = 3000

/** Links back to the merchant. Once the order is paid, the page also goes there by itself. */
export function MerchantLink({ order }: { order: Order }): JSX.Element | null {
  const t = useTranslation()
  const isPaid = order.status === 'finalized'
  const url = isPaid ? order.success_url : order.cancel_url

  useEffect(() => {
    if (!isPaid || !url) return
    const timer = setTimeout(() => location.assign(url), REDIRECT_MS)
    return () => clearTimeout(timer)
  }, [isPaid, url])

  if (!url || isPaymentUnderWay(order)) return null
  return (
    <footer>
      <a id="leave" href={url}>
        {t(isPaid ? 'Return to the merchant' : 'Go back')}
      </a>
    </footer>
  )
}
