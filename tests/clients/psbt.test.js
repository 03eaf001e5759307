// `depositd sweep --psbt`, signed by @scure/btc-signer as a hardware wallet would sign it, and judged by litecoind.
import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { bip32Path, Transaction } from '@scure/btc-signer'
import { addressNamed, btc, MASTER, PAYMENTS, satoshis } from '../support/bitcoin_keys.js'
import { BitcoinSite, sweepTable, TREASURY } from '../support/bitcoin_site.js'
import { decode } from '../support/litecoind.js'
import { Gateway, stop } from '../support/programs.js'

/** A wallet looks only 20 addresses ahead, so it finds these addresses by the paths in the PSBT or not at all. */
const FIRST_INDEX = 70_000
const SCRIPTS = {
  p2wpkh: { purpose: 84, wrap: (key) => `wpkh(${key})` },
  'p2sh-p2wpkh': { purpose: 49, wrap: (key) => `sh(wpkh(${key}))` },
  p2pkh: { purpose: 44, wrap: (key) => `pkh(${key})` },
  p2tr: { purpose: 86, wrap: (key) => `tr(${key})` },
}

const accountOf = (script) => MASTER.derive(`m/${SCRIPTS[script].purpose}'/1'/0'`)
const addressAt = (script, index) => PAYMENTS[script](accountOf(script).derive(`m/0/${index}`).publicKey).address

function descriptorOf(script) {
  const { purpose, wrap } = SCRIPTS[script]
  const fingerprint = MASTER.fingerprint.toString(16).padStart(8, '0')
  return wrap(`[${fingerprint}/${purpose}h/1h/0h]${accountOf(script).publicExtendedKey}/0/*`)
}

/** Signs each input with the key that its path leads to from `root`. Gives the transaction, its fee and the paths. */
function sign(file, root) {
  const transaction = Transaction.fromPSBT(readFileSync(file))
  const paths = []
  for (let place = 0; place < transaction.inputsLength; place++) {
    const { bip32Derivation, tapBip32Derivation, nonWitnessUtxo } = transaction.getInput(place)
    assert.ok(nonWitnessUtxo, 'a hardware wallet checks each amount against the transaction that made it')
    const [[publicKey, origin]] = bip32Derivation ?? tapBip32Derivation
    const { fingerprint, path } = origin.der ?? origin
    const key = path.reduce((parent, step) => parent.deriveChild(step), root)
    assert.equal(fingerprint, root.fingerprint)
    assert.deepEqual(publicKey, key.publicKey.slice(-publicKey.length))
    transaction.signIdx(key.privateKey, place)
    paths.push(path)
  }
  transaction.finalize()
  return { ...decode(transaction.hex), fee: transaction.fee, paths }
}

