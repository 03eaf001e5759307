#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/rates/rate.hpp"
#include "core/transfer.hpp"

namespace depositd {

/// Deposits of at least `amount` wait for at least `confirmations`.
struct Tier {
  Amount amount;
  BlockCount confirmations = 0;
};

struct Asset {
  std::string symbol;
  /// The token's contract address, which identifies the asset. It is empty for the native coin.
  Address contract;
  int decimals = 0;
  /// A deposit below this amount is dust.
  Amount min_amount;
  std::vector<Tier> tiers;
  /// The config no longer lists the asset. The scan looks for the asset only so that its open
  /// orders and deposits can end.
  bool is_removed = false;

  bool is_native() const { return contract.empty(); }
};

const Asset* find_asset(const std::vector<Asset>& assets, const Address& contract);

/// Why a deposit is recorded, but not credited automatically.
enum class Ignored { dust, internal, historical };

constexpr auto names_of(Ignored /*tag*/) {
  return names("dust", "internal", "historical");
}

/// The operator's settings for crediting deposits on one chain.
struct CreditRules {
  std::vector<Asset> assets;
  BlockCount confirmations = 1;
  /// The merchant's own wallets.
  std::vector<Address> own_senders;
  /// A payment of the native coin from the merchant's own wallet is a gas top-up if it is below
  /// this amount.
  Amount top_up_below;
  /// The merchant's previous system has credited the deposits in earlier blocks.
  BlockHeight credit_from_block;
  /// The next two fields come from the store. `needs_witness` is true while the chain has two or
  /// more providers.
  bool needs_witness = false;
  std::int64_t sequence_floor = 0;
  /// The rates of the moment, which are set for each step of the scan.
  Valuation valuation;

  bool is_gas_top_up(const Transfer& transfer) const {
    return transfer.contract.empty() && transfer.amount < top_up_below;
  }

  /// A tier can raise the number of confirmations, but never lowers it.
  BlockCount confirmations_needed(const Transfer& transfer) const;
};

}  // namespace depositd
