import type { JSX } from 'preact'
import { useTranslation } from '../language'

/** Writes `MM:SS`, or `HH:MM:SS` for an hour or more. */
function formatTimeLeft(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000)
  const parts = [Math.floor(seconds / 60) % 60, seconds % 60]
  if (seconds >= 3600) parts.unshift(Math.floor(seconds / 3600))
  return parts.map((part) => String(part).padStart(2, '0')).join(':')
}

export function Countdown({ millisecondsLeft }: { millisecondsLeft: number }): JSX.Element {
  const t = useTranslation()
  return (
    <p id="clock">
      {t('Time left')} <time id="countdown">{formatTimeLeft(millisecondsLeft)}</time>
    </p>
  )
}
