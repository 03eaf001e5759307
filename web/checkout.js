/**
 * @typedef {{chain: string, asset: string, address: string | null}} Option
 * @typedef {'created' | 'pending' | 'detected' | 'confirmed' | 'finalized' | 'reverted' | 'expired' | 'canceled'} Status
 * @typedef {object} Order
 * @property {Status} status
 * @property {string} amount
 * @property {string} now
 * @property {string} expires_at
 * @property {Option[]} options
 * @property {string | null} title
 * @property {string | null} description
 * @property {string | null} success_url
 * @property {string | null} cancel_url
 */

const english = {
  other: '中文',
  labels: {
    title: 'Payment',
    timeLeft: 'Time left',
    network: 'Choose what to pay with',
    amount: 'Exact amount',
    address: 'Address',
    copy: 'Copy',
    copied: 'Copied',
    qr: 'The address as a QR code',
    offline: 'The connection is lost, so this page may be out of date. Trying again…',
    success: 'Return to the merchant',
    cancel: 'Go back',
  },
  states: {
    loading: ['Loading…', ''],
    created: ['Waiting for your payment', 'This page updates by itself.'],
    pending: ['Payment seen', 'It is waiting for a block, which can take an hour. Do not pay again.'],
    detected: ['Payment seen', 'The network is confirming it. Do not pay again.'],
    confirmed: ['Payment confirmed', 'Waiting until the network makes it final. Do not pay again.'],
    finalized: ['Paid', 'Your payment is final.'],
    reverted: [
      'The network has dropped your payment',
      'It may still return. Do not pay again; if nothing changes, contact the merchant.',
    ],
    closed: ['Time is up', 'Do not pay now. A payment that was made in time will still show here.'],
    expired: ['This order has expired', 'Do not pay. If you have paid, contact the merchant.'],
    canceled: ['This order was canceled', 'Do not pay. If you have paid, contact the merchant.'],
    unknown: ['This link is not valid', 'Ask the merchant for a new one.'],
  },
  /** @type {(sum: string, network: string) => string} */
  warning: (sum, network) =>
    `Send exactly ${sum}, in one transfer, on ${network} only. If your exchange takes a fee, add ` +
    'it on top. Any other amount, asset or network will not pay this order, and may be lost.',
}

/** @type {typeof english} */
const chinese = {
  other: 'English',
  labels: {
    title: '付款',
    timeLeft: '剩余时间',
    network: '选择币种和网络',
    amount: '准确金额',
    address: '收款地址',
    copy: '复制',
    copied: '已复制',
    qr: '收款地址二维码',
    offline: '连接已断开，页面信息可能不是最新的。正在重试…',
    success: '返回商户',
    cancel: '返回',
  },
  states: {
    loading: ['加载中…', ''],
    created: ['等待付款', '本页面会自动更新。'],
    pending: ['已检测到付款', '正在等待打包进区块，可能需要一小时，请勿重复付款。'],
    detected: ['已检测到付款', '网络正在确认，请勿重复付款。'],
    confirmed: ['付款已确认', '正在等待网络最终确认，请勿重复付款。'],
    finalized: ['付款成功', '您的付款已最终确认。'],
    reverted: ['您的付款已被网络回滚', '该交易仍可能重新上链。请勿重复付款；如长时间无变化，请联系商户。'],
    closed: ['付款时间已到', '请勿再付款。按时完成的付款仍会显示在这里。'],
    expired: ['订单已过期', '请勿付款。如已付款，请联系商户。'],
    canceled: ['订单已取消', '请勿付款。如已付款，请联系商户。'],
    unknown: ['链接无效', '请向商户索取新的链接。'],
  },
  warning: (sum, network) =>
    `请仅通过 ${network} 网络，一次性准确转入 ${sum}。如交易所收取手续费，请另行加上。` +
    '金额、币种或网络不符将无法完成订单，并可能导致资金丢失。',
}

/** The names that wallets and exchanges use. Any other chain goes by its own. */
const networks = new Map([
  ['tron', 'TRON (TRC-20)'],
  ['ethereum', 'Ethereum (ERC-20)'],
  ['bsc', 'BNB Smart Chain (BEP-20)'],
  ['polygon', 'Polygon PoS'],
  ['arbitrum', 'Arbitrum One'],
  ['base', 'Base'],
  ['optimism', 'OP Mainnet'],
  ['bitcoin', 'Bitcoin'],
  ['solana', 'Solana'],
])

const wanted = new URLSearchParams(location.search).get('lang') ?? navigator.language
let language = wanted.toLowerCase().startsWith('zh') ? chinese : english

/** @type {Order | undefined} */
let order
let isUnknown = false
/** @type {number | undefined} */
let choice
/** When the latest status was asked for, on the two clocks that this device has. */
let askedAt = { wall: 0, steady: 0 }

/** @type {(id: string) => HTMLElement} */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id))

/** @type {(option: Option) => string} */
const networkOf = (option) => networks.get(option.chain) ?? option.chain

