// The checkout page, where a payer sees how to pay an order and follows the payment.
import { type JSX, render } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { languageNames, languageOf, otherLanguage } from '../text/translation'
import { Countdown } from './components/countdown'
import { Header } from './components/header'
import { MerchantLink } from './components/merchant_link'
import { PaymentForm } from './components/payment_form'
import { Price } from './components/price'
import { Receipt } from './components/receipt'
import { OfflineNotice, Status } from './components/status'
import { LanguageContext, localeOf } from './language'
import { useParameter } from './link'
import { useLiveOrder } from './polling'
import { pageView } from './state'

function Checkout(): JSX.Element {
  const [tag, setTag] = useParameter('lang')
  const language = languageOf(tag ?? navigator.language)
  const { order, millisecondsLeft, isOffline } = useLiveOrder()
  const view = pageView(order, millisecondsLeft)
  const isPayable = view.options.length > 0
  useLayoutEffect(() => {
    document.documentElement.lang = localeOf(language)
  }, [language])

  return (
    <LanguageContext.Provider value={language}>
      <main>
        <Header order={order}>
          <button id="language" type="button" onClick={() => setTag(otherLanguage(language))}>
            {languageNames[otherLanguage(language)]}
          </button>
        </Header>
        <div id="summary">
          {order && <Price order={order} />}
          {isPayable && <Countdown millisecondsLeft={millisecondsLeft} />}
        </div>
        <Status view={view} />
        {isOffline && <OfflineNotice />}
        {order && (
          <>
            {isPayable && <PaymentForm order={order} view={view} />}
            {order.description && <p id="description">{order.description}</p>}
            <MerchantLink view={view} />
            <Receipt order={order} />
          </>
        )}
      </main>
    </LanguageContext.Provider>
  )
}

render(<Checkout />, document.body)
