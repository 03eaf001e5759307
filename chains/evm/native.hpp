#pragma once

#include <optional>

#include "chains/evm/node.hpp"

namespace depositd::evm {

/// Finds the moves of the native coin in a block, by the best method that the provider offers.
class NativeReader {
public:
  explicit NativeReader(Node& node) : node_(node) {}

  Task<Transfers> read(const Header& header);

  /// Does without traces if the node has dropped the block's state.
  Task<Transfers> read_again(const Header& header);

  /// True while there are no traces, so that coins paid by contracts are not seen.
  bool is_blind() const { return is_blind_; }

private:
  enum class Tracer { call, flat };

  /// None if the provider lacks that tracer.
  Task<std::optional<Transfers>> trace(const Header& header, Tracer tracer);
  Task<Transfers> read_top_level(const Header& header);

  Node& node_;
  std::optional<Tracer> working_;
  bool is_blind_ = false;
  BlockHeight next_probe_;
};

}  // namespace depositd::evm
