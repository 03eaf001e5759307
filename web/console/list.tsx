// Shows a list of the API, with filters and paging in the address bar, and an export.
import type { JSX } from 'preact'
import { useRef, useState } from 'preact/hooks'
import { grouped } from '../text/amount'
import { list, type Query, withQuery } from './api'
import { exportList } from './export'
import { t, type Text, word } from './language'
import { Await, type Column, Notice, Table } from './layout'
import { currentPlace, go, linkTo, useLoad, useSite } from './state'

/** A filter with `words` is a list of choices, and so is the `chain` filter. A filter by day includes that whole day. */
export interface Filter {
  name: string
  label: Text
  words?: object
  day?: 'from' | 'to'
}

export const chainFilter: Filter = { name: 'chain', label: 'Chain' }
export const statusFilter = (words: object): Filter => ({ name: 'status', label: 'Status', words })

function apiValue({ day }: Filter, value = ''): string {
  if (!day || Number.isNaN(Date.parse(value))) return value.trim()
  const start = new Date(`${value}T00:00`)
  if (day === 'to') start.setDate(start.getDate() + 1)
  return start.toISOString()
}

function FilterInput({ filter }: { filter: Filter }): JSX.Element {
  const { section, query } = currentPlace()
  const { chains } = useSite()
  const value = query[filter.name] ?? ''
  const onChange = (event: Event) =>
    go(section, { ...query, after: undefined, [filter.name]: (event.target as HTMLInputElement).value })
  const choices = filter.name === 'chain' ? chains.map((one) => one.chain) : filter.words && Object.keys(filter.words)
  return (
    <label>
      {t(filter.label)}
      {choices ? (
        <select value={value} onChange={onChange}>
          <option value="">{t('All')}</option>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {filter.words ? word(choice) : choice}
            </option>
          ))}
        </select>
      ) : filter.day ? (
        <input key={value} type="date" defaultValue={value} onChange={onChange} />
      ) : (
        <input key={value} type="text" defaultValue={value} onChange={onChange} />
      )}
    </label>
  )
}

function Export({ path, query }: { path: string; query: Query }): JSX.Element {
  const [rows, setRows] = useState<number>()
  const [error, setError] = useState('')
  const isWanted = useRef(false)
  function toggle(): void {
    isWanted.current = rows === undefined
    if (!isWanted.current) return
    setRows(0)
    setError('')
    const report = (count: number) => (setRows(count), isWanted.current)
    exportList(path, query, report)
      .catch((failure: Error) => setError(failure.message))
      .finally(() => setRows(undefined))
  }
  return (
    <>
      <button class="export" onClick={toggle}>
        {rows === undefined ? t('Export CSV') : t('Stop ({} rows)', grouped(rows))}
      </button>
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  )
}

interface ListProps<Item> {
  path: string
  columns: Column<Item>[]
  filters?: Filter[]
  hasPages?: boolean
  empty: Text
  fixed?: Query
}

export function List<Item extends { id: string }>({
  path,
  columns,
  filters = [],
  hasPages = true,
  empty,
  fixed,
}: ListProps<Item>): JSX.Element {
  const { section, query } = currentPlace()
  const chosen = {
    ...Object.fromEntries(filters.map((filter) => [filter.name, apiValue(filter, query[filter.name])])),
    ...fixed,
  }
  const target = withQuery(path, { ...chosen, after: query.after })
  const load = useLoad(target, () => list<Item>(target))
  const link = hasPages ? (item: Item) => linkTo(`${section}/${item.id}`) : undefined
  return (
    <>
      <div class="filters">
        {filters.map((filter) => (
          <FilterInput key={filter.name} filter={filter} />
        ))}
        <Export path={path} query={chosen} />
      </div>
      <section class="card">
        <Await load={load}>
          {({ items, total, has_more }) => (
            <>
              <Table
                items={items}
                columns={columns}
                link={link}
                empty={target === path ? empty : 'Nothing matches these filters.'}
              />
              {total > 0 && (
                <footer>
                  {t('{} in all', grouped(total) + (total === 100_000 ? '+' : ''))}
                  <span class="actions">
                    {query.after && (
                      <a class="button" href={linkTo(section, { ...query, after: undefined })}>
                        {t('First page')}
                      </a>
                    )}
                    {has_more && (
                      <a class="button" href={linkTo(section, { ...query, after: items.at(-1)?.id })}>
                        {t('Next')}
                      </a>
                    )}
                  </span>
                </footer>
              )}
            </>
          )}
        </Await>
      </section>
    </>
  )
}
