// Fields that have the same meaning in several records.
import { count, decimal, nullable, text } from './values.ts'

export const chain = text("The chain's name in your config, such as `tron` or `polygon`.")
export const family = text('The family of chains that share one address format: `evm`, `tron`, `bitcoin` or `solana`.')
export const asset = text("The asset's symbol, such as `USDT`.")
export const txHash = text('The hash of the transaction.')
export const blockNumber = count('The number of the block that holds the transaction.')
export const blockHash = text('The hash of the block that holds the transaction.')
export const amountRaw = decimal("The amount as a whole number of the asset's smallest unit, such as `250500000`.")
export const tokenContract = nullable(
  text("The address of the token's contract. It is null for the chain's native coin."),
)
export const sender = nullable(text('The address that sent the money. It is null if the chain names no sender.'))
export const sequence = count(
  'A number that rises with each change. Events can arrive in any order, so keep the data with the highest number.',
)
export const note = text('The reason for this action, in your own words. depositd keeps the note for later review.')
