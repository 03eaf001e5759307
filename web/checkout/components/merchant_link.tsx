import type { JSX } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { useTranslation } from '../language'
import type { PageView } from '../state'

const REDIRECT_MS = 5000

/**
 * Links back to the merchant. The page goes there by itself only once, and only if the order was paid while the page
 * was open. Whoever comes back to a paid order has come for the receipt.
 */
export function MerchantLink({ view }: { view: PageView }): JSX.Element | null {
  const t = useTranslation()
  const { exitUrl } = view
  const isPaid = view.state === 'finalized'
  const [stays, setStays] = useState(isPaid)
  const redirectUrl = view.mayRedirect && !stays ? exitUrl : null

  useEffect(() => {
    if (!redirectUrl) return
    const timer = setTimeout(() => location.assign(redirectUrl), REDIRECT_MS)
    // The browser may keep the page with its timers, and resume it when the payer presses Back.
    function stay(): void {
      clearTimeout(timer)
      setStays(true)
    }
    addEventListener('pagehide', stay)
    return () => {
      clearTimeout(timer)
      removeEventListener('pagehide', stay)
    }
  }, [redirectUrl])

  if (!exitUrl) return null
  return (
    <footer>
      <a id="leave" href={exitUrl}>
        {t(isPaid ? 'Return to the merchant' : 'Go back')}
      </a>
      {redirectUrl && (
        <button id="stay" type="button" onClick={() => setStays(true)}>
          {t('Stay on this page')}
        </button>
      )}
    </footer>
  )
}
