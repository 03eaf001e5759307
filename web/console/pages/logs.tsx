import type { JSX } from 'preact'
import type { Api } from '../api'
import { t, word } from '../language'
import { type Column, Heading } from '../layout'
import { List, statusFilter } from '../list'
import { Badge, Time } from '../values'
import { alertStatuses } from '../words'

const alertColumns: Column<Api['Alert']>[] = [
  ['Kind', (alert) => word(alert.kind)],
  ['Status', (alert) => <Badge value={alert.status} />],
  ['Chain', (alert) => alert.chain],
  ['Details', (alert) => [alert.subject, alert.message].filter(Boolean).join(': '), 'wide'],
  ['Created', (alert) => <Time at={alert.raised_at} />],
  ['Ended', (alert) => <Time at={alert.cleared_at} />],
]

export const Alerts = (): JSX.Element => (
  <>
    <Heading title={t('Alerts')}>{t('An alert clears by itself when its cause ends.')}</Heading>
    <List
      path="/v1/alerts"
      columns={alertColumns}
      filters={[statusFilter(alertStatuses)]}
      hasPages={false}
      empty="Nothing needs your attention."
    />
  </>
)

const entryColumns: Column<Api['LogEntry']>[] = [
  ['Time', (entry) => <Time at={entry.at} />],
  ['By', (entry) => <bdi>{entry.by}</bdi>],
  [
    'Action',
    (entry) => (
      <>
        <code>{entry.request}</code> <bdi>{entry.detail}</bdi>
      </>
    ),
    'wide',
  ],
]

export const AuditLog = (): JSX.Element => (
  <>
    <Heading title={t('Audit log')} />
    <List
      path="/v1/audit-log"
      columns={entryColumns}
      filters={[{ name: 'by', label: 'By' }]}
      hasPages={false}
      empty="Nothing here yet."
    />
  </>
)
