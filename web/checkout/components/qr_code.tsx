import type { JSX } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { useTranslation } from '../language'

interface Props {
  url: string
  label: string
  /** The time of the server's latest reply. After each reply, an image that has failed is tried again. */
  repliedAt: string
}

/** Shows the image of a QR code, or says why the image is missing. */
export function QrCode({ url, label, repliedAt }: Props): JSX.Element {
  const t = useTranslation()
  const [state, setState] = useState<'loading' | 'shown' | 'failed'>('loading')
  useEffect(() => setState((before) => (before === 'failed' ? 'loading' : before)), [repliedAt])
  return (
    <div id="code">
      {state === 'loading' && <p>{t('Loading…')}</p>}
      {state === 'failed' ? (
        <p id="no-qr">{t('The QR code needs a connection. You can still copy the address.')}</p>
      ) : (
        <img
          id="qr"
          width="200"
          height="200"
          src={url}
          alt={label}
          hidden={state === 'loading'}
          onLoad={() => setState('shown')}
          onError={() => setState('failed')}
        />
      )}
    </div>
  )
}
