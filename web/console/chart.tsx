import type { JSX } from 'preact'
import { locale } from './language'

interface ChartProps {
  times: string[]
  /** Each row holds the value of every series at one time. */
  series: [name: string, values: number[]][]
  /** If the series are not stacked, each series is drawn over the previous series. */
  isStacked?: boolean
  format: (value: number) => string
  empty: string
}

const tick = new Intl.DateTimeFormat(locale, { weekday: 'short', hour: '2-digit', minute: '2-digit' })

export function BarChart({ times, series, isStacked, format, empty }: ChartProps): JSX.Element {
  const valuesAt = (place: number) => series.map(([, values]) => values[place] ?? 0)
  const topOf = (values: number[]) => (isStacked ? values.reduce((sum, value) => sum + value, 0) : Math.max(...values))
  const top = Math.max(0, ...times.map((_, place) => topOf(valuesAt(place))))
  const label = (place: number) => tick.format(new Date(times.at(place) ?? 0))

  function column(place: number): JSX.Element {
    const values = valuesAt(place)
    return (
      <g key={place}>
        <title>{[label(place), ...series.map(([name], i) => `${name}: ${format(values[i] ?? 0)}`)].join('\n')}</title>
        <rect class="slot" x={place} width={1} height={100} />
        {values.map((value, i) => {
          const height = value && Math.max((100 * value) / top, 1)
          const base = isStacked && top ? (100 * topOf(values.slice(0, i))) / top : 0
          return (
            <rect
              key={i}
              class={`series${i % 6}`}
              x={place + 0.12}
              width={0.76}
              y={100 - base - height}
              height={height}
            />
          )
        })}
      </g>
    )
  }

  return (
    <figure>
      <div class="axis">
        <span>{top > 0 && format(top)}</span>
        <span class="legend">
          {series.map(([name], i) => (
            <span key={name}>
              <i class={`series${i % 6}`} />
              {name}
            </span>
          ))}
        </span>
      </div>
      {top === 0 ? (
        <p class="empty">{empty}</p>
      ) : (
        <svg
          viewBox={`0 0 ${times.length} 100`}
          preserveAspectRatio="none"
          role="img"
          aria-label={series.map(([name]) => name).join(', ')}
        >
          {times.map((_, place) => column(place))}
        </svg>
      )}
      <div class="axis">
        <span>{label(0)}</span>
        <span>{label(-1)}</span>
      </div>
    </figure>
  )
}
