import type { ComponentChildren, JSX } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { useTranslation } from '../language'

interface Props {
  title?: string | null
  description?: string | null
  children: ComponentChildren
}

/** Shows the merchant's title and description, and uses the title for the browser's tab. */
export function Header({ title, description, children }: Props): JSX.Element {
  const t = useTranslation()
  const heading = title ?? t('Payment')
  useLayoutEffect(() => {
    document.title = heading
  }, [heading])
  return (
    <header>
      <div>
        <h1 id="title">{heading}</h1>
        {description && <p id="description">{description}</p>}
      </div>
      {children}
    </header>
  )
}
