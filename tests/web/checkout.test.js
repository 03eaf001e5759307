// The checkout page in Chromium, against the sandbox. SCREENSHOTS names a folder to save them in.
import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import jsQR from 'jsqr'
import { startSandbox } from '../support/programs.js'
import { launchBrowser } from './browser.js'

const PHONE = { width: 360, height: 740 }
const DESKTOP = { width: 1280, height: 800 }
const TRON = { chain: 'tron', asset: 'USDT' }
const POLYGON = { chain: 'polygon', asset: 'USDC' }

describe('the checkout page', { concurrency: 3, timeout: 180_000 }, () => {
  let sandbox, browser, api, key
  let orders = 0

  before(async () => {
    ;({ child: sandbox, url: api, key } = await startSandbox())
    browser = await launchBrowser()
  })

  after(async () => {
    await browser?.close()
    sandbox.kill()
  })

  async function post(url, body = {}) {
    const headers = { authorization: `Bearer ${key}` }
    const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })
    assert.ok(response.ok, await response.clone().text())
    return response.json()
  }

  async function open({ seconds = 900, viewport = DESKTOP, locale = 'en-US', prepare, ...fields }) {
    const session = await post(`${api}/v1/checkout-sessions`, {
      merchant_order_id: `web-${orders++}`,
      amount: '49.9',
      accepted_assets: [TRON, POLYGON],
      expires_at: new Date(Date.now() + seconds * 1000).toISOString(),
      ...fields,
    })
    const permissions = ['clipboard-read', 'clipboard-write']
    const page = await (await browser.newContext({ viewport, locale, permissions })).newPage()
    const [requests, errors] = [[], []]
    page.on('request', (request) => requests.push(request.url()))
    page.on('pageerror', (error) => errors.push(error))
    await prepare?.(page)
    await page.goto(session.url)
    const sees = (text) => page.locator('#headline', { hasText: text }).waitFor({ timeout: 60_000 })
    const shoot = (name) =>
      process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true })
    return { page, session, order: session.payment_order, requests, errors, sees, shoot }
  }

  async function scanQr(page) {
    const pixels = await page.locator('#qr').evaluate(async (image) => {
      await image.decode()
      const context = new OffscreenCanvas(200, 200).getContext('2d')
      context.drawImage(image, 0, 0, 200, 200)
      return [...context.getImageData(0, 0, 200, 200).data]
    })
    return jsQR(Uint8ClampedArray.from(pixels), 200, 200).data
  }

  test('a payer chooses a network, pays, and is sent back', async () => {
    const title = 'Order <img src=x> & co'
    const { page, order, requests, errors, sees, shoot } = await open({
      title,
      description: 'Two months of Pro',
      metadata: { secret: 'for the merchant' },
      success_url: `${api}/healthz`,
    })
    await sees('Waiting')
    assert.equal(await page.textContent('h1'), title)
    assert.equal(await page.isVisible('#address'), false)
    for (const [index, name] of ['TRON (TRC-20)', 'Polygon'].entries()) {
      await page.getByLabel(name).check()
      assert.equal(await scanQr(page), order.payment_instructions[index].address)
      assert.ok((await page.textContent('#warning')).includes(name))
    }
    await shoot('desktop')
    const payment = { ...order.payment_instructions[1], amount: '49.9' }
    for (const field of ['amount', 'address']) {
      await page.click(`[data-copies=${field}]`)
      await page.locator(`[data-copies=${field}]`, { hasText: 'Copied' }).waitFor()
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), payment[field])
    }
    assert.doesNotMatch(
      await (await fetch(requests.find((url) => url.includes('/status')))).text(),
      /for the merchant|web-\d/,
    )

    await post(`${api}/v1/sandbox/pay`, payment)
    await sees(/Payment (seen|confirmed)/)
    assert.equal((await page.content()).includes(payment.address), false)
    await sees('Paid')
    await shoot('paid')
    await page.waitForURL(`${api}/healthz`)
    assert.deepEqual(
      requests.filter((url) => !url.startsWith(api)),
      [],
    )
    assert.deepEqual(errors, [])
  })

  test("at expiry the address goes, by the server's clock, even with no connection", async () => {
    const prepare = (page) => page.clock.setSystemTime(Date.now() - 86_400_000)
    const { page, session, order, sees, shoot } = await open({
      seconds: 12,
      viewport: PHONE,
      accepted_assets: [TRON],
      prepare,
    })
    const { address } = order.payment_instructions[0]
    await page.getByText(address).waitFor()
    assert.match(await page.textContent('#countdown'), /^00:[01]\d$/)
    await shoot('phone')
    await page.context().setOffline(true)
    await sees('Time is up')
    assert.equal((await page.content()).includes(address), false)
    assert.equal(await page.isVisible('#offline'), true)
    await page.context().setOffline(false)
    await sees('expired')
    await shoot('expired')
    assert.equal((await (await fetch(session.url.replace('?', '/status?'))).text()).includes(address), false)
    assert.equal((await fetch(session.url.replace('?', '/qr/0?'))).status, 404)
  })

  test('a reorg is shown, in Chinese on a phone', async () => {
    const { page, order, sees, shoot } = await open({
      viewport: PHONE,
      locale: 'zh-CN',
      title: '会员充值',
      cancel_url: `${api}/healthz`,
    })
    await sees('等待付款')
    await page.getByLabel('TRON').check()
    assert.equal(await scanQr(page), order.payment_instructions[0].address)
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width)
    await shoot('phone-chinese')
    await post(`${api}/v1/sandbox/reorg`, { ...order.payment_instructions[0], amount: '49.9' })
    await sees('回滚')
    assert.equal(await page.isVisible('#payment'), false)
    await page.click('#language')
    await sees('dropped your payment')
    await shoot('reverted')
    await post(`${api}/v1/payment-orders/${order.id}/cancel`)
    await sees('canceled')
  })

  test('a large amount is shown with commas, and is copied without them', async () => {
    const { page, shoot } = await open({ amount: '12345.678901', accepted_assets: [TRON], viewport: PHONE })
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText())
    assert.equal(await page.textContent('#amount'), '12,345.678901')
    await shoot('large-amount')
    await page.click('[data-copies=amount]')
    await page.locator('[data-copies=amount]', { hasText: 'Copied' }).waitFor()
    assert.equal(await clipboard(), '12345.678901')

    await page.evaluate(() => navigator.clipboard.writeText(''))
    await page.locator('#amount').selectText()
    await page.keyboard.press('ControlOrMeta+C')
    assert.equal(await clipboard(), '12345.678901')
  })

  test("the script is small, and has none of the console's texts", async () => {
    const script = await (await fetch(`${api}/c/checkout.js`)).text()
    assert.ok(Buffer.byteLength(script) < 40_000)
    assert.match(script, /Waiting for your payment/)
    assert.doesNotMatch(script, /Audit log|死信/)
  })

  test('a link with the wrong secret shows nothing of the order', async () => {
    const { page, session, sees } = await open({ title: 'Private' })
    assert.equal((await page.goto(session.url.replace(/.{4}$/, 'zzzz'))).status(), 404)
    await sees('not valid')
    assert.equal(await page.textContent('h1'), 'Payment')
  })
})
