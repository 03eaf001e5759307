import type { JSX } from 'preact'
import { useTranslation } from '../language'
import { networkName } from '../networks'
import type { PaymentOption } from '../order'

export const optionKey = (option: PaymentOption): string => `${option.chain}.${option.asset}`

interface Props {
  options: PaymentOption[]
  chosen: PaymentOption | undefined
  onChoose: (key: string) => void
}

/** The picker takes one line, so that any number of options leaves room for the address on a small phone. */
export function OptionPicker({ options, chosen, onChoose }: Props): JSX.Element {
  const t = useTranslation()
  return (
    <select
      id="options"
      aria-label={t('Choose what to pay with')}
      value={chosen ? optionKey(chosen) : ''}
      onChange={(event) => onChoose(event.currentTarget.value)}
    >
      <option value="" disabled>
        {t('Choose what to pay with')}
      </option>
      {options.map((option) => (
        <option key={optionKey(option)} value={optionKey(option)}>
          {option.asset} · {networkName(option.chain)}
        </option>
      ))}
    </select>
  )
}
