// Compares real requests and replies with the OpenAPI document, and remembers which fields the program has sent.
import assert from 'node:assert/strict'
import Ajv from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import createClient from 'openapi-fetch'

const JSON_TYPE = 'application/json'

/** The document allows later fields. In a test, a field that the document does not name is a fault. */
const forbidOtherFields = (key, value) =>
  value?.type === 'object' && value.properties ? { ...value, additionalProperties: false } : value

/** Several records can share a field. The field's name and description then identify its single definition. */
const fieldKey = (name, field) => `${name}: ${field.description}`

export class Contract {
  #document
  #ajv = addFormats(new Ajv({ strict: false }))
  #sentFields = new Set()
  #sentEventTypes = new Set()
  #succeededRoutes = new Set()

  constructor(document) {
    this.#document = JSON.parse(JSON.stringify(document), forbidOtherFields)
    this.#ajv.addSchema(this.#document, 'api')
    this.routes = Object.entries(this.#document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method })),
    )
  }

  /** Returns a function for each route, named by its `operationId`. Each call is checked against the document. */
  connect({ url, key }) {
    const client = createClient({ baseUrl: url, headers: { authorization: `Bearer ${key}` } })
    const call = async ({ operationId, path, method }, { id, chain, tx_hash, query, body, csv, headers } = {}) => {
      if (body) this.#check(body, ['paths', path, method, 'requestBody', 'content', JSON_TYPE])
      const { data, error, response } = await client[method.toUpperCase()](path, {
        params: { path: { id, chain, tx_hash }, query },
        body,
        headers,
        ...(csv && { body: csv, bodySerializer: String, headers: { 'content-type': 'text/csv' } }),
        parseAs: 'text',
      })
      const type = response.headers.get('content-type').split(';')[0]
      const reply = error ?? (type === JSON_TYPE ? JSON.parse(data) : data)
      const status = response.ok ? response.status : 'default'
      this.#noteFields(reply, this.#check(reply, ['paths', path, method, 'responses', status, 'content', type]))
      if (response.ok) this.#succeededRoutes.add(operationId)
      this.lastResponse = response
      return reply
    }
    return Object.fromEntries(this.routes.map((route) => [route.operationId, (request) => call(route, request)]))
  }

  checkWebhook(event) {
    this.#check(event, ['webhooks', event.type, 'post', 'requestBody', 'content', JSON_TYPE])
    this.#sentEventTypes.add(event.type)
  }

  untriedRoutes() {
    return this.routes.map((route) => route.operationId).filter((name) => !this.#succeededRoutes.has(name))
  }

  unsentEventTypes() {
    return Object.keys(this.#document.webhooks).filter((type) => !this.#sentEventTypes.has(type))
  }

  /** Lists the fields that the document promises in replies and events, but that no reply has had. */
  unsentFields() {
    const replies = this.routes.flatMap((route) => Object.values(route.responses))
    const schemas = replies.flatMap((reply) => Object.values(reply.content)).map((body) => body.schema)
    return [...new Set(schemas.flatMap((schema) => this.#fieldsWithin(schema))).difference(this.#sentFields)]
  }

  resolve(schema) {
    return schema.$ref ? this.#document.components.schemas[schema.$ref.split('/').at(-1)] : schema
  }

  /** Returns the schema that the value has passed. */
  #check(value, place) {
    const pointer = place.map((part) => encodeURIComponent(String(part).replaceAll('/', '~1'))).join('/')
    const validate = this.#ajv.getSchema(`api#/${pointer}/schema`)
    assert.ok(validate, `${place.join(' ')} is not in the document: ${JSON.stringify(value)}`)
    assert.ok(validate(value), `${place.join(' ')}: ${JSON.stringify(validate.errors)} in ${JSON.stringify(value)}`)
    return place.reduce((parent, key) => parent[key], this.#document).schema
  }

  #fieldsWithin(reference) {
    const { properties = {}, items = [], anyOf = [], oneOf = [] } = this.resolve(reference)
    const parts = [Object.values(properties), items, anyOf, oneOf].flat()
    return [
      ...Object.entries(properties).map(([name, field]) => fieldKey(name, field)),
      ...parts.flatMap((part) => this.#fieldsWithin(part)),
    ]
  }

  #noteFields(value, reference) {
    if (typeof value !== 'object' || value === null) return
    const { properties = {}, items, anyOf = [], discriminator } = this.resolve(reference)
    if (discriminator) this.#noteFields(value, { $ref: discriminator.mapping[value[discriminator.propertyName]] })
    for (const choice of anyOf) this.#noteFields(value, choice)
    if (items) for (const item of value) this.#noteFields(item, items)
    for (const [name, field] of Object.entries(properties).filter(([name]) => name in value)) {
      this.#sentFields.add(fieldKey(name, field))
      this.#noteFields(value[name], field)
    }
  }
}
