#pragma once

#include <expected>
#include <map>
#include <mutex>

#include "keys/keystore.hpp"
#include "keys/signing_record.hpp"

namespace depositd {

/// The only code that signs with the hot wallet's key. The signer trusts its own config and its own
/// record, and nothing else, because someone else may control the store or an API key.
///
/// - Each payout must pass `find_fault`, `daily_limit` and the fee caps.
/// - A payout is signed again only as a replacement that conflicts with each earlier transaction,
///   or after every earlier transaction is proven to be dropped.
/// - Besides payouts, it signs only fillers, which move nothing.
///
/// Any thread may use this class.
class PayoutSigner {
public:
  PayoutSigner(Keystore keystore, os::Path data_dir)
      : keystore_(std::move(keystore)), data_dir_(std::move(data_dir)) {}

  /// A group of calls that share one write to the disk. A signed transaction must not be stored or
  /// sent before `commit` has returned.
  class Session {
  public:
    /// The arguments must outlive the session.
    Session(PayoutSigner& signer, const Network& network, const PayoutRules& rules, Time now);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    const PayoutSpend& spend() const { return record_.spend(); }

    /// Returns the transactions that this signer has signed for the payout and does not know to be
    /// dropped. The store can lack them after a crash or a restore.
    Attempts live_attempts(const Payout& payout);

    /// Records that the providers have proven the transaction dropped. The proof is ignored if it
    /// was about other bytes, or another nonce or expiry, than the signer has on record.
    void note_dropped(const PayoutId& payout, const SignedTx& attempt);

    /// Returns true if the payout's id is on record for a payment with another recipient or amount.
    bool has_signed_other(const Payout& payout);

    /// Returns the ids of all the payouts that the transaction pays.
    std::vector<PayoutId> payouts_in(const TxHash& tx_hash) { return record_.payouts_in(tx_hash); }

    /// Signs one transaction that pays all the payouts. `payouts` has the payout of each leg, or is
    /// empty for a filler. Only the parameters of the legs are used. Returns an attempt for each
    /// leg, or the reason why the transaction may not be signed now.
    std::expected<Attempts, std::string> sign(const std::vector<const Payout*>& payouts,
                                              TxDraft draft);

    /// These two methods sign a transaction that has one leg and no coins.
    std::expected<SignedTx, std::string> sign(const Payout& payout, const TxParameters& parameters);
    std::expected<SignedTx, std::string> sign_filler(const TxParameters& parameters);

    void commit();

  private:
    /// Completes the entry, and adds its cost to `spend`. Returns the reason why it may not be
    /// signed, if there is one. `payout` is null for a filler.
    std::optional<std::string> admit(SigningRecord::Entry& entry, const Payout* payout,
                                     PayoutSpend& spend);
    RawTx sign_uniquely(TxDraft& draft);

    std::scoped_lock<std::mutex> lock_;
    const Keystore& keystore_;
    const Network& network_;
    const PayoutRules& rules_;
    Time now_;
    SigningRecord& record_;
    SigningKeys keys_;
    std::int64_t signed_count_ = 0;
    bool is_committed_ = false;
  };

private:
  SigningRecord& record_of(const Network& network);

  Keystore keystore_;
  os::Path data_dir_;
  std::mutex mutex_;
  std::map<std::string, SigningRecord> records_;
};

}  // namespace depositd
