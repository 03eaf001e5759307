import { blockHash, blockNumber, chain, sequence, txHash } from '../fields.ts'
import { anyObject, anyText, array, count, id, nullable, object, oneOf, text, time } from '../values.ts'

const contract = text('This is the address of the contract.')
const eventName = text("This is the name of the contract's event, such as `Transfer`.")

export const Watch = object(
  {
    id: id('cw', 'This is the id of the watch.'),
    chain,
    contract,
    event: text(
      "This is the event's Solidity signature, such as `Transfer(address indexed from, address indexed to, uint256 value)`.",
    ),
    topic: text("This is the hash of the signature, which is the first topic of the event's logs."),
    filters: anyObject(
      'These are the values that indexed arguments must have, by the name of the argument. Each argument has one value or a list of values.',
    ),
    from_block: count('This is the first block in which the watch looks for logs.'),
    created_at: time('This is the time when the watch was created.'),
  },
  "A watch turns a contract's logs into `contract.event` webhooks.",
)

export const ContractEvent = object(
  {
    id: id('ce', 'This is the id of the contract event. The id stays the same after a reorg.'),
    status: oneOf('This value says how far the log has come on the chain.', {
      detected: 'The log is in a block.',
      finalized: "The log's block is final, so you can act on the log.",
      reverted: "The log's block is no longer on the chain.",
    }),
    sequence,
    watch_id: id('cw', 'This is the id of the watch that matched the log.'),
    chain,
    contract,
    event: eventName,
    args: nullable(
      anyObject(
        "These are the event's arguments by name, with numbers as decimal text. It is null if the log does not fit the signature.",
      ),
    ),
    topics: array(anyText, "This list holds the log's topics in hex."),
    data: text("This is the log's data in hex."),
    tx_hash: txHash,
    event_index: count(
      "This is the position of this log among the transaction's logs of the same event from the same contract. The first position is 0.",
    ),
    block_number: blockNumber,
    block_hash: blockHash,
    block_time: time('This is the time that the chain gives for the block.'),
  },
  'A contract event is a log that matches one of your watches.',
)
