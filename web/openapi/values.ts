// The words that the schemas are written in.
import Type, { type Static, type TObject, type TProperties, type TSchema } from 'typebox'

export const object = Type.Object
export const optional = Type.Optional
export const array = Type.Array

export const text = (description?: string) => Type.String({ description })
export const count = (description?: string) => Type.Integer({ description })
export const flag = (description?: string) => Type.Boolean({ description })
export const time = (description?: string) => Type.String({ format: 'date-time', description })
export const decimal = (description?: string) => Type.String({ pattern: '^-?[0-9]+(\\.[0-9]+)?$', description })
export const id = (prefix: string) => Type.String({ pattern: `^${prefix}_[0-9a-z_]+$` })
export const oneOf = <const Names extends string[]>(...names: Names) =>
  Type.Unsafe<Names[number]>({ type: 'string', enum: names })
export const nullable = <Schema extends TSchema>(schema: Schema) => Type.Union([schema, Type.Null()])
export const identifier = Type.Union([Type.String(), Type.Integer()], {
  description: 'A whole number is kept as text.',
})
export const mapOf = <Schema extends TSchema>(values: Schema) =>
  Type.Unsafe<Record<string, Static<Schema>>>({ type: 'object', additionalProperties: values })
export const anyObject = mapOf(Type.Unknown())
export const number = Type.Number()

export const extend = <Base extends TProperties, More extends TProperties>(base: TObject<Base>, more: More) =>
  object({ ...base.properties, ...more })

export const listOf = <Item extends TSchema>(item: Item) =>
  object({ items: array(item), has_more: flag(), total: count('Of all pages. Counting stops at 100,000.') })

/** Each field may be left out. */
export const someOf = <Fields extends TProperties>(fields: Fields) => Type.Partial(object(fields))
