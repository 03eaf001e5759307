#pragma once

#include <string>

#include "actors/scan/provider_readers.hpp"
#include "core/scan/provider_selector.hpp"

namespace depositd {

/// Lets an actor make calls that any of its chain's providers may answer, and moves to the next
/// provider after a failure. Reads of blocks choose their provider through a `ReadPlanner` instead.
template <class Owner>
class ProviderFailover final : private Rpc {
public:
  ProviderFailover(Owner& owner, const ChainContext& chain,
                   CallPriority priority = CallPriority::normal, std::size_t preferred = 0)
      : owner_(owner), readers_(owner, chain, priority), selector_(readers_.size(), preferred) {}

  void renew() { selector_.renew(owner_.instant()); }

  /// Chooses the provider for a new piece of work, and returns that provider's reader.
  BlockReader& reader() {
    renew();
    return readers_.at(selector_.current());
  }

  Rpc& rpc() { return *this; }

  const ProviderConfig& provider() const { return readers_.config(selector_.current()); }

  /// Moves to the next provider. Returns the error text with the name of the provider that failed.
  std::string fail_over(std::string_view error_text) {
    std::string text = readers_.describe_error(selector_.current(), error_text);
    selector_.fail_over(owner_.instant());
    return text;
  }

private:
  Task<Reply> call(Query query) override {
    return readers_.rpc(selector_.current()).call(std::move(query));
  }

  Owner& owner_;
  ProviderReaders<Owner> readers_;
  ProviderSelector selector_;
};

}  // namespace depositd
