#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "codec/hex.hpp"

namespace depositd {

/// An id of up to `Capacity` bytes, stored without heap allocation. `Tag` makes each kind of id a
/// separate type.
template <class Tag, std::size_t Capacity>
class Id {
public:
  static constexpr std::size_t capacity = Capacity;

  Id() = default;
  explicit Id(std::string_view bytes) : size_(static_cast<std::uint8_t>(bytes.size())) {
    if (bytes.size() > Capacity) throw std::length_error("too many bytes for an id");
    bytes.copy(bytes_.data(), bytes.size());
  }

  std::string_view bytes() const { return {bytes_.data(), size_}; }
  bool empty() const { return size_ == 0; }

  friend bool operator==(const Id& left, const Id& right) {
    return std::memcmp(&left, &right, sizeof(Id)) == 0;
  }
  friend std::strong_ordering operator<=>(const Id& left, const Id& right) {
    return left.bytes() <=> right.bytes();
  }

private:
  std::array<char, Capacity> bytes_{};
  std::uint8_t size_ = 0;
};

/// An account or a contract, in the binary form of its chain family. On Bitcoin that form is a
/// script.
using Address = Id<struct AddressTag, 34>;
using BlockHash = Id<struct BlockHashTag, 32>;
using TxHash = Id<struct TxHashTag, 64>;

// The ids of our own records, which users see as a prefix and 32 hex digits.
struct AddressPrefix {
  static constexpr std::string_view text = "addr_";
};
struct AlertPrefix {
  static constexpr std::string_view text = "alert_";
};
struct BalancePrefix {
  static constexpr std::string_view text = "bal_";
};
struct BatchPrefix {
  static constexpr std::string_view text = "batch_";
};
struct DepositPrefix {
  static constexpr std::string_view text = "dep_";
};
struct EndpointPrefix {
  static constexpr std::string_view text = "we_";
};
struct EventPrefix {
  static constexpr std::string_view text = "evt_";
};
struct ExceptionPrefix {
  static constexpr std::string_view text = "exc_";
};
struct KeyPrefix {
  static constexpr std::string_view text = "key_";
};
struct LogPrefix {
  static constexpr std::string_view text = "log_";
};
struct OrderPrefix {
  static constexpr std::string_view text = "po_";
};
struct PayoutPrefix {
  static constexpr std::string_view text = "payout_";
};
struct ProviderPrefix {
  static constexpr std::string_view text = "prov_";
};
struct ReportPrefix {
  static constexpr std::string_view text = "rec_";
};
struct ContractEventPrefix {
  static constexpr std::string_view text = "ce_";
};
struct WatchPrefix {
  static constexpr std::string_view text = "cw_";
};
struct RescanPrefix {
  static constexpr std::string_view text = "rescan_";
};
struct SweepPrefix {
  static constexpr std::string_view text = "sweep_";
};

template <class Prefix>
using RecordId = Id<Prefix, 16>;
using AddressId = RecordId<AddressPrefix>;
using AlertId = RecordId<AlertPrefix>;
using BalanceId = RecordId<BalancePrefix>;
using BatchId = RecordId<BatchPrefix>;
using DepositId = RecordId<DepositPrefix>;
using EndpointId = RecordId<EndpointPrefix>;
using EventId = RecordId<EventPrefix>;
using ExceptionId = RecordId<ExceptionPrefix>;
using KeyId = RecordId<KeyPrefix>;
using LogId = RecordId<LogPrefix>;
using OrderId = RecordId<OrderPrefix>;
using PayoutId = RecordId<PayoutPrefix>;
using ProviderId = RecordId<ProviderPrefix>;
using ReportId = RecordId<ReportPrefix>;
using ContractEventId = RecordId<ContractEventPrefix>;
using WatchId = RecordId<WatchPrefix>;
using RescanId = RecordId<RescanPrefix>;
using SweepId = RecordId<SweepPrefix>;

template <class Prefix>
std::string to_string(const RecordId<Prefix>& id) {
  return std::string(Prefix::text) + to_hex(id.bytes());
}

template <class Prefix>
std::optional<RecordId<Prefix>> parse_id(std::string_view text) {
  if (!text.starts_with(Prefix::text)) return std::nullopt;
  const auto bytes = from_hex(text.substr(Prefix::text.size()));
  if (!bytes || bytes->size() != RecordId<Prefix>::capacity) return std::nullopt;
  return RecordId<Prefix>(*bytes);
}

/// Returns the first 16 bytes of the SHA-256 of `parts`, where each part is prefixed with its
/// length in one byte. Merchants' duplicate checks depend on these ids, so this function must never
/// change.
std::string derive_id(std::initializer_list<std::string_view> parts);

}  // namespace depositd

template <class Tag, std::size_t Capacity>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows this for our own type.
struct std::hash<depositd::Id<Tag, Capacity>> {
  std::size_t operator()(const depositd::Id<Tag, Capacity>& id) const noexcept {
    return std::hash<std::string_view>{}(id.bytes());
  }
};
