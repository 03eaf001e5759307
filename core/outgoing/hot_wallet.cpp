#include "core/outgoing/hot_wallet.hpp"

#include <algorithm>

namespace depositd {
namespace {

bool has_displaced_all(const HotWallet& wallet, const RecoveryFacts& facts) {
  // A transaction without a nonce lives for one minute. The second minute allows for clocks that
  // differ.
  constexpr Duration longest_life = std::chrono::minutes(2);
  if (facts.has_open_attempts) return false;
  if (facts.has_old_coins.has_value())
    return facts.audited >= wallet.barrier && !*facts.has_old_coins;
  if (facts.block_count && *facts.block_count <= wallet.barrier) return false;
  return facts.mined_count ? *facts.mined_count >= wallet.next_nonce
                           : facts.finalized_time > facts.restored_at + longest_life;
}

}  // namespace

void advance_recovery(HotWallet& wallet, const RecoveryFacts& facts) {
  if (wallet.recovery == Recovery::due) {
    if (facts.mined_count)
      wallet.next_nonce = std::max(wallet.next_nonce, *facts.mined_count + wallet.max_pending);
    // A blockhash lasts 151 blocks. The other blocks allow for a provider that lags.
    constexpr BlockCount longest_life = 300;
    wallet.barrier = facts.block_count ? *facts.block_count + longest_life : facts.head;
    wallet.recovery = Recovery::displacing;
    // The facts about coins were for an earlier barrier.
    if (facts.has_old_coins.has_value()) return;
  }
  if (wallet.recovery == Recovery::displacing && has_displaced_all(wallet, facts)) {
    wallet.barrier = std::max(facts.finalized, facts.last_attempt_block);
    wallet.recovery = Recovery::auditing;
  }
  if (wallet.recovery == Recovery::auditing && facts.audited >= wallet.barrier)
    wallet.recovery = Recovery::explaining;
  if (wallet.recovery == Recovery::explaining && facts.unexplained_count == 0)
    wallet.recovery = Recovery::none;
}

void see_lost_filler(HotWallet& wallet, std::int64_t nonce) {
  if (wallet.recovery == Recovery::displacing)
    wallet.next_nonce = std::max(wallet.next_nonce, nonce + 1 + wallet.max_pending);
}

std::string describe(Recovery recovery) {
  switch (recovery) {
    case Recovery::none:
      return "";
    case Recovery::auditing:
      return "after the restore, payouts wait for the audit to reach the hot wallet's last "
             "transaction";
    case Recovery::explaining:
      return "after the restore, payouts wait until the hot wallet's outflows are explained; run "
             "`depositd payouts recover`";
    default:
      return "after the restore, payouts wait until no forgotten transaction can still be mined";
  }
}

}  // namespace depositd
