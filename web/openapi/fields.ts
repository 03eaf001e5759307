// Fields that have the same meaning in several records.
import Type from 'typebox'
import { anyObject, count, decimal, nullable, text } from './values.ts'

export const chain = text("This is the chain's name in your config, such as `tron` or `polygon`.")
export const family = text(
  'This is the family of chains that share one address format: `evm`, `tron`, `bitcoin` or `solana`.',
)
export const asset = text("This is the asset's symbol, such as `USDT`.")
export const txHash = text('This is the hash of the transaction.')
export const blockNumber = count('This is the number of the block that holds the transaction.')
export const blockHash = text('This is the hash of the block that holds the transaction.')
export const amountRaw = decimal(
  "This is the amount as a whole number of the asset's smallest unit, such as `250500000`.",
)
export const tokenContract = nullable(
  text("This is the address of the token's contract. It is null for the chain's native coin."),
)
export const sender = nullable(
  text('This is the address that sent the money. It is null if the chain names no sender.'),
)
export const sequence = count(
  'This is a number that rises with each change. Events can arrive in any order, so keep the data with the highest number.',
)
export const note = text(
  'This is the reason for this action, in your own words. depositd keeps the note for later review.',
)
export const metadata = Type.Union([anyObject(), Type.Array(Type.Unknown(), { maxItems: 0 })], {
  description:
    'This is your own JSON object of up to 8 KiB, which comes back in replies and webhooks. Numbers keep their digits. An empty list, which is how PHP writes an empty map, counts as an empty object.',
})
