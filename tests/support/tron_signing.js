// Builds, signs and reads TRON transactions with TronWeb.
import { TronWeb, utils } from 'tronweb'

// With a block header given, it builds everything itself and calls no node.
const tronWeb = new TronWeb({ fullHost: 'http://127.0.0.1:1' })

async function buildOnTron({ key, kind, to, token, amount, gas, price, block, time, expiration = time + 60_000 }) {
  const builder = tronWeb.transactionBuilder
  const from = TronWeb.address.fromPrivateKey(key)
  const blockHeader = {
    ref_block_bytes: block.slice(12, 16),
    ref_block_hash: block.slice(16, 32),
    expiration,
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

/** Gives the id and the bytes of the transaction that TronWeb makes from these inputs. */
export async function signOnTron(inputs) {
  const signed = await tronWeb.trx.sign(await buildOnTron(inputs), inputs.key)
  const message = utils.transaction.txJsonToPb(signed)
  message.addSignature(Buffer.from(signed.signature[0], 'hex'))
  return { hash: signed.txID, bytes: Buffer.from(message.serializeBinary()).toString('hex') }
}

/** Gives the id, the signer and the timestamp that TronWeb reads from a signed transaction's bytes. */
export function readOnTron(bytes) {
  // TronWeb publishes its protobuf classes only as a global.
  const message = globalThis.TronWebProto.Transaction.deserializeBinary(Uint8Array.fromHex(bytes))
  const raw = message.getRawData()
  const hash = utils.transaction.txPbToTxID(message).replace(/^0x/, '')
  const [signature] = message.getSignatureList_asU8()
  const signer = TronWeb.address.fromHex(utils.crypto.ecRecover(hash, signature.toHex()))
  return { hash, signer, time: raw.getTimestamp(), feeLimit: raw.getFeeLimit() }
}
