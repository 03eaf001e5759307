#pragma once

#include <string>

#include "actors/scan/provider_readers.hpp"
#include "core/scan/provider_selector.hpp"

namespace depositd {

/// An actor's way to ask its chain a question that any provider may answer. Reads of blocks choose
/// their provider through a `ReadPlanner` instead.
template <class Owner>
class ProviderFailover final : private Rpc {
public:
  ProviderFailover(Owner& owner, const ChainContext& chain,
                   CallPriority priority = CallPriority::normal, std::size_t preferred = 0)
      : owner_(owner), readers_(owner, chain, priority), selector_(readers_.size(), preferred) {}

  void renew() { selector_.renew(owner_.instant()); }

  /// For a new piece of work.
  BlockReader& reader() {
    renew();
    return readers_.at(selector_.current());
  }

  Rpc& rpc() { return *this; }

  const ProviderConfig& provider() const { return readers_.config(selector_.current()); }

  /// Moves on to the next provider, and says which one had what trouble.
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
