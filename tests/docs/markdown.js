// Reads the project's Markdown files.
import { globSync, readFileSync } from 'node:fs'

/** Each file with its `prose` lines, its `headings` and its fenced `blocks`. */
export function readPages(patterns) {
  const exclude = (path) => /(^|\/)node_modules$|^build$/.test(path)
  return globSync(patterns, { exclude }).sort().map(readPage)
}

function readPage(path) {
  const page = { path, text: readFileSync(path, 'utf8'), prose: [], headings: [], blocks: [] }
  let block = null
  let between = []
  for (const [index, text] of page.text.split('\n').entries()) {
    const fence = text.match(/^(\s*)```(\w*)/)
    if (block && fence) {
      block = null
    } else if (block) {
      block.lines.push(text.slice(block.indent))
    } else if (fence) {
      const lead = between.join('\n').trim()
      block = { language: fence[2], indent: fence[1].length, line: index + 2, lines: [], lead }
      page.blocks.push(Object.assign(block, { heading: page.headings.at(-1) }))
      between = []
    } else {
      between.push(text)
      page.prose.push({ line: index + 1, text })
      if (/^#+ /.test(text)) page.headings.push(text.replace(/^#+ /, ''))
    }
  }
  return page
}

const hasOpenQuote = (text) => /['"]/.test(text.replace(/\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|(?<=^|\s)#.*/g, ''))

function isUnfinished(text) {
  const marker = text.match(/<<-?'?(\w+)/)?.[1]
  if (marker) return !text.endsWith(`\n${marker}`)
  return /[\\|]$/.test(text) || hasOpenQuote(text)
}

/**
 * The shell commands of a page. The last command of a block has a `reply` if a json block follows,
 * with no heading and at most one paragraph between the two blocks.
 */
export function commandsOf(page) {
  return page.blocks.flatMap((block, place) => {
    if (block.language !== 'sh') return []
    const commands = []
    for (const [index, text] of block.lines.entries()) {
      const last = commands.at(-1)
      if (last && isUnfinished(last.text)) last.text += `\n${text}`
      else if (!/^\s*(#|$)/.test(text)) commands.push({ text, line: block.line + index, heading: block.heading })
    }
    const next = page.blocks[place + 1]
    if (next?.language === 'json' && !/\n\n|^#/.test(next.lead)) commands.at(-1).reply = next.lines.join('\n')
    return commands
  })
}
