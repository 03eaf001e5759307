#pragma once

#include <cstdint>

#include <boost/json/value.hpp>

#include "sandbox/evm_pool.hpp"
#include "sandbox/evm_wire.hpp"
#include "sandbox/rpc_node.hpp"

namespace depositd::sandbox {

/// Simulates the part of Ethereum's JSON-RPC that depositd uses, with the usual limits.
class EvmNode final : public RpcNode {
public:
  struct Settings {
    std::int64_t chain_id = 137;
    bool native_logs = true;
    /// Nodes have put `blockTimestamp` in logs since 2025.
    bool has_log_times = false;
    bool has_traces = true;
    std::uint64_t decimals = 6;
    std::size_t max_logs = 10'000;
  };

  EvmNode(Chain& chain, const Settings& settings)
      : chain_(chain), settings_(settings), pool_(chain, settings.chain_id) {}

private:
  std::string result(std::string_view method, const boost::json::array& params) const override;
  std::optional<std::string> sending(std::string_view method,
                                     const boost::json::array& params) const;
  std::string trace(std::string_view method, const boost::json::value& subject) const;
  std::string nonce(const boost::json::array& params) const;
  std::string state(const boost::json::array& params) const;
  std::string logs(const boost::json::object& filter) const;
  std::shared_ptr<const Block> block_named(const boost::json::value& name) const;

  const Chain& chain_;
  Settings settings_;
  EvmPool pool_;
  evm::Wire wire_{settings_.native_logs, settings_.has_log_times};
};

}  // namespace depositd::sandbox
