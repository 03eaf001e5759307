// Writes amounts for the payer. An amount to pay stays text throughout, so it is never rounded.
import { grouped } from '../text/amount'

export const coins = (amount: string, asset: string): string => `${grouped(amount)} ${asset}`

/** Adds the zeros that are usual for the currency, as in `49.90 EUR`. */
export function money(amount: string, currency: string): string {
  const usual = new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().minimumFractionDigits
  const [whole, fraction = ''] = amount.split('.')
  const decimals = fraction.padEnd(usual ?? 0, '0')
  return coins(decimals ? `${whole}.${decimals}` : whole, currency)
}

export const roundedRate = (rate: string, currency: string): string =>
  `${Number(rate).toLocaleString('en', { maximumSignificantDigits: 7 })} ${currency}`
