// The API reference in Chromium, against the sandbox. SCREENSHOTS names a folder to save screenshots in.
import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { startSandbox, stop } from '../support/programs.js'
import { launchBrowser, openPage } from './browser.js'

describe('the API reference', { timeout: 180_000 }, () => {
  let sandbox, browser

  before(async () => {
    sandbox = await startSandbox()
    browser = await launchBrowser()
  })

  after(async () => {
    await browser?.close()
    await stop(sandbox.child)
  })

  const open = (t, url, options) => openPage(t, browser, url, options)
  const shoot = (page, name) =>
    process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` })
  const isAtTop = (locator) => locator.evaluate((element) => Math.abs(element.getBoundingClientRect().top) < 50)

  test('shows every route, event and schema to a visitor with no key', async (t) => {
    const page = await open(t, `${sandbox.url}/docs`)
    await page.getByRole('heading', { name: 'depositd API reference' }).waitFor()
    await shoot(page, 'reference')
    const { paths, webhooks, components } = await (await fetch(`${sandbox.url}/openapi.json`)).json()
    const routes = Object.values(paths).flatMap(Object.values)
    const sections = await page.locator('article').evaluateAll((all) => all.map((article) => article.id))
    assert.deepEqual(
      sections.toSorted(),
      [...routes.map((route) => route.operationId), ...Object.keys({ ...webhooks, ...components.schemas })].toSorted(),
    )
    const targets = await page.locator('a[href^="#"]').evaluateAll((all) => all.map((link) => link.hash.slice(1)))
    assert.deepEqual(new Set(targets), new Set(sections))
    assert.deepEqual(
      await page.locator('#Deposit dt > code').allInnerTexts(),
      Object.keys(components.schemas.Deposit.properties),
    )
    assert.match(
      await page.innerText('#Deposit'),
      /from_address string or null\s+This is the address that sent the money/,
    )
  })

  test('a reader searches for a route, and follows a link to its reply', async (t) => {
    const page = await open(t, `${sandbox.url}/docs/`)
    await page.getByLabel('Search').fill('/v1/payment-orders')
    await page.locator('nav').getByRole('link', { name: 'Create an order', exact: true }).click()
    assert.equal(await page.locator('nav a').count(), 5)
    assert.ok(await isAtTop(page.locator('#createOrder')))
    await shoot(page, 'reference-route')
    await page.locator('#createOrder').getByRole('link', { name: 'OrderDetail' }).click()
    assert.ok(await isAtTop(page.locator('#OrderDetail')))
  })

  test('a link opens at its section, and fits a phone', async (t) => {
    const viewport = { width: 360, height: 740 }
    const page = await open(t, `${sandbox.url}/docs/#PaymentFinalizedEvent`, { viewport, colorScheme: 'dark' })
    assert.ok(await isAtTop(page.locator('#PaymentFinalizedEvent')))
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width)
    await shoot(page, 'reference-phone')
  })

  test('the console links to the reference', async (t) => {
    const page = await open(t, sandbox.link)
    const [reference] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('link', { name: 'API reference' }).click(),
    ])
    await reference.getByRole('heading', { name: 'depositd API reference' }).waitFor()
    assert.equal(reference.url(), `${sandbox.url}/docs/`)
  })
})
