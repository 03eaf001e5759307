#include "core/scan/block_contents.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace depositd {

void BlockContents::add(const BlockContents& more) {
  transfers.append_range(more.transfers);
  spends.append_range(more.spends);
  logs.append_range(more.logs);
  untraced.append_range(more.untraced);
}

BlockContents concatenate(std::vector<BlockContents> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  BlockContents all;
  for (const BlockContents& part : parts) {
    all.add(part);
  }
  return all;
}

void number_logs(std::vector<ContractLog>& logs) {
  std::ranges::stable_sort(
      logs, {}, [](const ContractLog& log) { return std::tuple(log.block.height, log.position); });
  logs.erase(std::ranges::unique(logs).begin(), logs.end());
  std::map<std::tuple<TxHash, Address, Word>, std::uint32_t> counts;
  for (ContractLog& log : logs) {
    log.index = counts[{log.tx_hash, log.contract, log.topics.at(0)}]++;
  }
}

}  // namespace depositd
