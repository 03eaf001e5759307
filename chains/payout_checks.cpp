#include "chains/payout_checks.hpp"

#include <algorithm>
#include <format>

#include "chains/placeholders.hpp"

namespace depositd {

std::optional<std::string> find_fault(const Payout& payout, const Network& network,
                                      const PayoutRules& rules, const HotWallet& wallet) {
  const auto limits = rules.limits.find(payout.contract);
  if (limits == rules.limits.end())
    return std::format("asset: {} is not listed in payouts.max_amount", payout.asset);
  if (payout.amount.is_zero()) return "amount: must be above zero";
  if (payout.amount > limits->second.max_amount)
    return std::format("amount: is above the payouts.max_amount of {} {}",
                       limits->second.max_amount.to_string(payout.decimals), payout.asset);
  if (const Amount dust = network.family->dust_limit(payout.to); payout.amount < dust)
    return std::format("amount: is below the dust limit of {} {} for this kind of address",
                       dust.to_string(payout.decimals), payout.asset);
  if (is_placeholder(*network.family, payout.to))
    return "to_address: is a placeholder or a burn address, where the money would be lost";
  if (std::ranges::contains(rules.token_contracts, payout.to))
    return "to_address: is a token's contract, where the money would be lost";
  if (payout.to == wallet.address) return "to_address: is the hot wallet itself";
  if (payout.to == wallet.sweep_gas_wallet) return "to_address: is the gas wallet";
  if (!rules.allow_to.empty() && !std::ranges::contains(rules.allow_to, payout.to))
    return "to_address: is not in payouts.allow_to";
  return std::nullopt;
}

bool pays_only_open_payouts(const SignedTx& attempt, std::ptrdiff_t leg_count,
                            const Family& family) {
  const std::vector<Address> recipients = family.outline(attempt.signed_bytes).recipients;
  return std::ssize(recipients) - std::ranges::count(recipients, attempt.from) <= leg_count;
}

}  // namespace depositd
