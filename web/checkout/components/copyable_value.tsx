import type { ComponentChildren, JSX } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import { useTranslation } from '../language'

const CONFIRMATION_MS = 1500

interface Props {
  name: string
  label: string
  /** The text for the clipboard. A wallet may misread the commas of an amount as it is shown. */
  value: string
  children: ComponentChildren
}

/** Returns false if the browser refuses. The text must be selected already. */
async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text)
    return true
  } catch {
    // The browser offers `navigator.clipboard` only over HTTPS, and the browsers inside apps often deny it.
    return document.execCommand('copy')
  }
}

/** A row of a description list, with a button that copies the row's value. */
export function CopyableValue({ name, label, value, children }: Props): JSX.Element {
  const t = useTranslation()
  const shown = useRef<HTMLSpanElement>(null)
  const [result, setResult] = useState<'copied' | 'refused'>()
  useEffect(() => {
    if (result !== 'copied') return
    const timer = setTimeout(() => setResult(undefined), CONFIRMATION_MS)
    return () => clearTimeout(timer)
  }, [result])

  /** A payer who selects the text and copies it by hand also gets the plain value. */
  function replaceCopiedText(event: ClipboardEvent): void {
    event.clipboardData?.setData('text/plain', value)
    event.preventDefault()
  }

  async function copy(): Promise<void> {
    if (shown.current) getSelection()?.selectAllChildren(shown.current)
    setResult((await copyText(value)) ? 'copied' : 'refused')
  }

  return (
    <>
      <dt>{label}</dt>
      <dd onCopy={replaceCopiedText}>
        <span ref={shown}>{children}</span>
        <button type="button" data-copies={name} onClick={() => void copy()}>
          {t(result === 'copied' ? 'Copied' : 'Copy')}
        </button>
      </dd>
      {result === 'refused' && (
        <dd class="hint">
          <span role="alert">{t('The text is selected. Press and hold it, or press Ctrl+C, to copy it.')}</span>
        </dd>
      )}
    </>
  )
}
