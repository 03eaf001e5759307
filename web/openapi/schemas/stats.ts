import { array, count, mapOf, nullable, object, time } from '../values.ts'

const latency = (percent: number) =>
  nullable(
    count(
      `At least ${percent}% of the deliveries arrived within this many milliseconds after their event. It is null if there was no delivery.`,
    ),
  )

const interval = object({
  from: time('This is the time when the interval starts.'),
  deposits: mapOf(
    count('This is the number of deposits on the chain.'),
    'This is the number of deposits whose block time is in the interval, by the name of the chain. Ignored deposits are not counted.',
  ),
  deliveries: count('This is the number of deliveries that succeeded in the interval.'),
  latency_p50_ms: latency(50),
  latency_p99_ms: latency(99),
})

export const Stats = object(
  {
    step_seconds: count('This is the length of each interval, in seconds.'),
    items: array(interval, 'This list holds the counts for each interval, oldest first.'),
  },
  'The statistics count deposits and deliveries over time.',
)
