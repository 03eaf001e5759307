#pragma once

#include <map>

#include "chains/abi.hpp"
#include "config/config.hpp"
#include "events/json.hpp"
#include "store/contract_events/watches.hpp"
#include "store/scan/chains.hpp"

namespace depositd {

/// A contract watch, ready to match logs.
class ContractWatch {
public:
  /// Throws InputError for a signature or a filter that is not valid.
  ContractWatch(store::WatchRecord record, const Family& family);

  const store::WatchRecord& record() const { return record_; }
  const abi::EventSignature& signature() const { return signature_; }
  LogSource source() const { return {record_.contract, signature_.topic}; }

  bool matches(const ContractLog& log) const;

private:
  store::WatchRecord record_;
  abi::EventSignature signature_;
  /// By the place of a topic, the values that it may have.
  std::map<std::size_t, std::vector<Word>> allowed_;
};

/// Stores it, to count from the block after `head`, or gives the one that is just like it. Throws
/// InputError, and Refusal if the chain cannot have another.
store::WatchRecord add_watch(store::Transaction& transaction, const ChainConfig& chain,
                             store::WatchRecord watch, BlockHeight head);

/// What one step of a chain means for its watches.
struct LogStep {
  const std::vector<ContractLog>& logs;
  /// Set if the blocks above it are lost.
  std::optional<BlockHeight> ancestor;
  /// Logs count even from before their watch.
  bool looks_back = false;
};

/// Stores the occurrences that change, and gives their events.
std::vector<Event> record_logs(store::Transaction& transaction, const ChainConfig& chain,
                               const store::ChainRecord& chain_record, const LogStep& step,
                               Time now);

/// Stops the watch, and has its chain's actors start again without it.
void remove_watch(store::Transaction& transaction, const store::WatchRecord& watch, Time now);

}  // namespace depositd
