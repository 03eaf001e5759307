import { type FunctionComponent, type JSX, render } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { languageNames, otherLanguage } from '../text/translation'
import { type Api, list, remove, signIn } from './api'
import { language, locale, switchLanguage, t, type Text, word } from './language'
import { Await, Notice } from './layout'
import { AddressPage, Addresses } from './pages/addresses'
import { Deliveries, DeliveryPage } from './pages/deliveries'
import { DepositPage, Deposits } from './pages/deposits'
import { Endpoints } from './pages/endpoints'
import { ExceptionPage, Exceptions } from './pages/exceptions'
import { Keys } from './pages/keys'
import { Alerts, AuditLog } from './pages/logs'
import { OrderPage, Orders } from './pages/orders'
import { Overview } from './pages/overview'
import { PayoutPage, Payouts } from './pages/payouts'
import { Providers } from './pages/providers'
import { ReportPage, Reports } from './pages/reports'
import { Sandbox } from './pages/sandbox'
import { Search } from './pages/search'
import { Balances, SweepPage, Sweeps } from './pages/sweeps'
import { currentPlace, go, linkTo, SiteContext, useEvent, useLoad } from './state'

type Section = [title: Text, list: FunctionComponent, detail?: FunctionComponent<{ id: string }>]

const menu: Record<string, Section>[] = [
  {
    '': ['Overview', Overview],
    deposits: ['Deposits', Deposits, DepositPage],
    orders: ['Orders', Orders, OrderPage],
    exceptions: ['Exceptions', Exceptions, ExceptionPage],
    addresses: ['Addresses', Addresses, AddressPage],
  },
  {
    payouts: ['Payouts', Payouts, PayoutPage],
    balances: ['Balances', Balances],
    sweeps: ['Sweeps', Sweeps, SweepPage],
    reports: ['Reconciliation', Reports, ReportPage],
  },
  {
    deliveries: ['Deliveries', Deliveries, DeliveryPage],
    endpoints: ['Endpoints', Endpoints],
    providers: ['Providers', Providers],
  },
  {
    alerts: ['Alerts', Alerts],
    audit: ['Audit log', AuditLog],
    keys: ['API keys', Keys],
    sandbox: ['Sandbox', Sandbox],
  },
]
const sections = new Map<string, Section>([...menu.flatMap(Object.entries<Section>), ['search', ['Search', Search]]])

function switchTheme(): void {
  const isDark = document.documentElement.dataset.theme === 'dark'
  localStorage.setItem('theme', (document.documentElement.dataset.theme = isDark ? 'light' : 'dark'))
}

const Preferences = (): JSX.Element => (
  <>
    <button type="button" class="quiet" onClick={switchLanguage}>
      {languageNames[otherLanguage(language)]}
    </button>
    <button type="button" class="quiet" onClick={switchTheme}>
      {t('Theme')}
    </button>
  </>
)

const fieldOf = (event: Event, name: string) => (
  event.preventDefault(),
  new FormData(event.target as HTMLFormElement).get(name) as string
)

function SignIn({ onSession }: { onSession: (session: Api['Session']) => void }): JSX.Element {
  const [error, setError] = useState('')
  const submit = (event: Event) =>
    void signIn(fieldOf(event, 'key')).then(onSession, (failure: Error & { status?: number }) =>
      setError(failure.status === 401 ? t('That is not a valid API key.') : failure.message),
    )
  return (
    <form class="card sign-in" onSubmit={submit}>
      <h1 class="brand">
        <img src="icon.svg" alt="" /> depositd
      </h1>
      <label>
        {t('API key')}
        <input name="key" type="password" autocomplete="current-password" required autofocus />
      </label>
      <small>{t('The first key is in admin.key, in the data folder.')}</small>
      {error && <Notice tone="bad">{error}</Notice>}
      <button class="primary">{t('Sign in')}</button>
      <div>
        <Preferences />
      </div>
    </form>
  )
}

function Shell({ session }: { session: Api['Session'] }): JSX.Element {
  const [place, setPlace] = useState(currentPlace)
  useEvent('hashchange', () => (setPlace(currentPlace()), scrollTo(0, 0)))
  // A key of the scope `payouts` cannot read the chains, nor the data of any other section.
  const hasOnlyPayouts = session.scope === 'payouts'
  const section = hasOnlyPayouts ? 'payouts' : place.section
  useEffect(() => {
    if (section !== place.section) location.replace(linkTo(section))
  }, [place])
  const loadChains = async () => (hasOnlyPayouts ? [] : (await list<Api['Chain']>('/v1/chains')).items)
  const chains = useLoad('chains', loadChains, 2)
  const [title, Page, Detail] = sections.get(section) ?? ['Overview', Overview]
  document.title = `${t(title)} · depositd`
  const isOffered = (name: string) =>
    (name === 'payouts' || !hasOnlyPayouts) &&
    (name !== 'sandbox' || session.sandbox) &&
    (name !== 'keys' || session.scope === 'owner')
  const signOut = () => void remove('/v1/session').finally(() => dispatchEvent(new Event('signedout')))

  return (
    <div class="shell">
      <nav>
        <a class="brand" href="#/">
          <img src="icon.svg" alt="" /> depositd
        </a>
        {menu.map((group, i) => (
          <div key={i}>
            {Object.entries(group).map(
              ([name, [text]]) =>
                isOffered(name) && (
                  <a key={name} href={linkTo(name)} aria-current={name === section ? 'page' : undefined}>
                    {t(text)}
                  </a>
                ),
            )}
          </div>
        ))}
        <div>
          <a href="../docs/" target="_blank">
            {t('API reference')} ↗
          </a>
        </div>
      </nav>
      <div class="top">
        <form
          role="search"
          hidden={hasOnlyPayouts}
          onSubmit={(event) => go('search', { q: fieldOf(event, 'q').trim() })}
        >
          <input
            key={place.query.q}
            name="q"
            type="search"
            required
            defaultValue={place.query.q}
            aria-label={t('Search')}
            placeholder={t('Transaction hash, address, user id or order id')}
          />
        </form>
        <Preferences />
        <button class="quiet" onClick={signOut} title={word(session.scope)}>
          {t('Sign out')} (<bdi>{session.name}</bdi>)
        </button>
      </div>
      <main>
        <Await load={chains}>
          {(items) => (
            <SiteContext.Provider value={{ session, chains: items }}>
              {Detail && place.id && section === place.section ? <Detail key={place.id} id={place.id} /> : <Page />}
            </SiteContext.Provider>
          )}
        </Await>
      </main>
    </div>
  )
}

/** The sandbox prints a link that holds its key. This function removes the key from the address bar and the history. */
function takeKeyFromLink(): string | undefined {
  const key = /^#key=(\w+)$/.exec(location.hash)?.[1]
  if (key) history.replaceState(null, '', '#/')
  return key
}

function Console(): JSX.Element | null {
  const [session, setSession] = useState<Api['Session'] | null>()
  useEffect(() => void signIn(takeKeyFromLink()).then(setSession, () => setSession(null)), [])
  useEvent('signedout', () => setSession(null))
  if (session === undefined) return null
  return session ? <Shell session={session} /> : <SignIn onSession={setSession} />
}

document.documentElement.lang = locale
document.documentElement.dataset.theme =
  localStorage.getItem('theme') ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light')
render(<Console />, document.body)
