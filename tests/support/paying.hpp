#pragma once

#include <limits>

#include "core/outgoing/hot_wallet.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

/// A world whose hot wallet pays out the chain's first asset, which is a token where the chain has
/// tokens.
class Paying : public World {
public:
  /// `payouts` is extra TOML for the payouts table.
  static Setup setup_on(const std::string& chain, const std::string& payouts = "",
                        int providers = 1);

  /// Starts with `tokens` and 1,000 coins in the hot wallet.
  explicit Paying(const Setup& setup = setup_on("polygon"), std::string_view tokens = "10000");

  const Address& hot_wallet() const { return config().chains[0].payouts->hot_wallet(); }
  const std::string& coin() const { return config().chains[0].payouts->coin; }

  /// Returns an address that can be paid on the world's chain.
  Address recipient(int number) const;

  Payout ask(const std::string& id, const Address& to, std::string_view amount,
             std::string_view asset = "");
  Payout payout(const std::string& id);
  Payout change(const std::string& id, const std::function<void(Payout&)>& action);
  Payout cancel_payout(const std::string& id);
  Transfers unexplained();
  void explain(const TxHash& tx_hash, const std::optional<std::string>& id,
               const std::optional<Address>& to = {});
  Recovery recovery();

  /// Returns the sweeps, oldest first.
  std::vector<Sweep> sweeps();
  /// Mines until there are that many sweeps, and every sweep has ended.
  std::vector<Sweep> pass_until_swept(std::size_t count);

  /// Removes the pending transactions, as a node does that accepts them and never passes them on.
  void lose_mempool();

  /// Mines one block at a time, and lets the actors run after each.
  void pass(int blocks);
  /// Mines until the payout has ended, and returns its status.
  std::string_view pass_until_ended(const std::string& id);
  /// Returns how many successful payments the address has received from the hot wallet.
  int times_paid(const Address& recipient,
                 BlockHeight up_to = {std::numeric_limits<std::int64_t>::max()});
};

}  // namespace depositd::test
