// Bundles the console and the OpenAPI document, and writes them as C++ literals to the file that is named.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { openApi } from './openapi/document.ts'

const web = import.meta.dirname
const read = (path) => readFileSync(join(web, path), 'utf8')

function bundle(path) {
  const options = { bundle: true, minify: true, format: 'esm', target: 'es2022', charset: 'utf8', write: false }
  return buildSync({ entryPoints: [join(web, path)], ...options }).outputFiles[0].text
}

const pages = [
  ['/openapi.json', 'application/json', JSON.stringify(openApi)],
  ['/console/', 'text/html', read('console/index.html')],
  ['/console/console.js', 'text/javascript', bundle('console/main.tsx')],
  ['/console/console.css', 'text/css', bundle('console/console.css')],
  ['/console/icon.svg', 'image/svg+xml', read('console/icon.svg')],
]
const literal = ([path, type, body]) =>
  `{"${path}", "${type}", {R"embedded(${body})embedded", ${Buffer.byteLength(body)}}},\n`
writeFileSync(process.argv[2], pages.map(literal).join(''))
