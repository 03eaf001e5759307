// The language that the operator reads the console in.
import { type Language, languageOf, otherLanguage, type Translate, translator } from '../text/translation'
import { chinese } from './chinese'
import { chineseWords } from './words'

export type Text = keyof typeof chinese

export const language: Language = languageOf(localStorage.getItem('language') ?? navigator.language)
export const locale = language === 'zh' ? 'zh-CN' : 'en-GB'

export const t: Translate<Text> = translator(chinese, language)

/** Translates an enum value of the API. */
export function word(value: string): string {
  const english = value === 'ok' ? 'OK' : value.charAt(0).toUpperCase() + value.slice(1).replaceAll('_', ' ')
  return (language === 'zh' && chineseWords[value]) || english
}

export function switchLanguage(): void {
  localStorage.setItem('language', otherLanguage(language))
  location.reload()
}
