const networkNames = new Map([
  ['tron', 'TRON (TRC-20)'],
  ['ethereum', 'Ethereum (ERC-20)'],
  ['bsc', 'BNB Smart Chain (BEP-20)'],
  ['polygon', 'Polygon PoS'],
  ['arbitrum', 'Arbitrum One'],
  ['base', 'Base'],
  ['optimism', 'OP Mainnet'],
  ['bitcoin', 'Bitcoin'],
  ['solana', 'Solana'],
])

/** Returns the name that wallets and exchanges use. Any other chain keeps its name from the config. */
export const networkName = (chain: string): string => networkNames.get(chain) ?? chain
