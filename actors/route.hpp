#pragma once

#include <string>

#include "actors/provider_readers.hpp"
#include "core/provider_selector.hpp"

namespace depositd {

/// An actor's way to ask its chain a question that any provider may answer. Reads of blocks choose
/// their provider through a `ReadPlanner` instead.
template <class Owner>
class Route final : private Rpc {
public:
  Route(Owner& owner, const ChainContext& chain, Urgency urgency = Urgency::usual,
        std::size_t preferred = 0)
      : owner_(owner), readers_(owner, chain, urgency), selector_(readers_.size(), preferred) {}

  void renew() { selector_.renew(owner_.instant()); }

  /// For a new piece of work.
  Reader& reader() {
    renew();
    return readers_.at(selector_.current());
  }

  Rpc& rpc() { return *this; }

  const ProviderConfig& provider() const { return readers_.config(selector_.current()); }

  /// Moves on to the next provider, and says which one had what trouble.
  std::string fail_over(std::string_view trouble) {
    std::string text = readers_.blame(selector_.current(), trouble);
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
