#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/outgoing/daily_gas_spend.hpp"
#include "keys/keystore.hpp"

namespace depositd {

/// The only code that signs. It takes recipients and caps from the config, and trusts nothing else
/// that it is given, since the store and the providers may be in other hands.
///
/// - A transfer goes to the treasury, and is of a configured asset.
/// - All else goes to an address whose key it has just opened.
/// - The day's gas is counted in a file of its own, before each signature.
///
/// Any thread may use it.
class SweepSigner {
public:
  /// The master keys must outlive it. Throws InputError.
  SweepSigner(os::Path keystore_file, const SecretBox& secrets, os::Path data_dir);

  /// It reads the file again if that has changed, so imported keys need no restart.
  bool holds_key(const Network& network, const Sweep& sweep);

  /// Why the caps do not allow all of these now, if they do not.
  std::optional<std::string> reason_to_wait(const Network& network, const SweepRules& rules,
                                            const std::vector<UnsignedTx>& unsigned_txs, Time now);

  /// Throws for a draft that it may not sign.
  SweepStep sign(const Network& network, const SweepRules& rules, const Sweep& sweep,
                 const UnsignedTx& unsigned_tx, Time now);

  /// For the start, before any other thread has the signer.
  const Keystore& keystore() const { return keystore_; }

private:
  os::Path tally_file(const Network& network) const;

  os::Path file_;
  const SecretBox& secrets_;
  os::Path data_dir_;
  std::mutex mutex_;
  std::filesystem::file_time_type changed_at_;
  Keystore keystore_;
};

/// The draft with its parties, not yet signed.
SweepStep addressed(const UnsignedTx& unsigned_tx, const Sweep& sweep, const SweepRules& rules);

}  // namespace depositd
