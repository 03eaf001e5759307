// Bundles the pages and the OpenAPI document, and writes them as C++ literals into the folder that is named.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { openApi } from './openapi/document.ts'

const web = import.meta.dirname
const folder = process.argv[2]
const read = (path) => readFileSync(join(web, path), 'utf8')

function bundle(path) {
  const options = { bundle: true, minify: true, format: 'esm', target: 'es2022', charset: 'utf8', write: false }
  return buildSync({ entryPoints: [join(web, path)], ...options }).outputFiles[0].text
}

/** api/pages.cpp serves these files. */
const pages = [
  ['/openapi.json', 'application/json', JSON.stringify(openApi)],
  ['/console/', 'text/html', read('console/index.html')],
  ['/console/console.js', 'text/javascript', bundle('console/main.tsx')],
  ['/console/console.css', 'text/css', bundle('console/console.css')],
  ['/console/icon.svg', 'image/svg+xml', read('console/icon.svg')],
  ['/docs/', 'text/html', read('docs/index.html')],
  ['/docs/docs.js', 'text/javascript', bundle('docs/main.tsx')],
  ['/docs/docs.css', 'text/css', bundle('docs/docs.css')],
]

/** api/orders/checkout.cpp serves these files, and expects them in this order. */
const checkout = [read('checkout/index.html'), bundle('checkout/checkout.css'), bundle('checkout/main.tsx')]

const literal = (text) => `std::string_view{R"embedded(${text})embedded", ${Buffer.byteLength(text)}}`
const pageLiteral = ([path, type, body]) => `{"${path}", "${type}", ${literal(body)}}`

mkdirSync(folder, { recursive: true })
writeFileSync(join(folder, 'pages.inc'), pages.map(pageLiteral).join(',\n'))
writeFileSync(join(folder, 'checkout.inc'), checkout.map(literal).join(',\n'))
