// Builds and signs the transactions in a file with TronWeb and viem, and compares them with ours.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { encodeFunctionData, erc20Abi, keccak256 } from 'viem'
import { signTransaction } from 'viem/accounts'
import { signOnTron } from '../support/tron_signing.js'

async function signOnEvm({ key, to, token, amount, gas, price, tip, nonce }) {
  const payment = token
    ? { to: token, data: encodeFunctionData({ abi: erc20Abi, functionName: 'transfer', args: [to, BigInt(amount)] }) }
    : { to, value: BigInt(amount) }
  const fees = { gas: BigInt(gas), maxFeePerGas: BigInt(price), maxPriorityFeePerGas: BigInt(tip) }
  const transaction = { type: 'eip1559', chainId: 137, nonce, ...fees, ...payment }
  const bytes = await signTransaction({ privateKey: `0x${key}`, transaction })
  return { hash: keccak256(bytes).slice(2), bytes: bytes.slice(2) }
}

const cases = JSON.parse(readFileSync(process.argv[2], 'utf8'))
for (const inputs of cases) {
  const theirs = await (inputs.family === 'tron' ? signOnTron : signOnEvm)(inputs)
  assert.deepEqual({ ...inputs, ...theirs }, inputs)
}
console.log(`${cases.length} are the same`)
