// Shows a route or a webhook, with its request and its replies.
import { Fragment, type JSX } from 'preact'
import type { Content, Operation, Parameter, Route } from './openapi'
import { Prose } from './prose'
import { Field, Fields, TypeName } from './schema'

export function Parameters({ parameters }: { parameters: Parameter[] }): JSX.Element {
  return (
    <dl>
      {parameters.map((parameter) => (
        <Field
          key={parameter.name}
          {...parameter}
          remark={`in the ${parameter.in}${parameter.required ? '' : ', optional'}`}
        />
      ))}
    </dl>
  )
}

function Body({ content = {} }: { content?: Content }): JSX.Element {
  return (
    <>
      {Object.entries(content).map(([mediaType, { schema }]) => (
        <Fragment key={mediaType}>
          <p class="type">
            {mediaType}: <TypeName schema={schema} />
          </p>
          <Fields schema={schema} />
        </Fragment>
      ))}
    </>
  )
}

export function RouteSection({ route }: { route: Route }): JSX.Element {
  return (
    <article id={route.operationId}>
      <h3>{route.summary}</h3>
      <p class="request">
        <b class={route.method}>{route.method.toUpperCase()}</b> <code>{route.path}</code>
      </p>
      {route.security?.length === 0 && <p>This route needs no API key.</p>}
      {route.parameters.length > 0 && (
        <>
          <h4>Parameters</h4>
          <Parameters parameters={route.parameters} />
        </>
      )}
      {route.requestBody && (
        <>
          <h4>Request body</h4>
          <Body content={route.requestBody.content} />
        </>
      )}
      {Object.entries(route.responses).map(([status, reply]) => (
        <Fragment key={status}>
          <h4>
            {status === 'default' ? 'Any other status' : `Status ${status}`} <small>{reply.description}</small>
          </h4>
          <Body content={reply.content} />
        </Fragment>
      ))}
    </article>
  )
}

export function WebhookSection({ type, operation }: { type: string; operation: Operation }): JSX.Element {
  return (
    <article id={type}>
      <h3>{type}</h3>
      <Prose text={operation.summary} />
      <Body content={operation.requestBody?.content} />
    </article>
  )
}
