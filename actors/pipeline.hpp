#pragma once

#include <memory>
#include <vector>

#include "actors/services.hpp"
#include "core/scan/chain_status.hpp"

namespace depositd {

/// The running actors, for threads outside them. Methods that give something wait for the actors,
/// and throw Refusal if they cannot answer.
class Pipeline {
public:
  explicit Pipeline(Services& services);
  /// Comes after `stop`, and after the transport and the database have dropped their callbacks.
  ~Pipeline();

  /// Ends every actor.
  void stop();

  /// These two ask a provider.
  BlockHeight fresh_head(const ChainConfig& chain);
  Inspection inspect(const ChainConfig& chain, const TxHash& tx_hash);

  Metrics& metrics() const { return metrics_; }

  ChainStatus status(const ChainConfig& chain);

  /// Call these after the commit: of something announced, and of events.
  void poll_store();
  void wake_notifiers();

private:
  struct System;
  std::unique_ptr<System> system_;
  Metrics& metrics_;
};

}  // namespace depositd
