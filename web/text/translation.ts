// Translates between English and Chinese. Each page brings its own dictionary, so a page ships only its own texts.

export type Language = 'en' | 'zh'

/** Translates a text. Each `{}` in the text takes the next value. */
export type Translate<Text extends string> = (text: Text, ...values: (string | number)[]) => string

/** Takes a language tag such as `zh-TW`. Every language other than Chinese gets English. */
export const languageOf = (tag: string): Language => (tag.toLowerCase().startsWith('zh') ? 'zh' : 'en')

export const otherLanguage = (language: Language): Language => (language === 'zh' ? 'en' : 'zh')

/** The name of each language, written in that language. */
export const languageNames: Record<Language, string> = { en: 'English', zh: '中文' }

/** The English text is the dictionary's key, so the type checker finds a text that has no translation. */
export function translator<Text extends string>(chinese: Record<Text, string>, language: Language): Translate<Text> {
  return (text, ...values) => (language === 'zh' ? chinese[text] : text).replace(/{}/g, () => String(values.shift()))
}
