// Measures payouts by the real program. Run it with `scripts/bench payouts` or `scripts/bench payout-soak`.
import { parseArgs } from 'node:util'

const OPTIONS = {
  payouts: ['2000', 'Payouts, for sending and for the soak'],
  'block-ms': ['100,2000', 'The times between blocks, for sending'],
  requests: ['20000', 'Requests of each kind, for accepting'],
  queued: ['1000,100000', 'The lengths of the queue, for memory'],
  kills: ['100', 'For the soak'],
  seed: ['1', 'For the soak'],
}
const MEASURES = ['sending', 'accepting', 'memory']
const FAMILIES = ['evm', 'bitcoin', 'solana']

function exitWithUsage(status) {
  console.log(`Usage: scripts/bench payouts [${MEASURES.join('] [')}] [options]`)
  console.log(`       scripts/bench payout-soak [--family ${FAMILIES.join('|')}] [options]\n`)
  for (const [name, [standard, help]] of Object.entries(OPTIONS)) {
    console.log(`  --${name.padEnd(9)} ${help} (${standard})`)
  }
  process.exit(status)
}

const declared = Object.entries(OPTIONS).map(([name, [standard]]) => [name, { type: 'string', default: standard }])
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { help: { type: 'boolean' }, family: { type: 'string', default: 'evm' }, ...Object.fromEntries(declared) },
})
const [command, ...named] = positionals
if (values.help) exitWithUsage(0)
if (!['payouts', 'payout-soak'].includes(command) || !named.every((name) => MEASURES.includes(name))) exitWithUsage(2)
if (!Object.keys(OPTIONS).every((name) => /^[1-9]\d*(,[1-9]\d*)*$/.test(values[name]))) exitWithUsage(2)
if (!FAMILIES.includes(values.family) || (command === 'payouts' && values.family !== 'evm')) exitWithUsage(2)

const numbers = (name) => values[name].split(',').map(Number)
const number = (name) => numbers(name)[0]
const isWanted = (name) => named.length === 0 || named.includes(name)

// These modules compile the token's contract, so they load only after the arguments have been checked.
if (command === 'payout-soak') {
  const { soak } = await import(`./payouts/${values.family}_soak.js`)
  await soak({ count: number('payouts'), kills: number('kills'), seed: number('seed') })
} else {
  const { measureAccepting, measureMemory, measureSending } = await import('./payouts/measures.js')
  if (isWanted('sending')) {
    for (const blockMs of numbers('block-ms')) await measureSending(number('payouts'), blockMs)
  }
  if (isWanted('accepting')) await measureAccepting(number('requests'))
  if (isWanted('memory')) await measureMemory(numbers('queued'))
}
