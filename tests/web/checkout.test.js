// The checkout page in Chromium, against the sandbox. SCREENSHOTS names a folder to save them in.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { after, before, describe, test } from 'node:test'
import { address as solanaAddress } from '@solana/kit'
import * as bip21 from 'bip21'
import eip681 from 'eth-url-parser'
import jsQR from 'jsqr'
import { Gateway, startAnvil, startSandbox, until } from '../support/programs.js'
import { launchBrowser, openPage } from './browser.js'

const PHONE = { width: 320, height: 568 }
const DESKTOP = { width: 1280, height: 800 }
const TRON = { chain: 'tron', asset: 'USDT' }
const POLYGON = { chain: 'polygon', asset: 'USDC' }
const BITCOIN = { chain: 'bitcoin', asset: 'BTC' }
const LONG_TITLE = 'One year of hosting on the Professional plan, with daily backups and a domain of your own'

const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString()

const choose = (page, { chain, asset }) => page.selectOption('#options', `${chain}.${asset}`)

/** The button says "Copied" only for a moment, so the page itself watches for that text. */
async function copy(page, field) {
  const button = page.locator(`[data-copies=${field}]`)
  await button.evaluate((element) => {
    const note = () => element.textContent === 'Copied' && (element.dataset.hasConfirmed = '')
    new MutationObserver(note).observe(element, { characterData: true, childList: true, subtree: true })
  })
  await button.click()
  await button.and(page.locator('[data-has-confirmed]')).waitFor()
}

async function assertCopyableOnFirstScreen(page) {
  for (const field of ['amount', 'address']) {
    await page.locator(`#${field}`).waitFor()
    const bottom = await page
      .locator(`dd:has([data-copies=${field}])`)
      .evaluate((row) => row.getBoundingClientRect().bottom + scrollY)
    assert.ok(bottom <= PHONE.height, `the ${field} ends at ${bottom} px`)
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width)
}

