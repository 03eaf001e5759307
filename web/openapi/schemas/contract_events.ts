import { blockHash, blockNumber, chain, sequence, txHash } from '../fields.ts'
import { anyObject, anyText, array, count, id, nullable, object, oneOf, text, time } from '../values.ts'

const contract = text('The address of the contract.')
const eventName = text("The name of the contract's event, such as `Transfer`.")

export const Watch = object(
  {
    id: id('cw', 'The id of the watch.'),
    chain,
    contract,
    event: text(
      "The event's Solidity signature, such as `Transfer(address indexed from, address indexed to, uint256 value)`.",
    ),
    topic: text("The hash of the signature, which is the first topic of the event's logs."),
    filters: anyObject(
      'The values that indexed arguments must have, by the name of the argument. Each argument has one value or a list of values.',
    ),
    from_block: count('The first block in which the watch looks for logs.'),
    created_at: time('The time when the watch was created.'),
  },
  "A watch turns a contract's logs into `contract.event` webhooks.",
)

export const ContractEvent = object(
  {
    id: id('ce', 'The id of the contract event. The id stays the same after a reorg.'),
    status: oneOf('How far the log has come on the chain.', {
      detected: 'The log is in a block.',
      finalized: "The log's block is final, so you can act on the log.",
      reverted: "The log's block is no longer on the chain.",
    }),
    sequence,
    watch_id: id('cw', 'The id of the watch that matched the log.'),
    chain,
    contract,
    event: eventName,
    args: nullable(
      anyObject(
        "The event's arguments by name, with numbers as decimal text. It is null if the log does not fit the signature.",
      ),
    ),
    topics: array(anyText, "The log's topics in hex."),
    data: text("The log's data in hex."),
    tx_hash: txHash,
    event_index: count(
      "The position of this log among the transaction's logs of the same event from the same contract. The first position is 0.",
    ),
    block_number: blockNumber,
    block_hash: blockHash,
    block_time: time('The time that the chain gives for the block.'),
  },
  'A contract event is a log that matches one of your watches.',
)
