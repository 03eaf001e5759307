// Bitcoin's keys, addresses and amounts in regtest, all from code that is independent of depositd.
import { hash, pbkdf2Sync } from 'node:crypto'
import { Address, Decimal, OutScript, p2pkh, p2sh, p2tr, p2wpkh, p2wsh, TEST_NETWORK } from '@scure/btc-signer'
import { HDKey } from 'viem/accounts'

export const REGTEST = { ...TEST_NETWORK, bech32: 'bcrt' }
export const PHRASE = 'legal winner thank year wave sausage worth useful legal winner thank yellow'
const SEED = pbkdf2Sync(PHRASE, 'mnemonic', 2048, 64, 'sha512')
export const MASTER = HDKey.fromMasterSeed(SEED, { public: 0x043587cf, private: 0x04358394 })

export const satoshis = (text) => Decimal.decode(text)
export const btc = (amount) => Decimal.encode(amount)
export const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0n)

export const scriptOf = (address) => OutScript.encode(Address(REGTEST).decode(address))
export const addressOf = (script) => Address(REGTEST).encode(OutScript.decode(script))

/** For each kind of address, a function that takes a public key and gives its script and its address. */
export const PAYMENTS = {
  p2wpkh: (key) => p2wpkh(key, REGTEST),
  'p2sh-p2wpkh': (key) => p2sh(p2wpkh(key), REGTEST),
  p2pkh: (key) => p2pkh(key, REGTEST),
  p2tr: (key) => p2tr(key.slice(1), undefined, REGTEST),
  p2wsh: (key) => p2wsh(p2pkh(key), REGTEST),
}

/** Gives a key that is not in the wallet. Each name has its own key. */
export const keyNamed = (name) => new HDKey({ privateKey: hash('sha256', name, 'buffer') })
export const addressNamed = (name, kind = 'p2wpkh') => PAYMENTS[kind](keyNamed(name).publicKey).address
