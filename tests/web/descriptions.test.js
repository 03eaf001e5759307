// Everything in the OpenAPI document must be explained to its reader.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { openApi } from '../../web/openapi/document.ts'

/** Yields the place and the definition of each field and parameter, at any depth. */
function* fieldsIn(value, place = '') {
  if (typeof value !== 'object' || value === null) return
  for (const [name, field] of Object.entries(value.properties ?? {})) yield [`${place}/${name}`, field]
  for (const parameter of value.parameters ?? []) yield [`${place}?${parameter.name}`, parameter]
  for (const [key, part] of Object.entries(value)) yield* fieldsIn(part, `${place}/${key}`)
}

/** A description has at least four words, and ends with a full stop. */
const undescribed = (entries) =>
  [...entries].filter(([, { description = '' }]) => !/^(\S+\s+){3,}\S+\.$/.test(description)).map(([place]) => place)

test('the check finds a nested field and a parameter that have no description', () => {
  const list = { description: 'This is a list.', items: { properties: { inner: {} } } }
  const document = { properties: { list }, parameters: [{ name: 'limit', description: 'Limit.' }] }
  assert.deepEqual(undescribed(fieldsIn(document)), ['?limit', '/properties/list/items/inner'])
})

test('every field and parameter has a description', () => {
  const fields = [...fieldsIn(openApi)]
  assert.ok(fields.length > 500)
  assert.deepEqual(undescribed(fields), [])
})

test('every named schema has a description', () => {
  assert.deepEqual(undescribed(Object.entries(openApi.components.schemas)), [])
})
