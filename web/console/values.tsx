// How single values are shown.
import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { grouped } from '../text/amount'
import { locale, t, word } from './language'
import { linkTo, useSite } from './state'

const tones: Record<string, string[]> = {
  good: ['finalized', 'credited', 'live', 'ok', 'succeeded', 'balanced', 'active', 'available', 'recorded'],
  busy: [
    'detected',
    'confirmed',
    'syncing',
    'pending',
    'mined',
    'sending',
    'refunding',
    'queued',
    'running',
    'allocated',
    'created',
    'not_scanned_yet',
    'in_mempool',
    'awaiting_order',
  ],
  warn: [
    'open',
    'waiting',
    'degraded',
    'paused',
    'incomplete',
    'low',
    'other_token',
    'before_start',
    'held',
    'pending_approval',
    'restored',
    'review',
    'partly_paid',
  ],
  bad: ['reverted', 'failed', 'failing', 'halted', 'dead_letter', 'differences', 'missed'],
}

export function Badge({ value }: { value: string }): JSX.Element {
  return (
    <span class={`badge ${Object.keys(tones).find((tone) => tones[tone]?.includes(value)) ?? ''}`}>{word(value)}</span>
  )
}

export function Money({ amount, asset }: { amount: string; asset?: string }): JSX.Element {
  return (
    <span class="money">
      <b>{grouped(amount)}</b> {asset}
    </span>
  )
}

const timeFormat = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'medium' })

export function Time({ at }: { at: string | null }): JSX.Element | null {
  return at ? (
    <time dateTime={at} title={at}>
      {timeFormat.format(new Date(at))}
    </time>
  ) : null
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return t('{} ms', ms)
  if (ms < 60_000) return t('{} s', Math.round(ms / 1000))
  return ms < 3_600_000 ? t('{} min', Math.round(ms / 60_000)) : t('{} h', Math.round(ms / 3_600_000))
}

export function Short({ text }: { text: string | null }): JSX.Element | null {
  return text ? <code title={text}>{text.length > 20 ? `${text.slice(0, 8)}…${text.slice(-6)}` : text}</code> : null
}

/** Shows a text, with a button that copies the text if the browser allows copying. */
export function Copy({ text, isShort }: { text: string; isShort?: boolean }): JSX.Element {
  const [isCopied, setCopied] = useState(false)
  const copy = () => void navigator.clipboard.writeText(text).then(() => setCopied(true))
  return (
    <>
      {isShort && isSecureContext ? <Short text={text} /> : <code>{text}</code>}{' '}
      {isSecureContext && (
        <button type="button" class="quiet" onClick={copy}>
          {t(isCopied ? 'Copied' : 'Copy')}
        </button>
      )}
    </>
  )
}

export function Explorer({ chain, hash }: { chain: string; hash: string | null }): JSX.Element | null {
  const { chains, session } = useSite()
  const page = chains.find((one) => one.chain === chain)?.explorer
  if (!page || !hash) return null
  const hint = session.sandbox ? t('The sandbox is on no real chain.') : undefined
  return (
    <a href={page.replace('{}', hash)} title={hint} target="_blank" rel="noreferrer">
      {t('Explorer')} ↗
    </a>
  )
}

/** Links to everything that is known about a user, an address or a hash. */
export function Lookup({ text }: { text: string | null }): JSX.Element | null {
  return text === null ? null : (
    <a href={linkTo('search', { q: text })}>
      <bdi>{text}</bdi>
    </a>
  )
}

export function Ref({ section, id }: { section: string; id: string | null }): JSX.Element | null {
  return id ? (
    <a href={linkTo(`${section}/${id}`)}>
      <code>{id}</code>
    </a>
  ) : null
}
