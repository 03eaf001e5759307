#pragma once

#include <array>
#include <optional>
#include <string>

#include "sandbox/chain.hpp"

// Writes simulated blocks as the JSON that an EVM node returns.
namespace depositd::sandbox::evm {

/// A payment's log, in bytes.
struct Log {
  Address emitter;
  std::array<Word, 4> topics{};
  std::size_t topic_count = 0;
  /// The data is the amount, and then this many words of zeros.
  std::size_t spare_words = 0;
};

/// Formats blocks, logs, receipts and traces for EvmNode.
class Wire {
public:
  /// With `native_logs`, payments of the native coin are logged as on Polygon.
  Wire(bool native_logs, bool has_log_times)
      : native_logs_(native_logs), has_log_times_(has_log_times) {}

  std::optional<Log> log_of(const Block& block, const Payment& payment) const;

  /// `place` is the payment's index in the block.
  void append_log(std::string& json, const Block& block, std::size_t place, const Log& log) const;
  std::string receipt(const Block& block, std::size_t place) const;

  std::string block(const Block& block, bool with_transactions) const;
  std::string receipts(const Block& block) const;
  static std::string call_trace(const Payment& payment);
  static std::string call_traces(const Block& block);

private:
  bool native_logs_;
  bool has_log_times_;
};

}  // namespace depositd::sandbox::evm
