// A whole list as a spreadsheet.
import Papa from 'papaparse'
import { list, type Query } from './api'

type Item = Record<string, unknown>

/** Matches a cell that a spreadsheet would run as a formula. Papa's own pattern misses a cell with a line break. */
const formula = /^\s*[=+\-@]|^[\t\r]/

const cellOf = (value: unknown) => (typeof value === 'object' && value !== null ? JSON.stringify(value) : value)

/** Saves every page. `report` is told the progress, and can return false to stop the export. */
export async function exportList(path: string, query: Query, report: (rows: number) => boolean): Promise<void> {
  // Excel needs the byte order mark to read UTF-8.
  const parts = ['\ufeff']
  let fields: string[] | undefined
  for (let rows = 0, after: string | undefined, hasMore = true; hasMore;) {
    const page = await list<Item>(path, { ...query, limit: 1000, after })
    const lines = fields ? [] : [(fields = [...new Set(page.items.flatMap(Object.keys))])]
    const cells = page.items.map((item) => fields?.map((field) => cellOf(item[field])) ?? [])
    parts.push(Papa.unparse<unknown[]>([...lines, ...cells], { escapeFormulae: formula }), '\r\n')
    after = page.items.at(-1)?.id as string
    hasMore = page.has_more
    if (!report((rows += page.items.length))) return
  }
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob(parts, { type: 'text/csv' }))
  link.download = `${path.slice('/v1/'.length)}-${new Date().toISOString().slice(0, 10)}.csv`
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
