// Builds and signs the transactions in a file with TronWeb and viem, and compares them with ours.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { TronWeb, utils } from 'tronweb'
import { encodeFunctionData, erc20Abi, keccak256 } from 'viem'
import { signTransaction } from 'viem/accounts'

// With a block header given, it builds everything itself and calls no node.
const tronWeb = new TronWeb({ fullHost: 'http://127.0.0.1:1' })

async function buildOnTron({ key, kind, to, token, amount, gas, price, block, time }) {
  const builder = tronWeb.transactionBuilder
  const from = TronWeb.address.fromPrivateKey(key)
  const blockHeader = {
    ref_block_bytes: block.slice(12, 16),
    ref_block_hash: block.slice(16, 32),
    expiration: time + 60_000,
    timestamp: time,
  }
  if (token) {
    const parameters = [
      { type: 'address', value: to },
      { type: 'uint256', value: amount },
    ]
    const options = { blockHeader, feeLimit: gas * price, txLocal: true }
    return (await builder.triggerSmartContract(token, 'transfer(address,uint256)', options, parameters, from))
      .transaction
  }
  if (kind === 'activation') return builder.createAccount(to, from, { blockHeader })
  if (kind === 'delegation')
    return builder.delegateResource(Number(amount), to, 'ENERGY', from, false, undefined, { blockHeader })
  if (kind === 'reclaim') return builder.undelegateResource(Number(amount), to, 'ENERGY', from, { blockHeader })
  return builder.sendTrx(to, Number(amount), from, { blockHeader })
}

async function signOnTron(inputs) {
  const signed = await tronWeb.trx.sign(await buildOnTron(inputs), inputs.key)
  const message = utils.transaction.txJsonToPb(signed)
  message.addSignature(Buffer.from(signed.signature[0], 'hex'))
  return { hash: signed.txID, bytes: Buffer.from(message.serializeBinary()).toString('hex') }
}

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
