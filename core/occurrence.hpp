#pragma once

#include <cstdint>
#include <string>

#include "codec/bytes.hpp"
#include "core/contents.hpp"
#include "core/enum_names.hpp"
#include "core/record.hpp"

namespace depositd {

enum class OccurrenceStatus { detected, finalized, reverted };
constexpr auto names_of(OccurrenceStatus /*tag*/) {
  return names("detected", "finalized", "reverted");
}

/// A log that a contract watch has matched.
///
/// It is `finalized` as a deposit is, and never changes after that. If its block is lost it is
/// `reverted` at once, and `detected` again under the same id if the new branch has it too.
struct Occurrence {
  OccurrenceId id;
  OccurrenceStatus status = OccurrenceStatus::detected;
  std::int64_t sequence = 0;
  BlockHeight block;
  /// JSON: all that its events say, other than the fields above.
  std::string details;
};

constexpr auto fields_of(std::type_identity<Occurrence> /*tag*/) {
  using enum Exposure;
  return std::tuple{
      Field<&Occurrence::id>{"id"},
      Field<&Occurrence::status>{"status"},
      Field<&Occurrence::sequence>{"sequence"},
      Field<&Occurrence::block>{"block_number", hidden},
      Field<&Occurrence::details>{"details", hidden},
  };
}

/// Like a deposit's, it leaves out the block and the log index.
inline OccurrenceId occurrence_id(const WatchId& watch, const ContractLog& log) {
  return OccurrenceId(
      derive_id({"occurrence", watch.bytes(), log.tx_hash.bytes(), big_endian(log.index, 4)}));
}

/// The final event has one id, whatever came before it.
inline EventId event_id(const Occurrence& occurrence) {
  const bool is_final = occurrence.status == OccurrenceStatus::finalized;
  return EventId(derive_id({to_string(occurrence.status), occurrence.id.bytes(),
                            big_endian(is_final ? 0 : occurrence.sequence, 8)}));
}

}  // namespace depositd
