#include "core/deposits/credit_rules.hpp"

#include <algorithm>

namespace depositd {

const Asset* find_asset(const std::vector<Asset>& assets, const Address& contract) {
  const auto found = std::ranges::find(assets, contract, &Asset::contract);
  return found == assets.end() ? nullptr : &*found;
}

BlockCount CreditRules::confirmations_needed(const Transfer& transfer) const {
  BlockCount needed = std::max<BlockCount>(confirmations, transfer.maturity);
  if (const Asset* asset = find_asset(assets, transfer.contract)) {
    for (const Tier& tier : asset->tiers) {
      if (transfer.amount >= tier.amount) needed = std::max(needed, tier.confirmations);
    }
  }
  return needed;
}

}  // namespace depositd
