import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { commandsOf, readPages } from './markdown.js'

const pages = new Map(readPages('**/*.md').map((page) => [page.path, page]))

/** As GitHub makes them. A repeated heading gets a number. */
function anchorsOf(page) {
  const counts = new Map()
  return page.headings.map((heading) => {
    const anchor = heading
      .replace(/\]\(.*?\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-')
    const count = counts.get(anchor) ?? 0
    counts.set(anchor, count + 1)
    return count === 0 ? anchor : `${anchor}-${count}`
  })
}

function linksOf(page) {
  return page.prose.flatMap(({ line, text }) =>
    [...text.replace(/`[^`]*`/g, '').matchAll(/\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: (\S+)/g)]
      .map((found) => decodeURI(found[1] ?? found[2]))
      .filter((target) => !/^[a-z]+:/.test(target))
      .map((target) => {
        const [file, anchor] = target.split('#')
        return { place: `${page.path}:${line}`, path: file ? join(dirname(page.path), file) : page.path, anchor }
      }),
  )
}

test('each relative link leads to a file, and each anchor to a heading', () => {
  const links = [...pages.values()].flatMap(linksOf)
  assert.ok(links.length > 100)
  const broken = links.flatMap(({ place, path, anchor }) => {
    if (!existsSync(path)) return `${place}: there is no ${path}`
    if (anchor && pages.has(path) && !anchorsOf(pages.get(path)).includes(anchor))
      return `${place}: ${path} has no heading for #${anchor}`
    return []
  })
  assert.deepEqual(broken, [])
})

test('the index lists each page of the manual', () => {
  const listed = new Set(['docs/README.md', ...linksOf(pages.get('docs/README.md')).map((link) => link.path)])
  const unlisted = [...pages.keys()].filter((path) => path.startsWith('docs/') && !listed.has(path))
  assert.deepEqual(unlisted, [])
})

test('each Chinese page has the commands of its English page', () => {
  const translations = [...pages.values()].filter((page) => page.path.endsWith('.zh.md'))
  assert.ok(translations.length >= 4)
  const commands = (page) => commandsOf(page).map(({ text }) => text.replace(/\s+# .*/g, ''))
  for (const page of translations) {
    assert.deepEqual(commands(page), commands(pages.get(page.path.replace('.zh.md', '.md'))))
  }
})
