// The parts that pages are made of.
import type { ComponentChildren, JSX } from 'preact'
import { t, type Text } from './language'
import type { Loaded } from './state'

interface Titled {
  title: ComponentChildren
  actions?: ComponentChildren
  children?: ComponentChildren
}

export function Heading({ title, actions, children }: Titled): JSX.Element {
  return (
    <header class="heading">
      <div>
        <h1>{title}</h1>
        {children && <p>{children}</p>}
      </div>
      <div class="actions">{actions}</div>
    </header>
  )
}

export function Card({ title, actions, children }: Titled): JSX.Element {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </section>
  )
}

/** Rows with no value are left out. */
export function Facts({ rows }: { rows: [Text, ComponentChildren][] }): JSX.Element {
  const given = rows.filter(([, value]) => value !== null && value !== undefined && value !== false)
  return (
    <dl>
      {given.map(([name, value]) => (
        <div key={name}>
          <dt>{t(name)}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

export function Notice({ tone = '', children }: { tone?: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  )
}

/** After an error, the data that was loaded last stays in view below the error message. */
export function Await<Data>({
  load,
  children,
}: {
  load: Loaded<Data>
  children: (data: Data) => ComponentChildren
}): JSX.Element {
  return (
    <>
      {load.error && <Notice tone="bad">{load.error}</Notice>}
      {load.data === undefined ? !load.error && <p class="empty loading">{t('Loading…')}</p> : children(load.data)}
    </>
  )
}

export type Column<Item> = [title: Text | '', cell: (item: Item) => ComponentChildren, style?: 'number' | 'wide']

interface TableProps<Item> {
  items: Item[]
  columns: Column<Item>[]
  link?: (item: Item) => string
  empty?: Text
}

export function Table<Item>({ items, columns, link, empty = 'Nothing here yet.' }: TableProps<Item>): JSX.Element {
  if (items.length === 0) return <p class="empty">{t(empty)}</p>
  const open = (item: Item) => (event: MouseEvent) => {
    const isOnControl = (event.target as Element).closest('a, button, dialog')
    if (link && !isOnControl && !getSelection()?.toString()) location.hash = link(item)
  }
  return (
    <div class="scroll">
      <table class={link && 'linked'}>
        <thead>
          <tr>
            {columns.map(([title, , style], i) => (
              <th key={i} class={style}>
                {title && t(title)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item, row) => (
            <tr key={(item as { id?: string }).id ?? row} onClick={open(item)}>
              {columns.map(([, cell, style], i) => (
                <td key={i} class={style}>
                  {link && i === 0 ? <a href={link(item)}>{cell(item)}</a> : cell(item)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

export const Json = ({ value }: { value: unknown }): JSX.Element => <pre>{JSON.stringify(value, null, 2)}</pre>
