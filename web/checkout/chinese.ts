// Each text of the checkout page in Chinese.
export const chinese = {
  Payment: '付款',
  'Time left': '剩余时间',
  'Choose what to pay with': '选择币种和网络',
  'Exact amount': '准确金额',
  Address: '收款地址',
  Copy: '复制',
  Copied: '已复制',
  'The address as a QR code': '收款地址二维码',
  'The connection is lost, so this page may be out of date. Trying again…':
    '连接已断开，页面信息可能不是最新的。正在重试…',
  'Return to the merchant': '返回商户',
  'Go back': '返回',
  'Send exactly {}, in one transfer, on {} only. If your exchange takes a fee, add it on top. Any other amount, asset or network will not pay this order, and may be lost.':
    '请一次性准确转入 {}，且仅通过 {} 网络。如交易所收取手续费，请另行加上。金额、币种或网络不符将无法完成订单，并可能导致资金丢失。',

  'Loading…': '加载中…',
  'Waiting for your payment': '等待付款',
  'This page updates by itself.': '本页面会自动更新。',
  'Payment seen': '已检测到付款',
  'It is waiting for a block, which can take an hour. Do not pay again.':
    '正在等待打包进区块，可能需要一小时，请勿重复付款。',
  'The network is confirming it. Do not pay again.': '网络正在确认，请勿重复付款。',
  'Payment confirmed': '付款已确认',
  'Waiting until the network makes it final. Do not pay again.': '正在等待网络最终确认，请勿重复付款。',
  Paid: '付款成功',
  'Your payment is final.': '您的付款已最终确认。',
  'The network has dropped your payment': '您的付款已被网络回滚',
  'It may still return. Do not pay again; if nothing changes, contact the merchant.':
    '该交易仍可能重新上链。请勿重复付款；如长时间无变化，请联系商户。',
  'Time is up': '付款时间已到',
  'Do not pay now. A payment that was made in time will still show here.': '请勿再付款。按时完成的付款仍会显示在这里。',
  'This order has expired': '订单已过期',
  'This order was canceled': '订单已取消',
  'Do not pay. If you have paid, contact the merchant.': '请勿付款。如已付款，请联系商户。',
  'This link is not valid': '链接无效',
  'Ask the merchant for a new one.': '请向商户索取新的链接。',
}
