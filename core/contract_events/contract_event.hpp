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

/// A log that a contract watch has matched. A contract event becomes `finalized` when its block is
/// final, and never changes after that. If a reorg removes its block, the event becomes `reverted`
/// at once. If the new branch has the same log, the event becomes `detected` again under the same
/// id.
struct ContractEvent {
  ContractEventId id;
  ContractEventStatus status = ContractEventStatus::detected;
  std::int64_t sequence = 0;
  BlockHeight block;
  /// JSON with the rest of the webhook's data, apart from the fields above.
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

/// Like a deposit's id, this id leaves out the block and the log index, because a reorg changes
/// them.
inline ContractEventId contract_event_id(const WatchId& watch, const ContractLog& log) {
  return ContractEventId(
      derive_id({"occurrence", watch.bytes(), log.tx_hash.bytes(), big_endian(log.index, 4)}));
}

/// The `finalized` event always has the same id, however many reorgs came before it.
inline EventId event_id(const ContractEvent& contract_event) {
  const bool is_final = contract_event.status == ContractEventStatus::finalized;
  return EventId(derive_id({to_string(contract_event.status), contract_event.id.bytes(),
                            big_endian(is_final ? 0 : contract_event.sequence, 8)}));
}

}  // namespace depositd
