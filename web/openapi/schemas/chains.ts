import { chain, family } from '../fields.ts'
import { anyText, array, count, flag, id, nullable, number, object, oneOf, text, time } from '../values.ts'

export const ChainState = oneOf('This value says how well depositd is following a chain.', {
  syncing: 'depositd is starting or catching up.',
  live: 'depositd has caught up with the chain.',
  degraded: 'A provider or the database has a problem. depositd continues by itself when the problem ends.',
  paused: "An operator has paused the chain's credits.",
  halted: 'A block that the chain had called final has changed, so depositd has stopped.',
})

export const ProviderState = oneOf('This value says whether a provider works.', {
  ok: 'The provider has no known problem.',
  failing: 'The provider has a problem, and `reason` describes the problem.',
  disabled: 'You have disabled the provider.',
})

export const Provider = object(
  {
    id: id('prov', 'This is the id of the provider.'),
    chain,
    name: text("This is the provider's name, which logs and the API show in place of the URL."),
    source: oneOf("This value says where the provider's settings come from.", {
      config: 'The provider is in the config file.',
      api: 'The provider was added through the API.',
      config_and_api: 'The provider is in the config file, and was changed through the API.',
    }),
    state: ProviderState,
    reason: nullable(text("This is the provider's current problem. It is null unless the provider is failing.")),
    disabled: flag('If this is true, depositd does not use the provider.'),
    priority: count('This is the rank of the provider. depositd prefers the provider with the lowest number.'),
    qps: number('This is the largest number of calls that depositd sends to the provider in one second.'),
    daily_limit: nullable(
      count(
        'This is the largest number of calls that depositd sends to the provider in one day of UTC. Null means that there is no limit.',
      ),
    ),
    calls_today: count('This is the number of calls that depositd has sent to the provider since midnight UTC.'),
    websocket: flag('This is true if the provider has a WebSocket URL.'),
  },
  'A provider is a node or a hosted service that depositd reads a chain from.',
)

const { name, state, reason } = Provider.properties

export const Chain = object(
  {
    chain,
    state: ChainState,
    reason: nullable(
      text('This is the reason why the chain is in this state. It is null if there is nothing to explain.'),
    ),
    head: count('This is the number of the newest block that depositd knows.'),
    scanned: count('This is the number of the last block that depositd has searched for deposits.'),
    finalized: count('This is the number of the newest block that depositd knows to be final.'),
    scan_gap: count('This is the number of blocks that the scan stays behind the newest block on purpose.'),
    providers: array(
      object({ name, state, reason }),
      'This list holds the providers that depositd reads the chain from.',
    ),
    family,
    assets: array(anyText, 'This list holds the symbols of the assets that depositd credits on the chain.'),
    block_time_ms: count('This is the usual time between two blocks, in milliseconds.'),
    explorer: nullable(
      text(
        'This is the URL of a transaction in a block explorer, with `{}` in place of the hash. It is null if the chain has no explorer.',
      ),
    ),
    sweeps: flag('This is true if your config sets up sweeps for the chain.'),
  },
  'This is the current state of a chain in your config.',
)

export const Gap = object(
  {
    id: text('This is the number of the first block as text, which you can use for `after`.'),
    chain,
    from_block: count('This is the first block of the gap.'),
    to_block: count('This is the last block of the gap.'),
    missing: oneOf('This value says what depositd could not see in these blocks.', {
      coins_paid_by_contracts: 'Native coins that a contract sent may be missing.',
    }),
    opened_at: time('This is the time when depositd recorded the gap.'),
  },
  'A gap is a range of blocks that no provider could trace.',
)
