// Replaces each copy of a named schema with a reference to that name.

/** Two copies are the same schema even if their descriptions differ, because each field describes its own use. */
const fingerprint = (schema: object): string => JSON.stringify({ ...schema, description: undefined })

/** Returns a function that copies a value. In the copy, each named schema below the top is a reference. */
export function referencesTo(schemas: Record<string, object>): (value: object) => unknown {
  const names = new Map(Object.entries(schemas).map(([name, schema]) => [fingerprint(schema), name]))

  function toReference(key: string, part: unknown): unknown {
    if (!key || typeof part !== 'object' || part === null) return part
    const name = names.get(fingerprint(part))
    return name
      ? { $ref: `#/components/schemas/${name}`, description: (part as { description?: string }).description }
      : part
  }

  return (value) => JSON.parse(JSON.stringify(value, toReference)) as unknown
}
