import assert from 'node:assert/strict'
import { chromium } from 'playwright-core'

export const launchBrowser = () => chromium.launch({ executablePath: '/usr/bin/chromium' })

/** The test fails on a script error, a breach of the content security policy, or a request to another origin. */
export async function openPage(t, browser, url, options) {
  const context = await browser.newContext({ locale: 'en-US', ...options })
  const { origin } = new URL(url)
  const faults = []
  context.on('weberror', (error) => faults.push(error.error().message))
  context.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()))
  context.on('request', (request) => new URL(request.url()).origin === origin || faults.push(request.url()))
  t.after(async () => {
    await context.close()
    assert.deepEqual(faults, [])
  })
  const page = await context.newPage()
  await page.goto(url)
  return page
}
