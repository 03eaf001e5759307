import type { ComponentChildren, JSX } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { type Text, useTranslation } from '../language'

const CONFIRMATION_MS = 1500

interface Props {
  name: string
  label: Text
  /** The text for the clipboard. A wallet may misread the commas of an amount as it is shown. */
  value: string
  children: ComponentChildren
}

/** A row of a description list, with a button that copies the row's value. */
export function CopyableValue({ name, label, value, children }: Props): JSX.Element {
  const t = useTranslation()
  const shown = useRef<HTMLSpanElement>(null)
  const [isCopied, setCopied] = useState(false)

  /** A payer who selects the text and copies it by hand also gets the plain value. */
  function replaceCopiedText(event: ClipboardEvent): void {
    event.clipboardData?.setData('text/plain', value)
    event.preventDefault()
  }

  async function copy(): Promise<void> {
    if (shown.current) getSelection()?.selectAllChildren(shown.current)
    // The browser offers `navigator.clipboard` only over HTTPS.
    if (navigator.clipboard) await navigator.clipboard.writeText(value)
    else if (!document.execCommand('copy')) return
    setCopied(true)
    setTimeout(() => setCopied(false), CONFIRMATION_MS)
  }

  return (
    <>
      <dt>{t(label)}</dt>
      <dd onCopy={replaceCopiedText}>
        <span ref={shown}>{children}</span>
        <button type="button" data-copies={name} onClick={() => void copy()}>
          {t(isCopied ? 'Copied' : 'Copy')}
        </button>
      </dd>
    </>
  )
}
