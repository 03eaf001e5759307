#pragma once

#include "actors/actor.hpp"
#include "actors/spawn.hpp"
#include "store/chains.hpp"
#include "workflows/progress.hpp"

namespace depositd {

/// The base of the actors that work on one chain.
template <class Interface>
class TeamActor : public Actor<Interface> {
protected:
  TeamActor(Interface::pointer self, ChainContext chain, const std::string& role)
      : Actor<Interface>(self, chain.services, role, chain.config.name), chain_(std::move(chain)) {}

  const ChainContext& chain() const { return chain_; }

  /// No text means that the trouble is over.
  void report(Trouble::Part part, std::string text) {
    this->tell(chain_.supervisor, Trouble{part, std::move(text)});
  }

  /// Runs `work(transaction, config, chain, now)` under the chain's lock, unless the chain has been
  /// claimed again since this actor began. So a former owner can commit nothing.
  template <class Work>
  auto commit(Work work) {
    return this->transact([&config = this->services().config, &chain = chain_.config,
                           epoch = chain_.epoch, now = this->services().now(),
                           work = std::move(work)](store::Transaction& transaction) {
      store::check_epoch(transaction, chain.network.key(), epoch);
      return work(transaction, config, chain, now);
    });
  }

  Task<Recorded> record(Findings findings) {
    return commit(
        [findings = std::move(findings)](auto& transaction, auto& config, auto& chain, Time now) {
          return record_findings(transaction, config, chain, findings, now);
        });
  }

private:
  ChainContext chain_;
};

}  // namespace depositd
