#pragma once

#include <map>
#include <set>

#include "config/config.hpp"
#include "core/outgoing/hot_wallet.hpp"
#include "keys/payout_signer.hpp"
#include "store/connection.hpp"

// These functions are the two ends of one round of the payer. The caller must hold the lock of the
// chain's hot wallet.
namespace depositd {

/// What the payer has read from the chain, and how much work it wants.
struct WorkRequest {
  BlockHeight finalized;
  std::optional<std::int64_t> mined_count;
  /// The most payouts to plan in this round.
  std::int64_t limit = 0;
  /// If set, the round looks again at the waiting payouts whose numbers are higher than this.
  std::optional<std::int64_t> waiting_after;
  /// True if the round only sends, and leaves the mined transactions for a later round. This needs
  /// `mined_count`.
  bool is_hurried = false;
};

struct PayoutWork {
  HotWallet wallet;
  /// The reason why no payout may start. It is usually empty.
  std::string blocker;
  std::vector<Payout> sending;
  /// These payouts are ready to sign. Those that have waited come first.
  std::vector<Payout> unsigned_payouts;
  /// The number of the last waiting payout in this round, if more may follow it.
  std::optional<std::int64_t> waiting_up_to;
  Attempts fillers;
  /// The unused nonces that hold up later transactions.
  std::vector<std::int64_t> gaps;
  PayoutSpend spend;
  /// The unsigned payouts whose ids the signer has on record for another payment.
  std::set<PayoutId> reused_ids;

  /// The fields below are set on a chain that has outputs. `reserved_coins` has the inputs of each
  /// pending transaction, and `coin_total` includes the coins that are not final yet.
  Coins spare_coins;
  std::map<TxHash, Coins> reserved_coins;
  Amount coin_total;
};

/// Returns false if a round would have nothing to do.
bool has_payout_work(store::Transaction& transaction, const ChainConfig& chain,
                     bool includes_waiting);

/// Also restores each transaction that the signer has on record for a loaded payout, and the store
/// lacks.
PayoutWork load_payout_work(store::Transaction& transaction, const Config& config,
                            const ChainConfig& chain, PayoutSigner& signer,
                            const WorkRequest& request, Time now);

struct PayoutUpdate {
  /// The payout still has the sequence with which it was loaded.
  Payout payout;
  /// The transaction to sign. Unless it is a replacement, it gets its nonce when it is signed.
  std::optional<TxParameters> next;
  /// The attempts that the providers have proven dropped in this round. Only these reach the
  /// signer, because what the store calls dropped may be forged.
  Attempts proven_dropped;
};

/// What a round has found out.
struct RoundResult {
  std::vector<PayoutUpdate> updates;
  /// The fillers that were loaded, with their new outcomes.
  Attempts fillers;
  std::vector<TxParameters> new_fillers;
  /// The transactions to sign, on a chain that has outputs. Their payouts are in `updates`.
  std::vector<TxDraft> drafts;
  /// False if the provider's count of the wallet's transactions needs a witness, and has none.
  bool is_count_trusted = true;
  std::optional<std::int64_t> mined_count;
  FeeMarket market;
};

struct RecordedRound {
  /// The stored transactions that should reach the chain, in the order of their nonces.
  Attempts to_send;
  std::int64_t signed_count = 0;
  /// True if another round should follow at once.
  bool has_progressed = false;
  /// The signer's reason for refusing a filler, if it has refused one.
  std::string filler_refusal;
};

/// Signs and stores. An update is skipped if someone has changed its payout since it was loaded.
RecordedRound record_round(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, PayoutSigner& signer,
                           const RoundResult& result, Time now);

}  // namespace depositd
