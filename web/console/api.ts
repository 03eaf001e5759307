// The public API, through the session's cookie.
import type { Api } from '../openapi/types'

export type { Api }
export interface Page<Item> {
  items: Item[]
  has_more: boolean
  total: number
}
export type Query = Record<string, string | number | undefined>

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}

let csrfToken = ''

export async function request<Reply>(method: string, path: string, options: RequestInit = {}): Promise<Reply> {
  const headers = { 'X-CSRF-Token': csrfToken, ...options.headers }
  const response = await fetch(path, { ...options, method, headers })
  const reply: unknown = await response.json().catch(() => ({ detail: `HTTP ${response.status}` }))
  if (response.ok) return reply as Reply
  if (response.status === 401 && path !== '/v1/session') dispatchEvent(new Event('signedout'))
  throw new ApiError(response.status, (reply as Api['Problem']).detail)
}

export function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '')
  return given.length ? `${path}?${new URLSearchParams(given as string[][]).toString()}` : path
}

export const get = <Reply>(path: string, query?: Query) => request<Reply>('GET', withQuery(path, query))
export const list = <Item>(path: string, query?: Query) => get<Page<Item>>(path, query)
export const post = <Reply>(path: string, body: object = {}) =>
  request<Reply>('POST', path, { body: JSON.stringify(body) })
export const patch = (path: string, body: object) => request('PATCH', path, { body: JSON.stringify(body) })
export const remove = (path: string) => request('DELETE', path)

/** Starts a session with the key. Without a key, this function continues the cookie's session. */
export async function signIn(key?: string): Promise<Api['Session']> {
  const session = await (key === undefined
    ? get<Api['Session']>('/v1/session')
    : request<Api['Session']>('POST', '/v1/session', { headers: { Authorization: `Bearer ${key.trim()}` } }))
  csrfToken = session.csrf_token
  return session
}

/** Asks again until a job has ended. */
export async function awaitEnd<Job extends { ended_at: string | null }>(path: string, seconds: number): Promise<Job> {
  for (const end = Date.now() + seconds * 1000; ; await new Promise((resolve) => setTimeout(resolve, 300))) {
    const job = await get<Job>(path)
    if (job.ended_at || Date.now() > end) return job
  }
}
