#pragma once

#include <cstdint>
#include <string>

#include "codec/bytes.hpp"
#include "core/enum_names.hpp"
#include "core/record.hpp"
#include "core/scan/block_contents.hpp"

namespace depositd {

enum class ContractEventStatus { detected, finalized, reverted };
constexpr auto names_of(ContractEventStatus /*tag*/) {
  return names("detected", "finalized", "reverted");
}

/// A log that a contract watch has matched.
///
/// It is `finalized` as a deposit is, and never changes after that. If its block is lost it is
/// `reverted` at once, and `detected` again under the same id if the new branch has it too.
struct ContractEvent {
  ContractEventId id;
  ContractEventStatus status = ContractEventStatus::detected;
  std::int64_t sequence = 0;
  BlockHeight block;
  /// JSON: all that its events say, other than the fields above.
  std::string details;
};

constexpr auto fields_of(std::type_identity<ContractEvent> /*tag*/) {
  using enum Exposure;
  return std::tuple{
      Field<&ContractEvent::id>{"id"},
      Field<&ContractEvent::status>{"status"},
      Field<&ContractEvent::sequence>{"sequence"},
      Field<&ContractEvent::block>{"block_number", hidden},
      Field<&ContractEvent::details>{"details", hidden},
  };
}

/// Like a deposit's, it leaves out the block and the log index.
inline ContractEventId contract_event_id(const WatchId& watch, const ContractLog& log) {
  return ContractEventId(
      derive_id({"occurrence", watch.bytes(), log.tx_hash.bytes(), big_endian(log.index, 4)}));
}

/// The final event has one id, whatever came before it.
inline EventId event_id(const ContractEvent& contract_event) {
  const bool is_final = contract_event.status == ContractEventStatus::finalized;
  return EventId(derive_id({to_string(contract_event.status), contract_event.id.bytes(),
                            big_endian(is_final ? 0 : contract_event.sequence, 8)}));
}

}  // namespace depositd
