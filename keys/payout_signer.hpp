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
/// - A payout is signed again only as a replacement with the same nonce, recipient and amount, or
/// after
///   every earlier transaction is proven to be dropped.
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
    /// used another nonce or expiry than the signer has on record.
    void note_dropped(const PayoutId& payout, const SignedTx& attempt);

    /// These two methods return the transaction, or the reason why it may not be signed now.
    std::expected<SignedTx, std::string> sign(const Payout& payout, const TxParameters& parameters);
    std::expected<SignedTx, std::string> sign_filler(const TxParameters& parameters);

    void commit();

  private:
    SignedTx sign_and_record(SigningRecord::Entry entry);

    std::scoped_lock<std::mutex> lock_;
    const Keystore& keystore_;
    const Network& network_;
    const PayoutRules& rules_;
    Time now_;
    SigningRecord& record_;
    std::optional<PrivateKey> key_;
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
