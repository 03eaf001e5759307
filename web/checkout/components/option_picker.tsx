import type { JSX } from 'preact'
import { useTranslation } from '../language'
import { networkName } from '../networks'
import type { PaymentOption } from '../order'

interface Props {
  options: PaymentOption[]
  chosenIndex: number | undefined
  onChoose: (index: number) => void
}

export function OptionPicker({ options, chosenIndex, onChoose }: Props): JSX.Element {
  const t = useTranslation()
  return (
    <fieldset>
      <legend>{t('Choose what to pay with')}</legend>
      <div id="options">
        {options.map((option, index) => (
          <label key={index}>
            <input type="radio" name="option" checked={index === chosenIndex} onChange={() => onChoose(index)} />
            {option.asset} · {networkName(option.chain)}
          </label>
        ))}
      </div>
    </fieldset>
  )
}
