// The language that the payer reads the page in.
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { type Language, languageOf, type Translate, translator } from '../text/translation'
import { chinese } from './chinese'

export type Text = keyof typeof chinese

/** The link's `lang` parameter wins over the browser's language. */
export const initialLanguage: Language = languageOf(
  new URLSearchParams(location.search).get('lang') ?? navigator.language,
)

export const LanguageContext = createContext<Language>(initialLanguage)

export const useTranslation = (): Translate<Text> => translator(chinese, useContext(LanguageContext))
