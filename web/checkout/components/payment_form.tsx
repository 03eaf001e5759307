import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { useTranslation } from '../language'
import { useParameter } from '../link'
import type { Order } from '../order'
import type { PageView } from '../state'
import { Instructions } from './instructions'
import { optionKey, OptionPicker } from './option_picker'

/** Lets the payer choose an asset and a network, and then shows how to pay. */
export function PaymentForm({ order, view }: { order: Order; view: PageView }): JSX.Element {
  const t = useTranslation()
  const [chosenKey, choose] = useParameter('pay')
  // The payer's wish to pay again holds only until something more happens to the payments.
  const history = order.payments.map((payment) => payment.outcome).join()
  const [insistedAt, setInsistedAt] = useState<string>()
  if (view.warnsOfPayingTwice && insistedAt !== history) {
    return (
      <button id="pay-again" type="button" onClick={() => setInsistedAt(history)}>
        {t('Make a new payment anyway')}
      </button>
    )
  }

  // If there are several options, none is chosen at first, so that nobody pays on a network by default.
  const { options } = view
  const chosen = options.length === 1 ? options[0] : options.find((option) => optionKey(option) === chosenKey)
  return (
    <section id="payment">
      {options.length > 1 && <OptionPicker options={options} chosen={chosen} onChoose={choose} />}
      {chosen && <Instructions key={optionKey(chosen)} order={order} option={chosen} />}
    </section>
  )
}
