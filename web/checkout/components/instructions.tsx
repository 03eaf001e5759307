import type { JSX } from 'preact'
import { grouped } from '../../text/amount'
import { useTranslation } from '../language'
import { networkName } from '../networks'
import type { PaymentOption } from '../order'
import { CopyableValue } from './copyable_value'

interface Props {
  amount: string
  option: PaymentOption
  qrCode: string
}

/** Shows how much to send, and where to send it. */
export function Instructions({ amount, option, qrCode }: Props): JSX.Element {
  const t = useTranslation()
  const warning = t(
    'Send exactly {}, in one transfer, on {} only. If your exchange takes a fee, add it on top. Any other amount, asset or network will not pay this order, and may be lost.',
    `${grouped(amount)} ${option.asset}`,
    networkName(option.chain),
  )
  return (
    <div id="details">
      <p id="warning">{warning}</p>
      <img id="qr" width="200" height="200" src={qrCode} alt={t('The address as a QR code')} />
      <dl>
        <CopyableValue name="amount" label="Exact amount" value={amount}>
          <span class="sum">
            <span id="amount">{grouped(amount)}</span> <span id="asset">{option.asset}</span>
          </span>
        </CopyableValue>
        <CopyableValue name="address" label="Address" value={option.address ?? ''}>
          <code id="address">{option.address}</code>
        </CopyableValue>
      </dl>
    </div>
  )
}