/**
 * Leaves unchanged text alone, so that a selection in it lasts.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text
}

/**
 * By the server's clock. The device's own may be wrong, and its steady one stops while it sleeps.
 * @param {Order} current
 */
function millisecondsLeft(current) {
  const elapsed = Math.max(Date.now() - askedAt.wall, performance.now() - askedAt.steady)
  return Date.parse(current.expires_at) - Date.parse(current.now) - elapsed
}

/** @returns {keyof typeof english.states} */
function state() {
  if (!order) return isUnknown ? 'unknown' : 'loading'
  const isOver = millisecondsLeft(order) <= 0 || !order.options[0].address
  return order.status === 'created' && isOver ? 'closed' : order.status
}

/** @param {Order} current */
function showCountdown(current) {
  const seconds = Math.ceil(millisecondsLeft(current) / 1000)
  const parts = [Math.floor(seconds / 60) % 60, seconds % 60]
  if (seconds >= 3600) parts.unshift(Math.floor(seconds / 3600))
  setText('countdown', parts.map((part) => String(part).padStart(2, '0')).join(':'))
}

/**
 * With several options none is chosen at first, so that nobody pays on a network by default.
 * @param {Option[]} options
 */
function offer(options) {
  if (options.length === 1) choice = 0
  for (const [index, option] of options.entries()) {
    const input = document.createElement('input')
    Object.assign(input, { type: 'radio', name: 'option', checked: index === choice })
    input.addEventListener('change', () => {
      choice = index
      render()
    })
    const label = document.createElement('label')
    label.append(input, `${option.asset} · ${networkOf(option)}`)
    element('options').append(label)
  }
}

/** @param {Option | undefined} option None takes the address off the page. */
function showOption(option) {
  element('details').hidden = !option
  setText('address', option?.address ?? '')
  if (!order || !option) return element('qr').removeAttribute('src')
  setText('amount', order.amount)
  setText('asset', option.asset)
  setText('warning', language.warning(`${order.amount} ${option.asset}`, networkOf(option)))
  const source = `${location.pathname}/qr/${choice}${location.search}`
  if (element('qr').getAttribute('src') !== source) {
    // The last option's code must not stay beside this one's address while the new one loads.
    element('qr').removeAttribute('src')
    element('qr').setAttribute('src', source)
  }
}

function showLink() {
  const isPaid = order?.status === 'finalized'
  const url = isPaid ? order?.success_url : order?.cancel_url
  element('leave').hidden = !url || ['pending', 'detected', 'confirmed'].includes(state())
  if (url) element('leave').setAttribute('href', url)
  setText('leave', isPaid ? language.labels.success : language.labels.cancel)
}

function render() {
  const now = state()
  document.title = order?.title ?? language.labels.title
  setText('title', document.title)
  setText('description', order?.description ?? '')
  element('state').dataset.state = now
  setText('headline', language.states[now][0])
  setText('advice', language.states[now][1])
  element('payment').hidden = now !== 'created'
  if (order && now === 'created') showCountdown(order)
  showOption(now === 'created' && choice !== undefined ? order?.options[choice] : undefined)
  showLink()
}

function translate() {
  const labels = new Map(Object.entries(language.labels))
  document.documentElement.lang = language === chinese ? 'zh-CN' : 'en'
  for (const node of document.querySelectorAll('[data-text]')) {
    node.textContent = labels.get(node.getAttribute('data-text') ?? '') ?? ''
  }
  element('qr').setAttribute('alt', language.labels.qr)
  setText('language', language.other)
  render()
}

/** @param {Element} button */
async function copy(button) {
  const source = element(button.getAttribute('data-copies') ?? '')
  getSelection()?.selectAllChildren(source)
  // Without HTTPS there is no clipboard object.
  if (navigator.clipboard) await navigator.clipboard.writeText(source.textContent ?? '')
  else if (!document.execCommand('copy')) return
  button.textContent = language.labels.copied
  setTimeout(translate, 1500)
}

async function refresh() {
  const asked = { wall: Date.now(), steady: performance.now() }
  const url = `${location.pathname}/status${location.search}`
  const response = await fetch(url, { signal: AbortSignal.timeout(10_000) })
  isUnknown = response.status === 404
  if (isUnknown) return
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  /** @type {Order} */
  const latest = await response.json()
  if (!order) offer(latest.options)
  order = latest
  askedAt = asked
}

async function follow() {
  element('offline').hidden = await refresh().then(
    () => true,
    () => false,
  )
  render()
  const destination = order?.status === 'finalized' && order.success_url
  if (destination) setTimeout(() => location.assign(destination), 3000)
  if (!['finalized', 'expired', 'canceled', 'unknown'].includes(state())) setTimeout(follow, 1000)
}

element('language').addEventListener('click', () => {
  language = language === english ? chinese : english
  translate()
})
for (const button of document.querySelectorAll('[data-copies]')) {
  button.addEventListener('click', () => copy(button))
}
translate()
setInterval(render, 250)
follow()
