import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { grouped } from '../../text/amount'
import { coins, roundedRate } from '../amounts'
import { useTranslation } from '../language'
import { networkName } from '../networks'
import type { Order, PaymentOption } from '../order'
import { addressQrUrl, walletQrUrl } from '../requests'
import { CopyableValue } from './copyable_value'
import { QrCode } from './qr_code'

interface Props {
  order: Order
  option: PaymentOption
}

function QrCodes({ order, option }: Props): JSX.Element {
  const t = useTranslation()
  const [hasAmount, setHasAmount] = useState(false)
  const index = order.options.indexOf(option)
  const url = hasAmount ? walletQrUrl(index, option.remaining) : addressQrUrl(index)
  const label = t(hasAmount ? 'The address and the amount as a QR code' : 'The address as a QR code')
  return (
    <div id="codes">
      {/* The key replaces the image, so a previous code never stays beside a new amount. */}
      <QrCode key={url} url={url} label={label} repliedAt={order.now} />
      {option.has_wallet_qr && (
        <label>
          <input id="with-amount" type="checkbox" checked={hasAmount} onChange={() => setHasAmount(!hasAmount)} />
          {t('Include the amount (for wallets, not exchanges)')}
        </label>
      )}
    </div>
  )
}

/** Shows how much to send, and where to send it. */
export function Instructions({ order, option }: Props): JSX.Element {
  const t = useTranslation()
  const network = networkName(option.chain)
  const warning = option.partial_payments
    ? 'Send {} on {} only. If your exchange takes a fee, add it on top. Any other asset or network will not pay this order, and may be lost.'
    : 'Send exactly {}, in one transfer, on {} only. If your exchange takes a fee, add it on top. Any other amount, asset or network will not pay this order, and may be lost.'
  const amountLabel = option.received === '0' ? 'Amount to send' : 'Still to send'
  return (
    <div id="details">
      <dl>
        <CopyableValue name="amount" label={t(amountLabel)} value={option.remaining}>
          <span class="sum">
            <span id="amount">{grouped(option.remaining)}</span> <span id="asset">{option.asset}</span>
          </span>
        </CopyableValue>
        <CopyableValue name="address" label={t('Address on {}', network)} value={option.address ?? ''}>
          <code id="address">{option.address}</code>
        </CopyableValue>
      </dl>
      <p id="warning">{t(warning, coins(option.remaining, option.asset), network)}</p>
      {option.wallet_uri && (
        <a id="wallet" href={option.wallet_uri}>
          {t('Open in wallet')}
        </a>
      )}
      <QrCodes order={order} option={option} />
      {option.rate && order.currency && (
        <p id="rate">
          {t(
            '1 {} = {}. This rate is fixed for the order. The amount is rounded up, and includes any markup of the merchant.',
            option.asset,
            roundedRate(option.rate, order.currency),
          )}
        </p>
      )}
    </div>
  )
}
