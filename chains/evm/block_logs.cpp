#include "chains/evm/block_logs.hpp"

#include <algorithm>
#include <format>

#include "chains/evm/blocks.hpp"

namespace depositd::evm {

Task<BlockLogs> read_block_logs(Node& node, const Header& header,
                                const std::vector<Address>& recipients, LogChecks checks) {
  BlockLogs result;
  try {
    Logs logs = co_await node.logs(header, recipients);
    const bool needs_receipts =
        logs.empty() ? may_have_logs(detail_of(header).bloom, node.network(), recipients)
                     : checks.checks_round_count && logs.count % 1000 == 0;
    if (!needs_receipts) {
      result.contents = std::move(static_cast<BlockContents&>(logs));
      co_return result;
    }
  } catch (const ProviderError& error) {
    if (!error.may_try_other_request() && !checks.is_last_resort) throw;
    result.fallback_note = std::format("receipts are read in place of logs: {}", error.what());
  }

  BlockContents& contents = result.contents;
  const std::vector<Receipt> receipts = co_await node.receipts(header, checks.is_last_resort);
  for (const Receipt& receipt : receipts) {
    contents.add(receipt);
  }
  for_each_entry(contents, [&](auto& entry) { entry.block_time = header.time; });
  std::erase_if(contents.transfers, [&](const Transfer& one) {
    return !recipients.empty() && !std::ranges::contains(recipients, one.to);
  });
  co_return result;
}

}  // namespace depositd::evm
