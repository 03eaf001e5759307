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
  /// The config no longer lists the asset. It is read only until its orders and deposits have
  /// ended.
  bool is_removed = false;

  bool is_native() const { return contract.empty(); }
};

const Asset* find_asset(const std::vector<Asset>& assets, const Address& contract);

/// Why a deposit is recorded, but not credited automatically.
enum class Ignored { dust, internal, historical };

constexpr auto names_of(Ignored /*tag*/) {
  return names("dust", "internal", "historical");
}

/// What an operator has decided about money on one chain.
struct CreditRules {
  std::vector<Asset> assets;
  BlockCount confirmations = 1;
  /// The merchant's own wallets.
  std::vector<Address> own_senders;
  /// The merchant's own payments of the native coin below this amount are gas top-ups.
  Amount top_up_below;
  /// Earlier blocks were credited by the system that we replace.
  BlockHeight credit_from_block;
  /// These two come from the store. The first is set while there are two providers or more.
  bool needs_witness = false;
  std::int64_t sequence_floor = 0;

  bool is_gas_top_up(const Transfer& transfer) const {
    return transfer.contract.empty() && transfer.amount < top_up_below;
  }

  /// Tiers can add depth, and never take any away.
  BlockCount confirmations_needed(const Transfer& transfer) const;
};

}  // namespace depositd
