// The checkout page, where a payer sees how to pay an order and follows the payment.
import { type JSX, render } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { languageNames, otherLanguage } from '../text/translation'
import { Header } from './components/header'
import { MerchantLink } from './components/merchant_link'
import { Payment } from './components/payment'
import { OfflineNotice, Status } from './components/status'
import { initialLanguage, LanguageContext } from './language'
import { useLiveOrder } from './polling'
import { pageState } from './state'

function Checkout(): JSX.Element {
  const [language, setLanguage] = useState(initialLanguage)
  const { order, millisecondsLeft, isOffline } = useLiveOrder()
  const state = pageState(order, millisecondsLeft)
  useLayoutEffect(() => {
    document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en'
  }, [language])

  return (
    <LanguageContext.Provider value={language}>
      <main>
        <Header title={order?.title} description={order?.description}>
          <button id="language" type="button" onClick={() => setLanguage(otherLanguage)}>
            {languageNames[otherLanguage(language)]}
          </button>
        </Header>
        <Status state={state} />
        {isOffline && <OfflineNotice />}
        {order && state === 'created' && <Payment order={order} millisecondsLeft={millisecondsLeft} />}
        {order && <MerchantLink order={order} />}
      </main>
    </LanguageContext.Provider>
  )
}

render(<Checkout />, document.body)
