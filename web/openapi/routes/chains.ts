import { chain, note } from '../fields.ts'
import { change, get, list, type Routes } from '../route.ts'
import { Chain, Gap, Rescan } from '../schemas/index.ts'
import { count, listOf, object, optional, someOf, text } from '../values.ts'

const outcome = object({ chain, result: text('This is a short text for people that says what depositd did.') })

const resumeRequest = object({
  note,
  from_block: optional(
    count('This is the first block to read again. You can send this field only for a halted chain.'),
  ),
})

const skipRequest = object({
  note,
  to_block: count('This is the last block to skip. The scan finds no deposits in the skipped blocks.'),
})

const dismissRequest = object({
  note,
  from_block: count('This is the first block that depositd should stop trying to trace.'),
  to_block: count('This is the last block that depositd should stop trying to trace.'),
})

const rescanRequest = someOf({
  from_block: count('This is the first block to read again. Send either `from_block` and `to_block`, or `tx_hash`.'),
  to_block: count('This is the last block to read again.'),
  tx_hash: text('This is the hash of one transaction to read again, in place of a range of blocks.'),
  dry_run: Rescan.properties.dry_run,
})

export const chains: Routes = {
  'GET /v1/chains': get('listChains', "Get each chain's state", listOf(Chain)),
  'POST /v1/chains/{chain}/pause': change('pauseChain', "Pause a chain's credits", object({ note }), outcome),
  'POST /v1/chains/{chain}/resume': change('resumeChain', 'Resume a paused or halted chain', resumeRequest, outcome),
  'POST /v1/chains/{chain}/skip': change('skipBlocks', 'Skip blocks that no provider has', skipRequest, outcome),
  'GET /v1/chains/{chain}/gaps': list('listGaps', 'List the blocks that could not be traced', Gap),
  'POST /v1/chains/{chain}/gaps/dismiss': change(
    'dismissGaps',
    'Stop trying to trace some blocks',
    dismissRequest,
    outcome,
  ),
  'POST /v1/chains/{chain}/rescans': change(
    'startRescan',
    'Read a range of blocks or a transaction again',
    rescanRequest,
    Rescan,
    202,
  ),
  'GET /v1/chains/{chain}/rescans': list('listRescans', 'List rescans', Rescan),
  'GET /v1/chains/{chain}/rescans/{id}': get('getRescan', 'Get a rescan', Rescan),
  'DELETE /v1/chains/{chain}/rescans/{id}': change('stopRescan', 'Stop a rescan', undefined, Rescan),
}
