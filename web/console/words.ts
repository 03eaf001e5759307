// The API's enum values in Chinese. In English, the console shows each value with spaces in place of underscores.
import type { Api } from './api'

type Words<Name extends keyof Api> = Record<Api[Name] & string, string>

export const depositStatuses: Words<'DepositStatus'> = {
  detected: '已发现',
  confirmed: '已确认',
  finalized: '已最终确认',
  reverted: '已回滚',
}
export const orderStatuses: Words<'OrderStatus'> = {
  created: '待支付',
  ...depositStatuses,
  expired: '已过期',
  canceled: '已取消',
}
export const addressModes: Words<'AddressMode'> = { permanent: '永久', single: '单次', shared: '共用' }
export const addressStatuses: Words<'AddressStatus'> = {
  active: '使用中',
  available: '可用',
  allocated: '已分配',
  resting: '冷却中',
  retired: '已停用',
}
export const exceptionStatuses: Words<'ExceptionStatus'> = { open: '待处理', resolved: '已处理' }
export const deliveryStatuses: Words<'DeliveryStatus'> = {
  pending: '等待中',
  succeeded: '成功',
  failed: '失败',
  dead_letter: '死信',
}
export const alertStatuses: Words<'AlertStatus'> = { open: '待处理', cleared: '已解除' }

export const exceptionKinds: Words<'ExceptionKind'> = {
  underpaid: '少付',
  overpaid: '多付',
  wrong_asset: '币种错误',
  wrong_chain: '链错误',
  late_payment: '逾期付款',
  duplicate_payment: '重复付款',
  unmatched: '无匹配',
  retired_address: '地址已停用',
  reported: '用户申报',
  rejected_by_merchant: '商户拒绝',
  balance_mismatch: '余额不符',
  contradicted_credit: '入账金额存疑',
  already_settled: '可能已人工处理',
  internal_transfer: '内部转账',
  unlisted_asset: '币种未启用',
  paid_before_restore: '恢复前已付款',
}

export const sweepStatuses: Words<'SweepStatus'> = {
  queued: '排队中',
  waiting: '暂缓',
  sending: '发送中',
  finalized: '已最终确认',
  failed: '失败',
  skipped: '已跳过',
  canceled: '已取消',
  planned: '预演',
}

export const payoutStatuses: Words<'PayoutStatus'> = {
  pending_approval: '待审批',
  queued: '排队中',
  waiting: '暂缓',
  sending: '发送中',
  finalized: '已最终确认',
  failed: '失败',
  canceled: '已取消',
}
export const payoutHolds: Words<'PayoutHold'> = { restored: '恢复后待确认', review: '待人工核查' }

const others: Words<
  | 'ChainState'
  | 'ProviderState'
  | 'Ignored'
  | 'StepKind'
  | 'StepStatus'
  | 'ReportStatus'
  | 'Scope'
  | 'Resolution'
  | 'Settlement'
  | 'AlertKind'
  | 'Verdict'
> &
  Record<Exclude<keyof Api['Totals'], 'fiat'> | keyof Api['HotWalletTotals'], string> &
  Record<string, string> = {
  syncing: '同步中',
  live: '正常',
  degraded: '降级',
  paused: '已暂停',
  halted: '已停止',
  ok: '正常',
  failing: '故障',
  disabled: '已禁用',
  dust: '粉尘',
  internal: '内部转账',
  historical: '历史记录',
  activation: '激活',
  top_up: '补充手续费',
  delegation: '代理能量',
  transfer: '转出',
  reclaim: '收回能量',
  filler: '占位交易',
  planned: '预演',
  pending: '等待中',
  mined: '已上链',
  succeeded: '成功',
  failed: '失败',
  dropped: '已作废',
  running: '进行中',
  balanced: '已平账',
  differences: '有差异',
  incomplete: '不完整',
  read_only: '只读',
  merchant: '商户',
  payouts: '出款',
  admin: '管理员',
  owner: '所有者',
  credit: '入账',
  accept: '接受付款',
  refund: '退款',
  refunding: '退款中',
  refunded: '已退款',
  notify: '再次通知',
  settled_externally: '已线下处理',
  ignore: '忽略',
  opened: '已创建',
  accepted: '已接受',
  no_progress: '扫描无进展',
  finality_stalled: '最终确认停滞',
  falling_behind: '扫描落后',
  blind_spot: '扫描盲区',
  provider_down: '节点故障',
  provider_contradicted: '节点结果矛盾',
  witness_silent: '见证节点无响应',
  audit_stalled: '复核停滞',
  audit_found_deposit: '复核发现遗漏',
  dead_letters: '存在死信',
  credit_unreceived: '入账事件无人接收',
  quota_low: '配额将尽',
  unusual_silence: '异常静默',
  reconciliation_stalled: '对账停滞',
  chain_unfollowed: '链无人跟踪',
  mempool_unread: '内存池读取失败',
  chain_unswept: '归集程序未运行',
  gap_open: '存在扫描缺口',
  malformed_transfer: '转账日志异常',
  chain_removed: '链已移除',
  rate_source_failing: '汇率源故障',
  rate_unavailable: '无可用汇率',
  gas_low: '手续费不足',
  sweeps_stalled: '归集停滞',
  payer_missing: '出款程序未运行',
  hot_wallet_low: '热钱包余额不足',
  payouts_stalled: '出款停滞',
  payouts_held: '出款已挂起',
  unexplained_outflow: '不明转出',
  missed: '遗漏',
  before_start: '早于监控起点',
  not_scanned_yet: '尚未扫描',
  recorded: '已记录',
  other_token: '其他代币',
  sweep: '归集',
  untraced: '无法追踪',
  not_our_address: '非本方地址',
  no_transfer: '无转账',
  unknown: '未知',
  asset: '币种',
  opening: '期初',
  imported: '导入',
  credited: '已入账',
  rounding: '舍入',
  held: '挂账',
  settled: '已结清',
  swept: '已归集',
  paid_out: '已出款',
  fees: '手续费',
  closing: '期末',
  revoked: '已吊销',
  low: '偏低',
  in_mempool: '付款待上链',
  partly_paid: '部分支付',
  awaiting_order: '等待订单完成',
}

export const chineseWords: Record<string, string | undefined> = {
  ...orderStatuses,
  ...addressModes,
  ...addressStatuses,
  ...exceptionStatuses,
  ...deliveryStatuses,
  ...alertStatuses,
  ...exceptionKinds,
  ...sweepStatuses,
  ...payoutStatuses,
  ...payoutHolds,
  ...others,
}
