// The parameters of the page's URL. The payer's choices are kept there, because the URL outlives a reload even in a
// browser that refuses storage.
import { useState } from 'preact/hooks'

export const readParameter = (name: string): string | null => new URLSearchParams(location.search).get(name)

/** Works like `useState`, and keeps the value in a parameter of the URL. */
export function useParameter(name: string): [string | null, (value: string) => void] {
  const [value, setValue] = useState(() => readParameter(name))
  function keep(next: string): void {
    setValue(next)
    const url = new URL(location.href)
    url.searchParams.set(name, next)
    history.replaceState(history.state, '', url)
  }
  return [value, keep]
}
