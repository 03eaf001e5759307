#pragma once

#include <optional>
#include <string>

#include "chains/family.hpp"
#include "core/outgoing/hot_wallet.hpp"

namespace depositd {

/// Returns the reason why the payout is never allowed, if there is one. The reason starts with the
/// name of the faulty field. The API and the signer both apply this check, each with its own
/// config.
std::optional<std::string> find_fault(const Payout& payout, const Network& network,
                                      const PayoutRules& rules, const HotWallet& wallet);

/// Returns false if the attempt's transaction pays more recipients than the `leg_count` payouts
/// that wait for it. One of its payouts was then canceled after a crash, so it must never be sent.
bool pays_only_open_payouts(const SignedTx& attempt, std::ptrdiff_t leg_count,
                            const Family& family);

}  // namespace depositd
