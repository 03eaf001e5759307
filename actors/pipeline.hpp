#pragma once

#include <memory>
#include <vector>

#include "actors/services.hpp"
#include "core/scan/chain_status.hpp"

namespace depositd {

/// The interface to the running actors, for threads outside the actor system. A method that returns
/// an answer from the actors waits for that answer, and throws Refusal if the actors cannot answer.
class Pipeline {
public:
  explicit Pipeline(Services& services);
  /// Destroy the pipeline only after `stop`, and after the transport and the database have dropped
  /// their callbacks.
  ~Pipeline();

  /// Ends every actor.
  void stop();

  /// `fresh_head` and `inspect` each call a provider.
  BlockHeight fresh_head(const ChainConfig& chain);
  Inspection inspect(const ChainConfig& chain, const TxHash& tx_hash);

  Metrics& metrics() const { return metrics_; }

  ChainStatus status(const ChainConfig& chain);

  /// Call `poll_store` after committing an announced change. Call `wake_notifiers` after committing
  /// new events.
  void poll_store();
  void wake_notifiers();

private:
  struct System;
  std::unique_ptr<System> system_;
  Metrics& metrics_;
};

}  // namespace depositd