describe('the checkout page', { concurrency: 4, timeout: 180_000 }, () => {
  let sandbox, browser, api, client
  let orders = 0

  before(async () => {
    client = await startSandbox()
    ;({ child: sandbox, url: api } = client)
    browser = await launchBrowser()
  })

  after(async () => {
    await browser?.close()
    sandbox.kill()
  })

  async function post(url, body = {}) {
    const headers = { authorization: `Bearer ${client.key}` }
    const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) })
    assert.ok(response.ok, await response.clone().text())
    return response.json()
  }

  async function open(t, { seconds = 900, viewport = DESKTOP, locale = 'en-US', prepare, ...fields }) {
    const session = await post(`${api}/v1/checkout-sessions`, {
      merchant_order_id: `web-${orders++}`,
      amount: '49.9',
      accepted_assets: [TRON, POLYGON],
      expires_at: inSeconds(seconds),
      ...fields,
    })
    const permissions = ['clipboard-read', 'clipboard-write']
    const page = await (await browser.newContext({ viewport, locale, permissions })).newPage()
    t.after(() => page.context().close())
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

  /** Pays the order's instruction, or with `changes` something else, and returns the transaction's hash. */
  async function pay(instruction, changes, route = 'pay') {
    const { chain, asset, address, amount } = { ...instruction, ...changes }
    return (await post(`${api}/v1/sandbox/${route}`, { chain, asset, address, amount })).tx_hash
  }

  async function acceptOnceFinal(order) {
    const isFinal = (deposit) => deposit.status === 'finalized'
    await until('finality', async () =>
      (await client.call(`/v1/deposits?address=${order.payment_instructions[0].address}`)).items.some(isFinal),
    )
    const { items } = await client.call('/v1/exceptions')
    const { id } = items.find((exception) => exception.payment_order_id === order.id)
    await post(`${api}/v1/exceptions/${id}/resolve`, { action: 'accept', note: 'a regular customer' })
  }

  async function scanQr(page) {
    await page.locator('#qr').waitFor()
    const pixels = await page.locator('#qr').evaluate(async (image) => {
      await image.decode()
      const context = new OffscreenCanvas(200, 200).getContext('2d')
      context.drawImage(image, 0, 0, 200, 200)
      return [...context.getImageData(0, 0, 200, 200).data]
    })
    return jsQR(Uint8ClampedArray.from(pixels), 200, 200).data
  }

  test('a payer chooses a network, pays, and is sent back', async (t) => {
    const title = 'Order <img src=x> & co'
    const { page, order, requests, errors, sees, shoot } = await open(t, {
      title,
      description: 'Two months of Pro',
      metadata: { secret: 'for the merchant' },
      success_url: `${api}/healthz`,
    })
    await sees('Waiting')
    assert.equal(await page.textContent('h1'), title)
    assert.equal(await page.isVisible('#address'), false)
    for (const [index, name] of ['TRON (TRC-20)', 'Polygon'].entries()) {
      await choose(page, order.payment_instructions[index])
      assert.equal(await scanQr(page), order.payment_instructions[index].address)
      assert.ok((await page.textContent('#warning')).includes(name))
    }
    await shoot('desktop')
    const payment = order.payment_instructions[1]
    for (const field of ['amount', 'address']) {
      await copy(page, field)
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), payment[field])
    }
    assert.doesNotMatch(
      await (await fetch(requests.find((url) => url.includes('/status')))).text(),
      /for the merchant|web-\d/,
    )

    const hash = await pay(payment)
    await sees(/Payment (seen|confirmed)/)
    assert.match(await page.textContent('#progress'), /\d+ of about \d+ confirmations. Less than a minute/)
    assert.equal((await page.content()).includes(payment.address), false)
    await sees('Paid')
    await shoot('paid')
    await page.waitForURL(`${api}/healthz`)

    await page.clock.install()
    await page.goBack()
    await sees('Paid')
    await page.clock.runFor(6000)
    assert.equal(await page.isVisible('#stay'), false)
    assert.equal(await page.textContent('#reference'), order.id)
    assert.equal(await page.textContent('.received'), '49.9 USDC')
    assert.equal(await page.getAttribute('#payments a', 'href'), `https://polygonscan.com/tx/${hash}`)
    const { timeline } = await client.call(`/v1/payment-orders/${order.id}`)
    assert.equal(await page.getAttribute('#paid-at time', 'datetime'), timeline.at(-1).at)
    assert.deepEqual(
      requests.filter((url) => !url.startsWith(api)),
      [],
    )
    assert.deepEqual(errors, [])
  })

  test("at expiry the address goes, by the server's clock, even with no connection", async (t) => {
    const prepare = (page) => page.clock.setSystemTime(Date.now() - 86_400_000)
    const { page, session, order, sees, shoot } = await open(t, {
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

    await pay(order.payment_instructions[0])
    await sees('will review')
    assert.match(await page.textContent('#payments'), /49.9 USDT.*after the order had closed/)
    assert.equal(await page.isVisible('#pay-again'), false)
    await acceptOnceFinal(order)
    await sees('Paid')
  })

  test('a reorg is shown, in Chinese on a phone', async (t) => {
    const { page, order, sees, shoot } = await open(t, {
      viewport: PHONE,
      locale: 'zh-CN',
      title: '会员充值',
      cancel_url: `${api}/healthz`,
    })
    await sees('等待付款')
    await choose(page, TRON)
    assert.equal(await scanQr(page), order.payment_instructions[0].address)
    await assertCopyableOnFirstScreen(page)
    await shoot('phone-chinese')
    await pay(order.payment_instructions[0], {}, 'reorg')
    await sees('回滚')
    assert.equal(await page.isVisible('#payment'), false)
    await page.click('#language')
    await sees('dropped your payment')
    await shoot('reverted')
    await page.context().setOffline(true)
    await page.clock.setSystemTime(Date.now() + 3_600_000)
    await sees('Time is up, and your payment has not arrived')
    await page.context().setOffline(false)
    await post(`${api}/v1/payment-orders/${order.id}/cancel`)
    await sees('canceled')
  })

  test('a price in euros is paid in two parts', async (t) => {
    const { page, order, sees, shoot } = await open(t, {
      amount: '46',
      currency: 'EUR',
      title: LONG_TITLE,
      viewport: PHONE,
    })
    await choose(page, POLYGON)
    assert.equal(await page.textContent('#price'), '46.00 EUR')
    assert.equal(await page.textContent('#amount'), '50')
    assert.match(await page.textContent('#rate'), /^1 USDC = 0.92 EUR/)
    await assertCopyableOnFirstScreen(page)
    await shoot('fiat')

    // The part arrives on a network other than the chosen one, and the rest must follow it there.
    const [instruction] = order.payment_instructions
    await pay(instruction, { amount: '20' })
    await sees('Part of your payment')
    assert.match(await page.textContent('#advice'), /Received 20 USDT/)
    assert.equal(await page.textContent('.sum'), '30 USDT')
    assert.equal(await page.textContent('#address'), instruction.address)
    assert.equal(await page.isVisible('#options'), false)
    await assertCopyableOnFirstScreen(page)
    await shoot('partial')

    await pay(instruction, { amount: '31' })
    await sees('Paid')
    assert.match(await page.textContent('.received'), /^51 USDT of 50 USDT. For the extra 1 USDT/)
    assert.equal(await page.locator('[data-outcome=counted]').count(), 2)
    await shoot('receipt')
  })

  test('payments that do not match are shown, and the page does not ask for the amount again', async (t) => {
    const { page, order, sees, shoot } = await open(t, { accepted_assets: [TRON], viewport: PHONE })
    const [instruction] = order.payment_instructions
    for (const [changes, text] of [
      [{ amount: '48.9' }, /48.9 USDT.*less than the order asks for. The merchant will review it/],
      [{ amount: '60' }, /60 USDT.*more than the order asks for/],
      [{ asset: 'TRX' }, /49.9 TRX.*does not take this asset/],
    ]) {
      const hash = await pay(instruction, changes)
      const item = page.locator('#payments li', { hasText: hash })
      assert.match(await item.textContent(), text)
      assert.equal(await item.locator('a').getAttribute('href'), `https://tronscan.org/#/transaction/${hash}`)
      await sees('will review')
      assert.equal(await page.isVisible('#address'), false)
      await shoot('review')
      await page.click('#pay-again')
      assert.equal(await page.textContent('#amount'), '49.9')
    }
  })

  test('wallet links and their QR codes hold the address, the asset and the amount', async (t) => {
    const assets = [BITCOIN, { chain: 'solana', asset: 'USDC' }, { chain: 'solana', asset: 'SOL' }, POLYGON]
    const { page, session, order, sees, shoot } = await open(t, {
      amount: '92',
      currency: 'EUR',
      accepted_assets: [...assets, { chain: 'polygon', asset: 'POL' }, TRON],
      viewport: PHONE,
    })
    const [btc, splToken, sol, erc20, pol, trc20] = order.payment_instructions
    async function walletLink(instruction, { hasQr }) {
      await choose(page, instruction)
      await page.getByText(instruction.address).waitFor()
      assert.equal(await scanQr(page), instruction.address)
      await assertCopyableOnFirstScreen(page)
      const link = await page.getAttribute('#wallet', 'href')
      assert.equal(await page.isVisible('#with-amount'), hasQr)
      if (hasQr) {
        await page.check('#with-amount')
        assert.equal(await scanQr(page), link)
      }
      return link
    }
    async function solanaPay(instruction) {
      const url = new URL(await walletLink(instruction, { hasQr: true }))
      assert.deepEqual([url.protocol, solanaAddress(url.pathname)], ['solana:', instruction.address])
      return Object.fromEntries(url.searchParams)
    }

    const mint = 'EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v'
    assert.deepEqual(await solanaPay(splToken), { amount: '100', 'spl-token': mint })
    assert.deepEqual(await solanaPay(sol), { amount: sol.amount })
    assert.deepEqual(eip681.parse(await walletLink(erc20, { hasQr: false })), {
      scheme: 'ethereum',
      target_address: '0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359',
      chain_id: '137',
      function_name: 'transfer',
      parameters: { address: erc20.address, uint256: '100000000' },
    })
    assert.deepEqual(eip681.parse(await walletLink(pol, { hasQr: false })), {
      scheme: 'ethereum',
      target_address: pol.address,
      chain_id: '137',
      parameters: { value: '500000000000000000000' },
    })
    await choose(page, trc20)
    await page.getByText(trc20.address).waitFor()
    assert.equal(await page.isVisible('#wallet'), false)

    const { address, options } = bip21.decode(await walletLink(btc, { hasQr: true }))
    assert.deepEqual([address, options.amount], [btc.address, 0.001])
    await shoot('bitcoin')
    await pay(btc, { amount: '0.0004' })
    await sees('Part of your payment')
    assert.equal(bip21.decode(await page.getAttribute('#wallet', 'href')).options.amount, 0.0006)
    await page.check('#with-amount')
    assert.equal(bip21.decode(await scanQr(page)).options.amount, 0.0006)
    assert.equal((await fetch(session.url.replace('?', '/wallet-qr/0?amount=0.001&'))).status, 404)
  })

  test('the language and the network outlive a reload, and a missing QR code is explained', async (t) => {
    const { page, order, sees, shoot } = await open(t, { viewport: PHONE })
    const [tron, polygon] = order.payment_instructions
    await choose(page, polygon)
    await page.click('#language')
    // A route turns off the browser's cache, which may still hold the first network's QR code.
    let isOffline = false
    await page.route(/\/qr\//, (route) => (isOffline ? route.abort('internetdisconnected') : route.continue()))
    await page.reload()
    await sees('等待付款')
    assert.equal(await page.textContent('#address'), polygon.address)

    isOffline = true
    await page.context().setOffline(true)
    await choose(page, tron)
    assert.match(await page.textContent('#no-qr'), /二维码需要联网/)
    assert.equal(await page.textContent('#address'), tron.address)
    await shoot('offline')
    isOffline = false
    await page.context().setOffline(false)
    assert.equal(await scanQr(page), tron.address)
  })

  test('if the clipboard is missing or refuses, the text is selected and a hint shows', async (t) => {
    const { page, order } = await open(t, { accepted_assets: [TRON], viewport: PHONE })
    const selection = () => page.evaluate(() => getSelection().toString())
    await page.evaluate(() => {
      document.execCommand = () => false
      navigator.clipboard.writeText = () => Promise.reject(new Error('denied'))
    })
    await page.click('[data-copies=address]')
    assert.match(await page.textContent('.hint'), /The text is selected/)
    assert.equal(await selection(), order.payment_instructions[0].address)

    await page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { value: undefined }))
    await page.click('[data-copies=amount]')
    await page.locator('.hint').nth(1).waitFor()
    assert.equal(await selection(), '49.9 USDT')
  })

  test("the shop's name and logo are shown", async (t) => {
    const node = await startAnvil(t)
    const gateway = new Gateway(
      t,
      `checkout = { shop_name = "<b>Tea</b> & 茶", logo = "logo.png" }
      wallets.evm.xpub = "xpub6DCoCpSuQZB2jawqnGMEPS63ePKWkwWPH4TU45Q7LPXWuNd8TMtVxRrgjtEshuqpK3mdhaWHPFsBngh5GFZaM6si3yZdUsT8ddYM3PwnATt"
      [chains.local]
      family = "evm"
      chain_id = 31337
      native = "ETH"
      assets = ["ETH"]
      providers = [{ url = "${node.url}" }]`,
    )
    const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
    writeFileSync(`${gateway.folder}/logo.png`, Buffer.from(pixel, 'base64'))
    await gateway.start()
    const { url } = await gateway.call('/v1/checkout-sessions', {
      merchant_order_id: 'tea',
      title: LONG_TITLE,
      description: LONG_TITLE,
      amount: '0.123456789012345678',
      accepted_assets: [{ chain: 'local', asset: 'ETH' }],
      expires_at: inSeconds(900),
    })
    const page = await openPage(t, browser, url, { viewport: PHONE })
    assert.equal(await page.textContent('#shop'), '<b>Tea</b> & 茶')
    assert.equal(await page.locator('#logo').evaluate((image) => image.decode().then(() => image.naturalWidth)), 1)
    await assertCopyableOnFirstScreen(page)
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/shop.png` })
  })

  test('requests that are answered together each get their own order, and each need their own secret', async () => {
    const create = (amount) =>
      post(`${api}/v1/checkout-sessions`, {
        merchant_order_id: `web-${orders++}`,
        amount,
        accepted_assets: [TRON],
        expires_at: inSeconds(900),
      })
    const [first, second] = (await Promise.all(['1', '2'].map(create))).map(({ url }) => url.replace('?', '/status?'))
    const crossed = first.split('?')[0] + new URL(second).search
    async function read(url) {
      const response = await fetch(url)
      return [response.status, (await response.json()).amount]
    }
    const repeated = (list) => Array(10).fill(list).flat()
    assert.deepEqual(
      await Promise.all(repeated([first, crossed, second]).map(read)),
      repeated([
        [200, '1'],
        [404, undefined],
        [200, '2'],
      ]),
    )
  })

  test('a large amount is shown with commas, and is copied without them', async (t) => {
    const { page, shoot } = await open(t, { amount: '12345.678901', accepted_assets: [TRON], viewport: PHONE })
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText())
    assert.equal(await page.textContent('#amount'), '12,345.678901')
    await shoot('large-amount')
    await copy(page, 'amount')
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

  test('a link with the wrong secret shows nothing of the order', async (t) => {
    const { page, session, sees } = await open(t, { title: 'Private' })
    assert.equal((await page.goto(session.url.replace(/.{4}$/, 'zzzz'))).status(), 404)
    await sees('not valid')
    assert.equal(await page.textContent('h1'), 'Payment')
  })
})
