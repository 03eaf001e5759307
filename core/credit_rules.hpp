#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/transfer.hpp"

namespace depositd {

/// Deposits of at least `amount` wait for at least `confirmations`.
struct Tier {
  Amount amount;
  BlockCount confirmations = 0;
};

struct Asset {
  std::string symbol;
  /// What identifies the asset. Empty for the native coin.
  Address contract;
  int decimals = 0;
  /// Less than this is dust.
  Amount min_amount;
  std::vector<Tier> tiers;

  bool is_native() const { return contract.empty(); }
};

const Asset* find_asset(const std::vector<Asset>& assets, const Address& contract);

/// Why a deposit is recorded but never credited.
enum class Ignored { dust, internal, historical };

constexpr auto names_of(Ignored /*tag*/) {
  return names("dust", "internal", "historical");
}

/// What an operator has decided about money on one chain.
struct CreditRules {
  std::vector<Asset> assets;
  BlockCount confirmations = 1;
  /// The merchant's own wallets, whose gas top-ups are nobody's deposit.
  std::vector<Address> own_senders;
  /// Earlier blocks were credited by the system that we replace.
  BlockHeight credit_from_block;
  /// These two come from the store. The first is set while there are two providers or more.
  bool needs_witness = false;
  std::int64_t sequence_floor = 0;

  std::optional<Ignored> reason_to_ignore(const Transfer& transfer) const;

  /// Tiers can add depth, and never take any away.
  BlockCount confirmations_needed(const Transfer& transfer) const;
};

}  // namespace depositd
