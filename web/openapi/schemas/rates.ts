import { asset } from '../fields.ts'
import { anyText, array, decimal, describe, nullable, object, text, time } from '../values.ts'

export const Rate = object(
  {
    value: decimal('This is the price of one unit of the asset in the currency, without the markup.'),
    sources: array(
      anyText,
      'This list holds the names of the sources that gave the price. A rate from your config has the name `fixed`.',
    ),
    at: time(
      "This is the time of the oldest quote that gave the asset's price. For a fixed rate, it is the time of use.",
    ),
  },
  'A rate is the price of an asset in a fiat currency.',
)

export const Rates = object(
  {
    currency: text('This is the ISO 4217 code of the currency that the rates are in.'),
    markup: text('This is the percentage that depositd adds to each converted amount, such as `0.5%`.'),
    items: array(
      object({
        asset,
        rate: nullable(describe(Rate, "This is the asset's current rate. It is null if the asset has no usable rate.")),
        error: nullable(text('This text explains why the asset has no rate. It is null if the asset has a rate.')),
      }),
      'This list holds one entry for each asset in your config.',
    ),
  },
  'These are the rates that a new order would use.',
)
