// The language that the payer reads the page in.
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { type Language, type Translate, translator } from '../text/translation'
import { chinese } from './chinese'

export type Text = keyof typeof chinese

export const LanguageContext = createContext<Language>('en')

export const localeOf = (language: Language): string => (language === 'zh' ? 'zh-CN' : 'en')

export const useLocale = (): string => localeOf(useContext(LanguageContext))

export const useTranslation = (): Translate<Text> => translator(chinese, useContext(LanguageContext))
