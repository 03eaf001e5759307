import { get, list, type Routes, statusFilter } from '../route.ts'
import { Alert, AlertStatus, Stats } from '../schemas/index.ts'
import { object, oneOf, text } from '../values.ts'

const healthy = object({ status: text('This is always `ok`.') })

const range = oneOf('This is the period to count, which ends now.', {
  '1h': 'The reply covers one hour in steps of one minute.',
  '24h': 'The reply covers 24 hours in steps of 30 minutes. This is the default.',
  '7d': 'The reply covers seven days in steps of three hours.',
})

export const health: Routes = {
  'GET /v1/alerts': list('listAlerts', 'List alerts', Alert, { status: statusFilter(AlertStatus) }),
  'GET /v1/stats': get('getStats', 'Count deposits and deliveries over time', Stats, { range }),
  'GET /metrics': get('getMetrics', 'Get the metrics for Prometheus', 'text/plain'),
  'GET /healthz': { ...get('checkProcess', 'Check that the process is running', healthy), needsNoKey: true },
  'GET /readyz': { ...get('checkStore', 'Check that the database accepts writes', healthy), needsNoKey: true },
}
