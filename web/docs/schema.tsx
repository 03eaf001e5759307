// Shows a schema's type and fields.
import { Fragment, type JSX } from 'preact'
import { referencedName, type Schema } from './openapi'
import { Prose } from './prose'

/** Names a type in a few words. A named schema becomes a link to its own section. */
export function TypeName({ schema }: { schema: Schema }): JSX.Element {
  if (schema.$ref) return <a href={`#${referencedName(schema.$ref)}`}>{referencedName(schema.$ref)}</a>
  if (schema.items)
    return (
      <>
        list of <TypeName schema={schema.items} />
      </>
    )
  if (schema.enum?.length === 1) return <>"{schema.enum[0]}"</>
  const choices = schema.anyOf ?? schema.oneOf
  if (!choices) return <>{schema.format ?? schema.type ?? 'anything'}</>
  return (
    <>
      {choices.map((choice, i) => (
        <Fragment key={i}>
          {i > 0 && ' or '}
          <TypeName schema={choice} />
        </Fragment>
      ))}
    </>
  )
}

/** Finds the object whose fields belong below a field, also if that object is in a list or may be null. */
function objectWithin(schema: Schema): Schema | undefined {
  if (schema.properties) return schema
  return (schema.items ? [schema.items] : (schema.anyOf ?? [])).map(objectWithin).find(Boolean)
}

interface FieldProps {
  name: string
  schema: Schema
  description?: string
  remark?: string
}

export function Field({ name, schema, description, remark }: FieldProps): JSX.Element {
  return (
    <div class="field">
      <dt>
        <code>{name}</code>{' '}
        <span class="type">
          <TypeName schema={schema} />
        </span>{' '}
        {remark && <small>{remark}</small>}
      </dt>
      <dd>
        <Prose text={description} />
        <Fields schema={schema} />
      </dd>
    </div>
  )
}

export function Fields({ schema }: { schema: Schema }): JSX.Element | null {
  const object = objectWithin(schema)
  if (!object?.properties) return null
  return (
    <dl>
      {Object.entries(object.properties).map(([name, field]) => (
        <Field
          key={name}
          name={name}
          schema={field}
          description={field.description}
          remark={object.required?.includes(name) ? undefined : 'optional'}
        />
      ))}
    </dl>
  )
}

export function NamedSchema({ name, schema }: { name: string; schema: Schema }): JSX.Element {
  return (
    <article id={name}>
      <h3>{name}</h3>
      <Prose text={schema.description} />
      {schema.oneOf && (
        <ul>
          {schema.oneOf.map((choice, i) => (
            <li key={i}>
              <TypeName schema={choice} />
            </li>
          ))}
        </ul>
      )}
      <Fields schema={schema} />
    </article>
  )
}
