// The functions that the schemas are written with. Each function that makes a field takes the field's description.
import Type, { type Static, type TObject, type TProperties, type TSchema } from 'typebox'

/** Returns a copy of the schema with another description. A named schema is still referred to by its name. */
export const describe = <Schema extends TSchema>(schema: Schema, description: string | undefined): Schema =>
  Type.With(schema, { description }) as Schema

export const descriptionOf = (schema: TSchema) => (schema as { description?: string }).description

export const optional = Type.Optional
export const anyText = Type.String()

export const object = <Fields extends TProperties>(fields: Fields, description?: string) =>
  Type.Object(fields, { description })
export const array = <Item extends TSchema>(item: Item, description: string) => Type.Array(item, { description })
export const text = (description: string) => Type.String({ description })
export const count = (description: string) => Type.Integer({ description })
export const number = (description: string) => Type.Number({ description })
export const flag = (description: string) => Type.Boolean({ description })
export const time = (description: string) => Type.String({ format: 'date-time', description })
export const decimal = (description: string) => Type.String({ pattern: '^-?[0-9]+(\\.[0-9]+)?$', description })
export const id = (prefix: string, description: string) =>
  Type.String({ pattern: `^${prefix}_[0-9a-z_]+$`, description })

export const identifier = (description: string) =>
  Type.Union([Type.String(), Type.Integer()], {
    description: `${description} You can send text or a whole number, which depositd keeps as text.`,
  })

/** Makes an enum from the meaning of each value. The meanings become a list in the description. */
export function oneOf<Name extends string>(description: string, meanings: Record<Name, string>) {
  const lines = Object.entries<string>(meanings).map(([name, meaning]) => `- \`${name}\`: ${meaning}`)
  return Type.Unsafe<Name>({
    type: 'string',
    enum: Object.keys(meanings),
    description: `${description}\n\n${lines.join('\n')}`,
  })
}

export const constant = (value: string, description: string) =>
  Type.Unsafe<string>({ type: 'string', enum: [value], description })

/** The description moves to the outside, where generators of clients look for a field's description. */
export const nullable = <Schema extends TSchema>(schema: Schema) =>
  Type.Union([describe(schema, undefined), Type.Null()], { description: descriptionOf(schema) })

export const mapOf = <Schema extends TSchema>(values: Schema, description?: string) =>
  Type.Unsafe<Record<string, Static<Schema>>>({ type: 'object', additionalProperties: values, description })
export const anyObject = (description?: string) => mapOf(Type.Unknown(), description)

export const extend = <Base extends TProperties, More extends TProperties>(
  base: TObject<Base>,
  more: More,
  description?: string,
) => object({ ...base.properties, ...more }, description)

export const listOf = <Item extends TSchema>(item: Item) =>
  object({
    items: array(item, 'These are the items on this page of the list.'),
    has_more: flag('This is true if more items follow this page.'),
    total: count('This is the number of items on all pages together. depositd stops counting at 100,000.'),
  })

/** Makes an object in which each field may be left out. */
export const someOf = <Fields extends TProperties>(fields: Fields) => Type.Partial(object(fields))
