#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/outgoing/daily_gas_spend.hpp"
#include "keys/keystore.hpp"

namespace depositd {

/// The only code that signs for sweeps. The signer takes recipients and caps from the config. It
/// trusts no other input, because someone else may control the store or the providers.
///
/// - A transfer goes to the treasury, or to the hot wallet if `keep` lists its asset.
/// - Every other transaction goes to an address whose key the signer has just opened.
/// - The day's gas is counted in a separate file, before each signature.
///
/// Any thread may use this class.
class SweepSigner {
public:
  /// `secrets` must outlive the signer. Throws InputError.
  SweepSigner(os::Path keystore_file, const SecretBox& secrets, os::Path data_dir);

  /// If the key is missing and the keystore file has changed, reads the file again. So importing
  /// keys needs no restart.
  bool holds_key(const Network& network, const Sweep& sweep);

  /// Returns the reason why the caps do not allow all these transactions now, or nothing if the
  /// caps allow them.
  std::optional<std::string> reason_to_wait(const Network& network, const SweepRules& rules,
                                            const std::vector<UnsignedTx>& unsigned_txs, Time now);

  /// Throws if the signer is not allowed to sign the transaction.
  SignedTx sign(const Network& network, const SweepRules& rules, const Sweep& sweep,
                const UnsignedTx& unsigned_tx, Time now);

  /// Signs the transfers of several sweeps as one transaction. `sweeps` has the sweep of each leg.
  /// Returns a step for each leg, and only the first step holds the signed bytes. Throws like
  /// `sign`.
  Attempts sign_batch(const Network& network, const SweepRules& rules,
                      const std::vector<const Sweep*>& sweeps, TxDraft draft, Time now);

  /// Use this method only at the start, before any other thread has the signer.
  const Keystore& keystore() const { return keystore_; }

private:
  /// Returns the key of the sweep's address, or throws if the sweep may not send to `destination`.
  PrivateKey allowed_key(const Network& network, const SweepRules& rules, const Sweep& sweep,
                         const Address& destination) const;
  Attempts count_and_sign(const Network& network, const SweepRules& rules, TxDraft draft,
                          const SigningKeys& keys, Time now) const;
  os::Path gas_spend_file(const Network& network) const;

  os::Path file_;
  const SecretBox& secrets_;
  os::Path data_dir_;
  std::mutex mutex_;
  std::filesystem::file_time_type changed_at_;
  Keystore keystore_;
};

/// Returns a step that has the transaction's sender and recipient, and is not signed yet.
SignedTx with_parties(const UnsignedTx& unsigned_tx, const Sweep& sweep, const SweepRules& rules);

}  // namespace depositd
