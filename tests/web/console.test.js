// An operator's jobs in Chromium, against the sandbox. SCREENSHOTS names a folder to save screenshots in.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { after, before, describe, test } from 'node:test'
import Papa from 'papaparse'
import { Client, startReceiver, startSandbox, stop, until } from '../support/programs.js'
import { launchBrowser, openPage } from './browser.js'

const SECTIONS = [
  '',
  'deposits',
  'orders',
  'exceptions',
  'addresses',
  'payouts',
  'balances',
  'sweeps',
  'reports',
  'deliveries',
  'endpoints',
  'providers',
  'alerts',
  'audit',
  'keys',
  'sandbox',
]

const BATCHING_CHAINS = [
  {
    chain: 'bitcoin',
    asset: 'BTC',
    amount: '0.025',
    to_address: 'bc1qcr8te4kr609gcawutmrza0j4xv80jy8z306fyu',
    note: 'its part of the fee',
  },
  {
    chain: 'solana',
    asset: 'USDC',
    amount: '31.5',
    to_address: 'HAgk14JpMQLgt6rVgv7cBQFJWFto5Dqxi472uT3DKpqk',
    note: 'include rent',
  },
]

describe('the console', { concurrency: 3, timeout: 300_000 }, () => {
  let sandbox, browser

  before(async () => {
    sandbox = await startSandbox()
    browser = await launchBrowser()
  })

  after(async () => {
    await browser?.close()
    await stop(sandbox.child)
  })

  async function open(t, { link = sandbox.link, ...options } = {}) {
    const page = await openPage(t, browser, link, options)
    page.setDefaultTimeout(60_000)

    const see = (text) => page.locator('main').getByText(text).first().waitFor()
    const visit = (name) => page.locator('nav').getByRole('link', { name, exact: true }).click()
    async function act(label, fields = {}, within = page) {
      await within.getByRole('button', { name: label, exact: true }).first().click()
      for (const [name, value] of Object.entries(fields)) {
        const input = page.locator(`dialog [name=${name}]`)
        if (value.buffer) await input.setInputFiles(value)
        else if (value === true) await input.check()
        else
          await ((await input.evaluate((element) => element.tagName)) === 'SELECT'
            ? input.selectOption(value)
            : input.fill(value))
      }
      await page.locator('dialog').getByRole('button', { name: label, exact: true }).click()
    }
    async function result() {
      const text = await page.locator('dialog [role=status]').innerText()
      await page.getByRole('button', { name: 'Done' }).click()
      return text
    }
    async function search(text) {
      await page.getByRole('searchbox').fill(text)
      await page.keyboard.press('Enter')
    }
    const row = (text) => page.locator('tbody tr', { hasText: text }).first()
    return { page, see, visit, act, result, search, row }
  }

  async function pay(user_id, amount, chain = 'tron', asset = 'USDT') {
    const { address } = await sandbox.call('/v1/addresses', { chain, user_id })
    return { address, ...(await sandbox.call('/v1/sandbox/pay', { chain, asset, address, amount })) }
  }

  const createOrder = (merchant_order_id, fields) =>
    sandbox.call('/v1/payment-orders', {
      merchant_order_id,
      amount: '40',
      accepted_assets: [{ chain: 'tron', asset: 'USDT' }],
      expires_at: new Date(Date.now() + 600_000).toISOString(),
      ...fields,
    })

  async function payOrder(order, amount) {
    const [{ chain, asset, address }] = order.payment_instructions
    await sandbox.call('/v1/sandbox/pay', { chain, asset, address, amount })
    return order
  }

  test('a key signs in, stays out of the page, and its scope decides the buttons', async (t) => {
    const owner = await open(t)
    await owner.visit('API keys')
    await owner.act('Make a key', { name: 'viewer' })
    const [key] = (await owner.result()).match(/dk_\w+/)

    const { page, visit, see } = await open(t, { link: sandbox.url })
    await page.getByLabel('API key').fill('wrong')
    await page.keyboard.press('Enter')
    await page.getByText('not a valid API key').waitFor()
    await page.getByLabel('API key').fill(key)
    await page.keyboard.press('Enter')
    await visit('Endpoints')
    await page.reload()
    await see('127.0.0.1')
    assert.equal(await page.locator('main button').count(), 0)
    assert.deepEqual(await page.evaluate(() => [document.cookie, localStorage.length, sessionStorage.length]), [
      '',
      0,
      0,
    ])

    await owner.act('Revoke', {}, owner.row('viewer'))
    await page.getByRole('button', { name: 'Sign in' }).waitFor()
    await owner.page.getByRole('button', { name: 'Sign out' }).click()
    await owner.page.getByRole('button', { name: 'Sign in' }).waitFor()
  })

  test('a deposit is found by hash, address or user, its failed webhook is shown as text, and replayed', async (t) => {
    const { page, see, visit, act, result, search, row } = await open(t)
    const receiver = Object.assign(await startReceiver(), { reply: [500, '<img src=x onerror=alert(1)> 数据库'] })
    await visit('Endpoints')
    await act('Add an endpoint', { url: receiver.url, events: 'credits' })
    assert.match(await result(), /whsec_/)
    const { id } = (await sandbox.call('/v1/webhook-endpoints')).items[0]
    await sandbox.call(`/v1/webhook-endpoints/${id}`, { retry_after: ['10ms'] }, 'PATCH')

    const { address, tx_hash } = await pay('alice', '1234.5')
    await until('the deposit', async () => (await sandbox.call('/v1/deposits?user_id=alice')).total)
    for (const text of [address, 'alice', `https://tronscan.org/#/transaction/${tx_hash}`]) {
      await visit('Overview')
      await search(text)
      await see('1,234.5')
    }
    await row('1,234.5').click()
    await see('Dead letter')
    await see('an endpoint has not accepted the credit yet')
    assert.deepEqual(await page.locator('.timeline > li > header > b').allInnerTexts(), [
      'deposit.detected',
      'deposit.confirmed',
      'deposit.finalized',
    ])
    assert.equal(await page.getByText(receiver.reply[1]).count(), 2)
    assert.equal(
      await page.getByRole('link', { name: 'Explorer' }).getAttribute('href'),
      `https://tronscan.org/#/transaction/${tx_hash}`,
    )

    receiver.reply = [200, 'booked']
    await visit('Deliveries')
    await act('Replay dead letters')
    assert.match(await result(), /Sending again: [1-9]/)
    await page.goBack()
    await see('your endpoint has accepted the credit')
    await act('Notify again', {}, page.locator('.delivery', { hasText: receiver.url }))
    await page.getByText('booked').nth(1).waitFor()
  })

  test('an unknown hash is explained, and after an import a rescan credits it', async (t) => {
    const { see, visit, act, result, search } = await open(t)
    const address = `0x${'12'.repeat(20)}`
    const { tx_hash } = await sandbox.call('/v1/sandbox/pay', {
      chain: 'polygon',
      asset: 'USDC',
      address,
      amount: '77',
    })
    await until(
      'its block',
      async () => (await sandbox.call(`/v1/chains/polygon/transactions/${tx_hash}`)).block_number,
    )
    await search(tx_hash)
    await see('It paid none of your addresses.')

    await visit('Addresses')
    const file = {
      name: 'users.csv',
      mimeType: 'text/csv',
      buffer: Buffer.from(`Address;User ID\r\n${address};bob\r\n`),
    }
    await act('Import', { file, chain: 'polygon' })
    assert.match(await result(), /^1 were imported/)
    await search(tx_hash)
    await see('check that no other system has')
    await act('Rescan')
    await until('the deposit', async () => (await sandbox.call('/v1/deposits?user_id=bob&status=finalized')).total)
  })

  test('an underpayment is credited, a complaint is ignored, and the audit log has both', async (t) => {
    const { page, see, visit, act } = await open(t)
    await visit('Sandbox')
    await act('Underpay')
    await visit('Exceptions')
    await page.locator('tbody tr', { hasText: 'Underpaid' }).filter({ hasText: '99 USDT' }).click()
    await see('Finalized')
    await act('Credit', { user_id: 'carol', note: 'the fee was ours' })
    await see('Resolved')
    assert.equal((await sandbox.events('exception.credited'))[0].credit.user_id, 'carol')

    await visit('Exceptions')
    await act('Open an exception', { tx_hash: 'a'.repeat(64), note: 'she says so' })
    await see('from a complaint')
    await act('Ignore', { note: 'no such transaction' })
    await see('Resolved')
    await visit('Audit log')
    await page.getByText('/resolve').nth(1).waitFor()
  })

  test("a user's text stays text, in pages and in a spreadsheet", async (t) => {
    const user = '=HYPERLINK("x"),<b>充</b>'
    await pay(user, '3', 'polygon', 'USDC')
    const { page, visit, see } = await open(t)
    await visit('Deposits')
    await page.getByLabel('User').fill(user)
    await page.keyboard.press('Enter')
    await see('1 in all')
    await see(user)
    await see('2.76 EUR')

    const download = page.waitForEvent('download')
    await page.getByRole('button', { name: 'Export CSV' }).click()
    const { data } = Papa.parse(readFileSync(await (await download).path(), 'utf8'), {
      header: true,
      skipEmptyLines: true,
    })
    assert.deepEqual(
      data.map((line) => [line.user_id, line.amount, line.fiat_value, line.fiat_currency]),
      [[`'${user}`, '3', '2.76', 'EUR']],
    )
  })

  test('a sweep is planned and then made', async (t) => {
    const { address } = await pay('dave', '640')
    const { see, visit, act, row } = await open(t)
    await visit('Balances')
    await see(address)
    await act('Start a sweep', { chain: 'tron', address, dry_run: true })
    await row('Planned').click()
    await see('Top up')
    await visit('Sweeps')
    await act('Start a sweep', { chain: 'tron', address })
    await row('Finalized').waitFor()
  })

  for (const { chain, asset, amount, to_address, note } of BATCHING_CHAINS) {
    test(`a sweep and a payout on ${chain} become final, and their pages explain the fee`, async (t) => {
      const { address } = await pay(`frank-${chain}`, amount, chain, asset)
      const { page, see, visit, act, row } = await open(t)
      await visit('Balances')
      await see(address)
      await act('Start a sweep', { chain, address })
      await row('Finalized').click()
      await row('Succeeded').waitFor()
      await see(note)

      await sandbox.call('/v1/payouts', { merchant_payout_id: `on-${chain}`, chain, asset, amount, to_address })
      await visit('Payouts')
      await see((await sandbox.call('/v1/hot-wallets')).items.find((wallet) => wallet.chain === chain).address)
      await row(`on-${chain}`).click()
      await page.locator('h1', { hasText: 'Finalized' }).waitFor()
      assert.equal(/output \d/.test(await row('Succeeded').innerText()), chain === 'bitcoin')
      await see(note)
    })
  }

  test('a second key approves one large payout, and cancels another', async (t) => {
    const { key } = await sandbox.call('/v1/api-keys', { name: 'ledger', scope: 'payouts' })
    const ledger = new Client(sandbox.url, key)
    const payment = { chain: 'polygon', asset: 'USDC', to_address: '0x70997970C51812dc3A010C7d01b50e0d17dc79C8' }
    await ledger.call('/v1/payouts', { ...payment, merchant_payout_id: 'wanted', amount: '1500.25' })
    const unwanted = await ledger.call('/v1/payouts', { ...payment, merchant_payout_id: 'unwanted', amount: '2500' })

    const requester = await open(t, { link: `${sandbox.url}/console/#key=${key}` })
    await requester.see('Another key must approve.')
    assert.deepEqual(await requester.page.locator('[role=alert]').allInnerTexts(), [])
    assert.equal(await requester.page.getByRole('button', { name: 'Approve' }).count(), 0)

    const { page, see, visit, act, row } = await open(t, { viewport: { width: 1280, height: 1000 } })
    await visit('Payouts')
    await see((await sandbox.call('/v1/hot-wallets')).items[0].address)
    const queue = page.locator('.card', { hasText: 'Approval queue' })
    await queue.locator('tr', { hasText: '1,500.25' }).getByRole('button', { name: 'Approve' }).click()
    const question = await page.locator('dialog').innerText()
    for (const text of [payment.to_address, '1,500.25 USDC', 'polygon']) assert.ok(question.includes(text), question)
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/approval.png` })
    await page.locator('dialog').getByRole('button', { name: 'Approve' }).click()
    await act('Cancel the payout', {}, queue.locator('tr', { hasText: '2,500' }))
    await see('No payout is waiting for approval.')
    assert.equal((await ledger.call(`/v1/payouts/${unwanted.id}`)).status, 'canceled')

    await row('1,500.25').click()
    await see('Approved by')
    await page.locator('h1', { hasText: 'Finalized' }).waitFor()
    await row('Succeeded').waitFor()
  })

  test('an exception and an order are refunded to an address that the operator types', async (t) => {
    const to_address = 'TLa2f6VPqDgRE67v1736s7bJ8Ray5wYjU7'
    const overpaid = await payOrder(await createOrder('overpaid'), '47')
    const paid = await payOrder(await createOrder('returned'), '40')
    const { page, see, act, row } = await open(t)
    await page.locator('nav').waitFor()

    await page.goto(`${sandbox.url}/console/#/orders/${overpaid.id}`)
    await row('Overpaid').click()
    await see('Evidence')
    await see('Finalized')
    await page.getByRole('button', { name: 'Send a refund' }).click()
    assert.equal(await page.locator('dialog [name=to_address]').inputValue(), '')
    await page.getByRole('button', { name: 'Back' }).click()
    await act('Send a refund', { to_address, note: 'he asked for it' })
    await see('Resolved')
    await page.locator('.card', { hasText: 'Refunds' }).getByText('Finalized').waitFor()

    await page.goto(`${sandbox.url}/console/#/orders/${paid.id}`)
    await see('returned')
    await act('Send a refund', { merchant_payout_id: 'return-1', to_address, amount: '12.5' })
    await see('Refund of')
    await page.locator('h1', { hasText: 'Finalized' }).waitFor()
    const { items } = await sandbox.call(`/v1/payouts?address=${to_address}`)
    assert.deepEqual(
      items.map((refund) => refund.amount),
      ['12.5', '47'],
    )
  })

  test('an order in euros shows its rate and its parts, and a short payment is accepted', async (t) => {
    const inParts = await payOrder(await createOrder('in parts', { amount: '46', currency: 'EUR' }), '20')
    const short = await payOrder(await createOrder('short'), '38.5')
    const { page, see, act, row } = await open(t)
    await page.locator('nav').waitFor()
    const cells = (title) => page.locator('.card', { has: page.getByRole('heading', { name: title }) }).locator('td')

    await page.goto(`${sandbox.url}/console/#/orders/${inParts.id}`)
    await page.locator('h1', { hasText: /46 EUR.*Partly paid/ }).waitFor()
    assert.deepEqual((await cells('Pay to').allInnerTexts()).slice(0, 6), [
      'tron',
      '50 USDT',
      '20',
      '30',
      '50 or more, also in parts',
      '1 USDT = 0.92 EUR (fixed)',
    ])
    await page.getByRole('button', { name: 'Cancel the order' }).click()
    assert.match(await page.locator('dialog').innerText(), /already paid a part/)
    await page.getByRole('button', { name: 'Back' }).click()
    await row('Awaiting order').waitFor()
    await payOrder(inParts, '30')

    await page.goto(`${sandbox.url}/console/#/orders/${short.id}`)
    await row('Underpaid').click()
    await see('Evidence')
    await see('Finalized')
    await act('Accept the payment', { note: 'the exchange took a fee' })
    await see('Resolved')
    assert.equal((await sandbox.call(`/v1/payment-orders/${short.id}`)).status, 'finalized')

    await page.goto(`${sandbox.url}/console/#/orders/${inParts.id}`)
    await page.locator('h1', { hasText: /46 EUR.*Finalized/ }).waitFor()
    for (const value of ['18.4 EUR', '27.6 EUR']) await cells('Deposits').getByText(value).waitFor()
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/order.png`, fullPage: true })
    await page.getByRole('button', { name: 'Send a refund' }).click()
    assert.match(await page.locator('dialog').innerText(), /paid with 50 USDT on tron/)
  })

  // The sandbox mines each payment at once, so the browser adds the pending payment to the order.
  test('a payment in the mempool is shown, and cancelling warns of it, in Chinese on a phone', async (t) => {
    const accepted_assets = [{ chain: 'bitcoin', asset: 'BTC' }]
    const order = await createOrder('pending', { amount: '720', currency: 'CNY', accepted_assets })
    const pending_tx_hash = 'ef'.repeat(32)
    const { page, see } = await open(t, { locale: 'zh-CN', viewport: { width: 380, height: 740 } })
    await page.locator('nav').waitFor()
    await page.goto(`${sandbox.url}/console/#/orders/${order.id}`)
    await page.getByRole('button', { name: '取消订单' }).click()
    assert.equal(await page.locator('.notice').count(), 0)

    await page.route(`**/v1/payment-orders/${order.id}`, (route) =>
      route.fulfill({ json: { ...order, pending_tx_hash } }),
    )
    await page.getByRole('button', { name: '返回' }).click()
    await see('付款待上链')
    assert.match(await page.locator('.notice a').getAttribute('href'), new RegExp(`/${pending_tx_hash}$`))
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380)
    await page.getByRole('button', { name: '取消订单' }).click()
    assert.match(await page.locator('dialog .notice').innerText(), /客户已发出付款/)
  })

  // The sandbox cannot cause a hold or an unexplained outflow, so the browser supplies these replies.
  test('held payouts are released and resolved, and an outflow is explained', async (t) => {
    const payment = { chain: 'polygon', asset: 'USDC', to_address: `0x${'ab'.repeat(20)}`, amount: '8' }
    const payout = await sandbox.call('/v1/payouts', { ...payment, merchant_payout_id: 'held' })
    const outflow = { ...payment, tx_hash: `0x${'cd'.repeat(32)}`, block_number: 5 }
    const { page, visit, act } = await open(t)
    async function expectPost(path, body, label, fields) {
      await page.route(`**${path}`, (route) => route.fulfill({ json: {} }))
      const [request] = await Promise.all([page.waitForRequest(`**${path}`), act(label, fields)])
      assert.deepEqual(request.postDataJSON(), body)
      await page.locator('dialog').waitFor({ state: 'detached' })
    }

    await page.route('**/v1/hot-wallets/outflows', (route) => route.fulfill({ json: { items: [outflow] } }))
    await visit('Payouts')
    const id = { merchant_payout_id: 'forgotten' }
    await expectPost(
      '/v1/hot-wallets/outflows/explain',
      { chain: 'polygon', tx_hash: outflow.tx_hash, to_address: outflow.to_address, ...id },
      'Explain',
      id,
    )

    const path = `/v1/payouts/${payout.id}`
    let state = { status: 'waiting', hold: 'restored' }
    await page.route(`**${path}`, (route) => route.fulfill({ json: { ...payout, ...state } }))
    await page.goto(`${sandbox.url}/console/#/payouts/${payout.id}`)
    await expectPost(`${path}/release`, {}, 'Release')
    state = { status: 'sending', hold: 'review' }
    const note = { note: 'checked' }
    await expectPost(`${path}/resolve`, { ...note, status: 'finalized' }, 'Resolve as paid', note)
    await expectPost(`${path}/resolve`, { ...note, status: 'failed' }, 'Resolve as failed', note)
  })

  test('the sandbox makes a sample payout, and a report shows the hot wallet', async (t) => {
    const { page, see, visit, act } = await open(t)
    await visit('Sandbox')
    await act('Pay out')
    await page.locator('h1', { hasText: 'Finalized' }).waitFor()
    await visit('Reconciliation')
    await act('Reconcile', { chain: 'tron' })
    await see('Paid out')
    await page.locator('.card', { hasText: 'Value when credited' }).getByText('EUR').first().waitFor()
  })

  test('a reorg and a broken provider show, and providers and chains are managed', async (t) => {
    const { see, visit, act, row } = await open(t)
    await visit('Sandbox')
    await act('Cause a reorg', { place: 'USDC · polygon', user_id: 'erin', amount: '66.6' })
    await row('Reverted').waitFor()
    await act('Break a provider', { chain: 'bitcoin', seconds: '6' })
    await visit('Overview')
    await row('Degraded').waitFor()

    await visit('Providers')
    await act('Add a provider', { chain: 'solana', name: 'spare', url: (await startReceiver()).url })
    await act('Disable', {}, row('spare'))
    await row('Disabled').waitFor()
    await visit('Reconciliation')
    await act('Reconcile', { chain: 'bitcoin' })
    await see('Closing')
  })

  test('every page loads in Chinese, in the dark, on a phone', async (t) => {
    const { page } = await open(t, { locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 380, height: 740 } })
    await page.locator('nav').waitFor()
    for (const section of SECTIONS) {
      await page.goto(`${sandbox.url}/console/#/${section}`)
      await page.locator(`nav [aria-current][href="#/${section}"]`).waitFor()
      await page.locator('main .card').first().waitFor()
      await page.locator('.loading').first().waitFor({ state: 'detached' })
      assert.match(await page.locator('h1').innerText(), /\p{Script=Han}/u)
      assert.deepEqual(await page.locator('[role=alert]').allInnerTexts(), [])
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380, section)
    }
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), 'rgb(15, 18, 24)')
  })
})
