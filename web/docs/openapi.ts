// The parts of an OpenAPI document that the reference reads.

export interface Schema {
  $ref?: string
  type?: string
  format?: string
  description?: string
  enum?: string[]
  properties?: Record<string, Schema>
  required?: string[]
  items?: Schema
  anyOf?: Schema[]
  oneOf?: Schema[]
}

export interface Parameter {
  name: string
  in: string
  required: boolean
  description: string
  schema: Schema
}

/** The schema of a body, by media type. */
export type Content = Record<string, { schema: Schema }>

export interface Operation {
  operationId: string
  summary: string
  tags: string[]
  parameters: Parameter[]
  requestBody?: { content: Content }
  responses: Record<string, { description: string; content?: Content }>
  security?: unknown[]
}

export interface OpenApi {
  info: { description: string }
  tags: { name: string; description: string }[]
  paths: Record<string, Record<string, Operation>>
  webhooks: Record<string, { post: Operation }>
  components: { schemas: Record<string, Schema>; securitySchemes: Record<string, { description: string }> }
}

export interface Route extends Operation {
  method: string
  path: string
}

export function routesWithTag(api: OpenApi, tag: string): Route[] {
  return Object.entries(api.paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
    )
    .filter((route) => route.tags.includes(tag))
}

export const referencedName = (reference: string): string => reference.slice(reference.lastIndexOf('/') + 1)
