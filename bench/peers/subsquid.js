// Subsquid's EVM processor on the node alone, with the same store as the script.
import { EvmBatchProcessor } from '@subsquid/evm-processor'
import { job, store, timed, TRANSFER, watched } from './job.js'

const processor = new EvmBatchProcessor()
  .setRpcEndpoint({ url: job.node, capacity: 10 })
  .setFinalityConfirmation(4)
  .setBlockRange({ from: job.first })
  .addLog({ address: [job.token], topic0: [TRANSFER], range: { from: job.first, to: job.last } })
  .setFields({ log: { transactionHash: true } })

function scan(onEnd) {
  const database = {
    connect: async () => ({ height: -1, hash: '0x' }),
    async transact({ nextHead }, handle) {
      const deposits = []
      await handle(deposits)
      await store(deposits, [], nextHead.height)
      // The processor would end the process.
      if (nextHead.height >= job.last) await new Promise(() => onEnd())
    },
  }
  processor.run(database, async ({ blocks, store: deposits }) => {
    for (const { header, logs } of blocks) {
      for (const log of logs) {
        const address = log.topics[2].slice(26)
        if (watched.has(address))
          deposits.push({ id: log.id, address, amount: BigInt(log.data).toString(), block: header.height })
      }
    }
  })
}

await timed(() => new Promise(scan))
