#pragma once

#include "actors/actor.hpp"
#include "actors/spawn.hpp"
#include "store/scan/chains.hpp"
#include "workflows/scan/progress.hpp"

namespace depositd {

/// The base class of the actors that work on one chain.
template <class Interface>
class ChainWorker : public Actor<Interface> {
protected:
  ChainWorker(Interface::pointer self, ChainContext chain, const std::string& role)
      : Actor<Interface>(self, chain.services, role, chain.config.name), chain_(std::move(chain)) {}

  const ChainContext& chain() const { return chain_; }

  /// Reports an error to the chain's supervisor. An empty `text` means that the error is over.
  void report(ChainError::Part part, std::string text) {
    this->tell(chain_.supervisor, ChainError{part, std::move(text)});
  }

  /// Runs `work(transaction, config, chain, now)` under the chain's lock. Throws instead if the
  /// chain was claimed again after this actor started, so a former owner can commit nothing.
  template <class Work>
  auto commit(Work work) {
    return this->transact([&config = this->services().config, &chain = chain_.config,
                           epoch = chain_.epoch, now = this->services().now(),
                           work = std::move(work)](store::Transaction& transaction) {
      store::check_epoch(transaction, chain.network.key(), epoch);
      return work(transaction, config, chain, now);
    });
  }

  Task<CommitResult> record(ChainFindings findings) {
    return commit(
        [findings = std::move(findings)](auto& transaction, auto& config, auto& chain, Time now) {
          return record_findings(transaction, config, chain, findings, now);
        });
  }

private:
  ChainContext chain_;
};

}  // namespace depositd
