#pragma once

#include <format>
#include <memory>
#include <string>

#include "actors/spawn.hpp"

namespace depositd {

/// An actor's way to read its chain: through the preferred provider, after a failure through the
/// next, and a minute later through the preferred one again.
template <class Owner>
class Route final : private Rpc {
public:
  Route(Owner& owner, const ChainContext& chain, Urgency urgency = Urgency::usual,
        std::size_t preferred = 0)
      : owner_(owner),
        chain_(chain),
        urgency_(urgency),
        preferred_(preferred),
        reader_(chain.config.family().open(*chain.network, *this)) {}

  /// It goes back only between pieces of work, so that one provider does the whole of each.
  void renew() {
    if (owner_.instant() >= return_at_) current_ = preferred_;
  }

  /// For a new piece of work.
  Reader& reader() {
    renew();
    return *reader_;
  }

  Rpc& rpc() { return *this; }

  const ProviderConfig& provider() const { return *chain_.providers[current_].config; }

  /// Moves on to the next provider, and says which one had what trouble.
  std::string fail_over(std::string_view trouble) {
    std::string text = std::format("provider {}: {}", provider().name, trouble);
    current_ = (current_ + 1) % chain_.providers.size();
    return_at_ = owner_.instant() + std::chrono::minutes(1);
    return text;
  }

private:
  Task<Reply> call(Query query) override {
    return owner_.ask(chain_.providers[current_].actor, CallProvider{std::move(query), urgency_});
  }

  Owner& owner_;
  const ChainContext& chain_;
  Urgency urgency_;
  std::size_t preferred_;
  std::unique_ptr<Reader> reader_;
  std::size_t current_ = 0;
  std::chrono::steady_clock::time_point return_at_;
};

}  // namespace depositd
