import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { type OpenApi, routesWithTag } from './openapi'

interface Link {
  anchor: string
  label: string
  /** The search also looks in this text. */
  path?: string
}

function linksByGroup(api: OpenApi): [group: string, links: Link[]][] {
  const linksTo = (sections: object) => Object.keys(sections).map((name) => ({ anchor: name, label: name }))
  return [
    ...api.tags.map(({ name }): [string, Link[]] => [
      name,
      routesWithTag(api, name).map(({ operationId, summary, path }) => ({ anchor: operationId, label: summary, path })),
    ]),
    ['Events', linksTo(api.webhooks)],
    ['Schemas', linksTo(api.components.schemas)],
  ]
}

/** The table of contents, with a box that searches the titles and the paths. */
export function Contents({ api }: { api: OpenApi }): JSX.Element {
  const [search, setSearch] = useState('')
  const matches = ({ label, path = '' }: Link) => `${label} ${path}`.toLowerCase().includes(search.trim().toLowerCase())
  return (
    <nav>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search the reference"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {linksByGroup(api).map(
        ([group, links]) =>
          links.some(matches) && (
            <details key={group} open={search !== ''}>
              <summary>{group}</summary>
              {links.filter(matches).map(({ anchor, label }) => (
                <a key={anchor} href={`#${anchor}`}>
                  {label}
                </a>
              ))}
            </details>
          ),
      )}
    </nav>
  )
}
