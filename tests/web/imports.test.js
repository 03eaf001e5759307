// The modules in web/ must not import each other in a circle, not even for types.
import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { test } from 'node:test'
import ts from 'typescript'

const OPTIONS = { moduleResolution: ts.ModuleResolutionKind.Bundler, allowImportingTsExtensions: true }

function importsOf(file) {
  return ts
    .preProcessFile(readFileSync(file, 'utf8'))
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => ts.resolveModuleName(fileName, file, OPTIONS, ts.sys).resolvedModule.resolvedFileName)
}

/** Takes the imports of each file, and returns a path for each import that closes a cycle. */
function findCycles(graph) {
  const visited = new Set()
  function visit(file, path) {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file]]
    if (visited.has(file)) return []
    visited.add(file)
    return graph[file].flatMap((next) => visit(next, [...path, file]))
  }
  return Object.keys(graph).flatMap((file) => visit(file, []))
}

const files = globSync('web/**/*.{js,ts,tsx}').map((file) => resolve(file))
const graph = Object.fromEntries(files.map((file) => [file, importsOf(file)]))

test('the search finds a cycle, and accepts a module that two others import', () => {
  assert.deepEqual(findCycles({ a: ['b'], b: ['c'], c: ['d'], d: ['b'] }), [['b', 'c', 'd', 'b']])
  assert.deepEqual(findCycles({ a: ['b', 'c'], b: ['c'], c: [] }), [])
})

test('web/ has no import cycle', () => {
  assert.ok(graph[resolve('web/console/main.tsx')].includes(resolve('web/console/pages/deposits.tsx')))
  assert.deepEqual(findCycles(graph), [])
})
