// The API reference, which shows /openapi.json to people.
import { type JSX, render } from 'preact'
import { Contents } from './contents'
import { type OpenApi, routesWithTag } from './openapi'
import { Parameters, RouteSection, WebhookSection } from './operation'
import { Prose } from './prose'
import { NamedSchema } from './schema'

function Reference({ api }: { api: OpenApi }): JSX.Element {
  const webhooks = Object.entries(api.webhooks)
  return (
    <>
      <Contents api={api} />
      <main>
        <h1>depositd API reference</h1>
        <Prose text={api.info.description} />
        <p>
          You can generate a client from <a href="../openapi.json">openapi.json</a>.
        </p>
        <h2>Authentication</h2>
        {Object.entries(api.components.securitySchemes).map(([name, scheme]) => (
          <Prose key={name} text={scheme.description} />
        ))}
        {api.tags.map(({ name, description }) => (
          <section key={name}>
            <h2>{name}</h2>
            <Prose text={description} />
            {routesWithTag(api, name).map((route) => (
              <RouteSection key={route.operationId} route={route} />
            ))}
          </section>
        ))}
        <h2>Events</h2>
        <p>depositd posts each event to your endpoints with these headers. Answer with a 2xx status.</p>
        <Parameters parameters={webhooks[0][1].post.parameters} />
        {webhooks.map(([type, { post }]) => (
          <WebhookSection key={type} type={type} operation={post} />
        ))}
        <h2>Schemas</h2>
        {Object.entries(api.components.schemas).map(([name, schema]) => (
          <NamedSchema key={name} name={name} schema={schema} />
        ))}
      </main>
    </>
  )
}

try {
  const api = (await (await fetch('../openapi.json')).json()) as OpenApi
  render(<Reference api={api} />, document.body)
  // The browser looked for the link's section before the section existed.
  document.getElementById(location.hash.slice(1))?.scrollIntoView()
} catch (error) {
  render(<p role="alert">The reference could not be loaded. {String(error)}</p>, document.body)
}
