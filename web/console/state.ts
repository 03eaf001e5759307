// Where the operator is, who they are, and what a page has loaded.
import { createContext } from 'preact'
import { useContext, useEffect, useState } from 'preact/hooks'
import { type Api, type Query, withQuery } from './api'

export interface Place {
  section: string
  id: string
  query: Record<string, string>
}

export function currentPlace(): Place {
  const [path = '', query = ''] = location.hash.slice(2).split('?')
  const [section = '', id = ''] = path.split('/')
  // An id becomes part of a path of the API.
  return { section, id: id.replace(/\W/g, ''), query: Object.fromEntries(new URLSearchParams(query)) }
}

export const linkTo = (path: string, query?: Query) => withQuery(`#/${path}`, query)

export function go(path: string, query?: Query): void {
  location.hash = linkTo(path, query)
}

export function useEvent(name: string, handle: () => void): void {
  useEffect(() => {
    addEventListener(name, handle)
    return () => removeEventListener(name, handle)
  })
}

export interface Site {
  session: Api['Session']
  chains: Api['Chain'][]
}

export const SiteContext = createContext<Site | null>(null)

export function useSite(): Site {
  const site = useContext(SiteContext)
  if (!site) throw new Error('a page is shown before sign-in')
  return site
}

/** Reloads all the data that the page shows. */
export const refresh = () => dispatchEvent(new Event('refresh'))

export interface Loaded<Data> {
  data?: Data
  error?: string
}

/** Loads when `key` changes, and again every few seconds while the tab is in view. */
export function useLoad<Data>(key: string, load: () => Promise<Data>, seconds = 4): Loaded<Data> {
  const [state, setState] = useState<Loaded<Data> & { key?: string }>({})
  useEffect(() => {
    let latest = 0
    let timer: ReturnType<typeof setTimeout> | undefined
    async function run(): Promise<void> {
      clearTimeout(timer)
      const turn = ++latest
      const next = await load().then(
        (data) => ({ data }),
        (error: Error) => ({ error: error.message }),
      )
      if (turn !== latest) return
      setState((old) => ({ data: old.key === key ? old.data : undefined, ...next, key }))
      if (seconds > 0) wait()
    }
    const wait = () => (timer = setTimeout(() => (document.hidden ? wait() : start()), seconds * 1000))
    const start = () => void run()
    start()
    addEventListener('refresh', start)
    return () => {
      latest = -1
      clearTimeout(timer)
      removeEventListener('refresh', start)
    }
  }, [key])
  return state.key === key ? state : {}
}
