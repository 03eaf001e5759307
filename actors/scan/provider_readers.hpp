#pragma once

#include <cstddef>
#include <deque>
#include <memory>

#include "actors/spawn.hpp"

namespace depositd {

/// An actor's block readers, one for each of its chain's providers. A reader never changes its
/// provider. So all parts of a read come from one node, and whatever a reader learns applies to
/// that node.
template <class Owner>
class ProviderReaders final : public BlockReaders {
public:
  ProviderReaders(Owner& owner, const ChainContext& chain,
                  CallPriority priority = CallPriority::normal) {
    for (const ProviderHandle& provider : chain.providers) {
      links_.emplace_back(owner, chain, provider, priority);
    }
  }

  std::size_t size() const override { return links_.size(); }
  BlockReader& at(std::size_t provider) override { return links_.at(provider).reader(); }
  const ProviderConfig& config(std::size_t provider) const override {
    return links_.at(provider).config();
  }
  Rpc& rpc(std::size_t provider) { return links_.at(provider); }

private:
  class Link final : public Rpc {
  public:
    Link(Owner& owner, const ChainContext& chain, ProviderHandle provider, CallPriority priority)
        : owner_(owner),
          provider_(std::move(provider)),
          priority_(priority),
          reader_(chain.config.family().open_block_reader(*chain.network, *this)) {}

    BlockReader& reader() { return *reader_; }
    const ProviderConfig& config() const { return *provider_.config; }

    Task<Reply> call(Query query) override {
      return owner_.ask(provider_.actor, CallProvider{std::move(query), priority_});
    }

  private:
    Owner& owner_;
    ProviderHandle provider_;
    CallPriority priority_;
    std::unique_ptr<BlockReader> reader_;
  };

  /// The readers refer to these links, so the container is a deque, which never moves its elements.
  std::deque<Link> links_;
};

}  // namespace depositd
