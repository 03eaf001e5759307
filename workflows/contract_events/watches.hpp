#pragma once

#include <map>

#include "chains/abi.hpp"
#include "config/config.hpp"
#include "events/json.hpp"
#include "store/contract_events/watches.hpp"
#include "store/scan/chains.hpp"

namespace depositd {

/// A stored contract watch, with its signature and filters parsed so that it can match logs.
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
  /// The allowed values of each filtered topic, by the topic's position.
  std::map<std::size_t, std::vector<Word>> allowed_;
};

/// Stores the watch, which matches logs from the block after `head`. If an identical watch exists,
/// returns that watch instead. Throws InputError for an invalid watch, and Refusal if the chain
/// cannot have another watch.
store::WatchRecord add_watch(store::Transaction& transaction, const ChainConfig& chain,
                             store::WatchRecord watch, BlockHeight head);

/// The input that one scan step gives to the chain's contract watches.
struct LogStep {
  const std::vector<ContractLog>& logs;
  /// Set if a reorg has replaced the blocks above this height.
  std::optional<BlockHeight> ancestor;
  /// If true, a log matches even if its block is from before the watch began.
  bool looks_back = false;
};

/// Stores the contract events that the step creates or changes, and returns the events that report
/// them.
std::vector<Event> record_logs(store::Transaction& transaction, const ChainConfig& chain,
                               const store::ChainRecord& chain_record, const LogStep& step,
                               Time now);

/// Deletes the watch, and restarts the chain's actors without it.
void remove_watch(store::Transaction& transaction, const store::WatchRecord& watch, Time now);

}  // namespace depositd
