// English and Chinese. A text is its own key, so the type checker finds one that lacks its translation.
import { chinese } from './chinese'
import { chineseWords } from './words'

export type Text = keyof typeof chinese

export const isChinese = (localStorage.getItem('language') ?? navigator.language).startsWith('zh')
export const locale = isChinese ? 'zh-CN' : 'en-GB'

/** Each `{}` takes the next value. */
export function t(text: Text, ...values: (string | number)[]): string {
  return (isChinese ? chinese[text] : text).replace(/{}/g, () => String(values.shift()))
}

/** For one of the API's enum values. */
export function word(value: string): string {
  if (value === 'ok' && !isChinese) return 'OK'
  return (isChinese && chineseWords[value]) || value.charAt(0).toUpperCase() + value.slice(1).replaceAll('_', ' ')
}

export function switchLanguage(): void {
  localStorage.setItem('language', isChinese ? 'en' : 'zh')
  location.reload()
}
