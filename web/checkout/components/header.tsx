import type { ComponentChildren, JSX } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { useTranslation } from '../language'
import type { Order } from '../order'

interface Props {
  order: Order | null | undefined
  children: ComponentChildren
}

/** Shows the shop and the order's title, and names the browser's tab after them. */
export function Header({ order, children }: Props): JSX.Element {
  const t = useTranslation()
  const heading = order?.title ?? t('Payment')
  const shop = order?.shop_name
  useLayoutEffect(() => {
    document.title = shop ? `${heading} · ${shop}` : heading
  }, [heading, shop])
  return (
    <header>
      {order?.has_logo && <img id="logo" src="logo" alt="" />}
      <div>
        {shop && <p id="shop">{shop}</p>}
        <h1 id="title">{heading}</h1>
      </div>
      {children}
    </header>
  )
}
