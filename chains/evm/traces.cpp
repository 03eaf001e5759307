#include "chains/evm/traces.hpp"

#include <optional>

#include "chains/evm/blocks.hpp"
#include "chains/evm/fields.hpp"
#include "chains/token.hpp"

namespace depositd::evm {
namespace {

/// The EVM limits the call depth to 1024.
constexpr int max_call_depth = 1100;

struct Frame {
  std::string_view type, from, to, value;
  bool failed = false;
};

/// DELEGATECALL and CALLCODE show a value too, but move nothing to `to`.
void add_if_paid(const Frame& frame, Transfer transfer, Transfers& transfers) {
  if (frame.type.empty()) throw unavailable("a trace has a frame with no type");
  if (frame.failed || frame.value.find_first_not_of('0') == std::string_view::npos) return;
  const std::string type = lower_case(frame.type);
  if (type != "call" && type != "create" && type != "create2" && type != "selfdestruct" &&
      type != "suicide") {
    return;
  }
  transfer.from = token::address_of(frame.from);
  transfer.to = token::address_of(frame.to);
  transfer.amount = amount_of(frame.value);
  transfers.push_back(transfer);
}

bool is_set(json::Value error) {
  return !json::is_null(error) && !error.raw_json_token().starts_with(R"("")");
}

/// `next.position` counts frames as they are entered.
// NOLINTNEXTLINE(misc-no-recursion): bounded by max_call_depth.
void read_frame(json::Object object, int depth, Transfer& next, Transfers& transfers) {
  if (depth > max_call_depth) throw unavailable("a trace is nested too deeply");
  const std::size_t size_before = transfers.size();
  const std::uint32_t position = next.position++;
  Frame frame;
  for (json::Field field : object) {
    if (field.key() == "type") frame.type = json::raw_text(field.value());
    if (field.key() == "from") frame.from = digits_of(field.value());
    if (field.key() == "to") frame.to = digits_of(field.value());
    if (field.key() == "value") frame.value = digits_of(field.value());
    if (field.key() == "error") frame.failed = is_set(field.value());
    if (field.key() == "calls" && !json::is_null(field.value())) {
      for (json::Object call : field.value().get_array()) {
        read_frame(call, depth + 1, next, transfers);
      }
    }
  }
  if (frame.failed) transfers.resize(size_before);
  const std::uint32_t frames_seen = std::exchange(next.position, position);
  add_if_paid(frame, next, transfers);
  next.position = frames_seen;
}

/// One entry of trace_block.
struct FlatFrame {
  Frame frame;
  std::string_view call_type, block_hash, tx_hash;
  std::size_t depth = 0;
};

void read_action(json::Object action, FlatFrame& flat) {
  json::for_each_field(action, [&](auto key, json::Value value) {
    if (key == "callType") flat.call_type = json::raw_text(value);
    if (key == "from" || key == "address") flat.frame.from = digits_of(value);
    if (key == "to" || key == "refundAddress") flat.frame.to = digits_of(value);
    if (key == "value" || key == "balance") flat.frame.value = digits_of(value);
  });
}

FlatFrame read_flat_frame(json::Object object) {
  FlatFrame flat;
  Frame& frame = flat.frame;
  const auto read_created = [&](auto key, json::Value value) {
    if (key == "address") frame.to = digits_of(value);
  };
  json::for_each_field(object, [&](auto key, json::Value value) {
    if (key == "action") read_action(value.get_object(), flat);
    if (key == "result" && !json::is_null(value)) {
      json::for_each_field(value.get_object(), read_created);
    }
    if (key == "type") frame.type = json::raw_text(value);
    if (key == "error") frame.failed = is_set(value);
    if (key == "blockHash") flat.block_hash = digits_of(value);
    if (key == "transactionHash") flat.tx_hash = digits_of(value);
    if (key == "traceAddress") {
      for ([[maybe_unused]] json::Value step : value.get_array()) {
        ++flat.depth;
      }
    }
  });
  if (frame.type == "call") frame.type = flat.call_type;
  return flat;
}

ProviderError traces_differ(const Header& header) {
  return unavailable("the traces of block {} do not match its transactions",
                     header.id.height.value);
}

}  // namespace

Transfers decode_call_traces(Reply reply, const Header& header) {
  const std::vector<TxHash>& hashes = detail_of(header).tx_hashes;
  return decode_result(reply, "debug_traceBlockByHash", [&](json::Value result) {
    Transfers transfers;
    std::size_t traced = 0;
    for (json::Object entry : result.get_array()) {
      if (traced == hashes.size()) throw traces_differ(header);
      Transfer next = transfer_in(header, hashes[traced++]);
      json::for_each_field(entry, [&](auto key, json::Value value) {
        if (key == "txHash" && tx_hash_of(digits_of(value)) != next.tx_hash) {
          throw traces_differ(header);
        }
        if (key == "result") read_frame(value.get_object(), 0, next, transfers);
      });
      // The entry has an error such as "execution timeout" in place of a trace, although the rest
      // of the reply is fine.
      if (next.position == 0) {
        throw ProviderError(ProviderError::Kind::too_large, "a trace of block {} failed",
                            header.id.height.value);
      }
    }
    if (traced != hashes.size()) throw traces_differ(header);
    return transfers;
  });
}

Transfers decode_transaction_trace(Reply reply, const Header& header, const TxHash& tx_hash) {
  return decode_result(reply, "debug_traceTransaction", [&](json::Value result) {
    Transfers transfers;
    Transfer next = transfer_in(header, tx_hash);
    read_frame(result.get_object(), 0, next, transfers);
    return transfers;
  });
}

Transfers decode_flat_traces(Reply reply, const Header& header) {
  return decode_result(reply, "trace_block", [&](json::Value result) {
    Transfers transfers;
    std::vector<TxHash> hashes;
    std::optional<std::size_t> failed_depth;
    std::uint32_t position = 0;
    for (json::Object entry : result.get_array()) {
      const FlatFrame flat = read_flat_frame(entry);
      if (flat.frame.type == "reward") continue;
      if (block_hash_of(flat.block_hash) != header.id.hash) throw traces_differ(header);
      Transfer transfer = transfer_in(header, tx_hash_of(flat.tx_hash));
      transfer.position = position++;
      if (flat.depth == 0) hashes.push_back(transfer.tx_hash);
      if (failed_depth && flat.depth > *failed_depth) continue;
      failed_depth = flat.frame.failed ? std::optional(flat.depth) : std::nullopt;
      add_if_paid(flat.frame, transfer, transfers);
    }
    if (hashes != detail_of(header).tx_hashes) throw traces_differ(header);
    return transfers;
  });
}

}  // namespace depositd::evm