// The cases share a node and a database. Each starts the gateway with another wallet, so the coins of earlier wallets
// are in the database too.
test('PSBTs', async (t) => {
  const site = await BitcoinSite.startNode(t)
  const { node } = site
  const gateway = (site.gateway = new Gateway(t, ''))
  const base = readFileSync(gateway.config, 'utf8')
  const file = (name) => `${gateway.folder}/${name}.psbt`
  const sweep = (name, ...options) => gateway.run(['sweep', 'regtest', '--psbt', file(name), ...options])

  function configure(wallet, sweeps = sweepTable('min_amount.BTC = "0.001"')) {
    const table = wallet && `[wallets.bitcoin]\nfirst_index = ${FIRST_INDEX}\n${wallet}`
    writeFileSync(gateway.config, `${base}${site.settings()}${sweeps}${table}`)
  }

  async function restartWith(wallet) {
    if (gateway.child) await stop(gateway.child, 'SIGKILL')
    configure(wallet)
    await site.startGateway()
  }

  /** Checks that the command fails with the message, and writes no file. */
  async function assertRefused(message, ...options) {
    await assert.rejects(sweep('refused', ...options), ({ stderr }) => (assert.match(stderr, message), true))
    assert.ok(!existsSync(file('refused')))
  }

  /** Checks that the node accepts the transaction, and that the treasury receives the total less the fee. */
  async function assertSwept(signed, total) {
    assert.deepEqual(signed.outputs, [{ address: TREASURY, amount: satoshis(total) - signed.fee }])
    await node.call('sendrawtransaction', signed.hex)
    assert.equal(await site.feeOf(signed), signed.fee)
  }

  for (const [script, { purpose }] of Object.entries(SCRIPTS)) {
    await t.test(`${script} addresses far beyond the gap limit are swept by their paths`, async () => {
      await restartWith(`xpub = "${descriptorOf(script)}"`)
      const addresses = []
      for (const user of ['a', 'b', 'c']) addresses.push(await site.addressOf(`${script}-${user}`))
      assert.deepEqual(
        addresses,
        [0, 1, 2].map((offset) => addressAt(script, FIRST_INDEX + offset)),
      )
      // One output is worth less than its fee, and one address holds less than `min_amount`.
      const [a, b, c] = addresses
      await site.fund([a, '0.5'], [a, '0.25'], [b, '0.125'], [b, '0.000006'], [c, '0.0009'])

      site.feeRate = 12
      const summary = JSON.parse(await sweep(script, '--json'))
      const signed = sign(file(script), MASTER)
      const pathAt = (offset) => bip32Path(`m/${purpose}'/1'/0'/0/${FIRST_INDEX + offset}`)
      assert.deepEqual(signed.paths.toSorted(), [0, 0, 1].map(pathAt))
      const amount = btc(signed.outputs[0].amount)
      assert.deepEqual(summary, {
        inputs: 3,
        to_address: TREASURY,
        amount,
        fee: btc(signed.fee),
        fee_rate: 12,
        outputs_left: 0,
      })
      // Each signature can be a few bytes shorter than the longest one.
      assert.ok(signed.fee >= 12n * signed.vsize && signed.fee <= 12n * (signed.vsize + 9n), `${signed.vsize} vB`)
      await assertSwept(signed, '0.875')
      await assertRefused(/no final coin of the wallet is worth sweeping at 12 sat\/vB/)
    })
  }

  await t.test('with a bare xpub, the paths start at that key, and the options choose the coins', async () => {
    await restartWith(`xpub = "${accountOf('p2wpkh').publicExtendedKey}"\nscript = "p2wpkh"`)
    site.feeRate = null
    const address = addressAt('p2wpkh', FIRST_INDEX + 2)
    assert.match(await sweep('one', '--address', address), /spends 1 coins, .* at 10 sat\/vB/)
    const signed = sign(file('one'), accountOf('p2wpkh'))
    assert.deepEqual(signed.paths, [[0, FIRST_INDEX + 2]])
    await assertSwept(signed, '0.0009')

    await sweep('dust', '--min-amount', '0', '--fee-rate', '1')
    await assertSwept(sign(file('dust'), accountOf('p2wpkh')), '0.000006')
  })

  await t.test('an imported address of the wallet is swept, but only when its deposit is final', async () => {
    const address = addressAt('p2wpkh', 345)
    await gateway.call('/v1/addresses/import', { mode: 'permanent', addresses: [{ address, user_id: 'old' }] })
    await node.pay([address, '0.3'])
    await site.settle(5)
    await assertRefused(/no final coin/)
    await site.settle(1)
    await sweep('imported')
    const signed = sign(file('imported'), accountOf('p2wpkh'))
    assert.deepEqual(signed.paths, [[0, 345]])
    await assertSwept(signed, '0.3')
  })

  await t.test('the books show what the PSBTs have swept', async () => {
    await site.settle(1)
    const { status, totals, mismatches } = await site.reconcile()
    assert.deepEqual([status, mismatches], ['balanced', []])
    assert.deepEqual([totals[0].swept, totals[0].closing], ['3.800906', '0.002718'])
  })

  await t.test('the command says why it writes no file', async () => {
    const bytes = readFileSync(file('one'))
    await assert.rejects(sweep('one'), /is there already, and is left as it is/)
    assert.deepEqual(readFileSync(file('one')), bytes)
    await assertRefused(/the fee rate is 101, and sweep.max_fee_rate is 100/, '--fee-rate', '101')
    await assertRefused(/--fee-rate/, '--fee-rate', '0')
    await assertRefused(/is not a bitcoin-regtest address/, '--address', 'bcrt1qmistyped')
    await assertRefused(/--address is not a deposit address/, '--address', addressNamed('stranger'))
    const ofCustomer = sweepTable('').replace(TREASURY, addressAt('p2wpkh', 345))
    configure(`xpub = "${descriptorOf('p2wpkh')}"`, ofCustomer)
    await assertRefused(/sweep.to is one of the deposit addresses/)
    configure(`xpub = "${descriptorOf('p2tr')}"`, '')
    await assertRefused(/set chains.regtest.sweep.to/)
    configure('')
    await assertRefused(/a PSBT needs wallets.bitcoin.xpub/)
  })
})
