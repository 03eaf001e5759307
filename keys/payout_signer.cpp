#include "keys/payout_signer.hpp"

#include <algorithm>
#include <format>

#include "chains/payout_checks.hpp"

namespace depositd {
namespace {

bool pays(const SigningRecord::Entry& entry, const Payout& payout) {
  return entry.contract == payout.contract && entry.to == payout.to &&
         entry.amount == payout.amount;
}

}  // namespace

SigningRecord& PayoutSigner::record_of(const Network& network) {
  const std::string name =
      std::format("payouts-{}-{}.sqlite", network.family->name(), network.identity);
  return records_.try_emplace(name, data_dir_ / name).first->second;
}

PayoutSigner::Session::Session(PayoutSigner& signer, const Network& network,
                               const PayoutRules& rules, Time now)
    : lock_(signer.mutex_),
      keystore_(signer.keystore_),
      network_(network),
      rules_(rules),
      now_(now),
      record_(signer.record_of(network)) {
  try {
    record_.begin(now);
  } catch (...) {
    record_.roll_back();
    throw;
  }
}

PayoutSigner::Session::~Session() {
  if (!is_committed_) record_.roll_back();
}

Attempts PayoutSigner::Session::live_attempts(const Payout& payout) {
  Attempts attempts;
  for (const SigningRecord::Entry& entry : record_.live_entries(payout.id)) {
    if (pays(entry, payout)) attempts.push_back(entry);
  }
  return attempts;
}

void PayoutSigner::Session::note_dropped(const PayoutId& payout, const SignedTx& attempt) {
  const TxParameters& proven = attempt.parameters;
  for (const SigningRecord::Entry& entry : record_.live_entries(payout)) {
    if (entry.tx_hash == attempt.tx_hash && entry.from == attempt.from &&
        entry.parameters.nonce == proven.nonce &&
        entry.parameters.valid_until == proven.valid_until &&
        entry.parameters.anchor.height == proven.anchor.height)
      record_.mark_dropped(entry);
  }
}

std::expected<SignedTx, std::string> PayoutSigner::Session::sign(const Payout& payout,
                                                                 const TxParameters& parameters) {
  if (auto fault =
          find_fault(payout, network_, rules_, {rules_.hot_wallet(), rules_.sweep_gas_wallet}))
    return std::unexpected(*fault);
  const std::vector<SigningRecord::Entry> earlier = record_.live_entries(payout.id);
  Amount counted_fee;
  for (const SigningRecord::Entry& entry : earlier) {
    if (!parameters.nonce || entry.parameters.nonce != parameters.nonce || !pays(entry, payout))
      return std::unexpected("the signer has already signed this merchant_payout_id");
    counted_fee = std::max(counted_fee, entry.parameters.max_fee());
  }
  if (auto limit = earlier.empty() ? spend().limit_on(payout, rules_) : std::nullopt)
    return std::unexpected(*limit);
  if (auto cap = spend().cap_on(parameters, counted_fee, rules_)) return std::unexpected(*cap);

  const UnsignedTx transfer{StepKind::transfer, payout.amount, parameters};
  return sign_and_record({SignedTx{transfer, rules_.hot_wallet(), payout.to}, payout.id,
                          payout.contract, earlier.empty() ? payout.amount : Amount(),
                          parameters.max_fee().saturating_sub(counted_fee)});
}

std::expected<SignedTx, std::string> PayoutSigner::Session::sign_filler(
    const TxParameters& parameters) {
  if (auto cap = spend().cap_on(parameters, Amount(), rules_)) return std::unexpected(*cap);
  const UnsignedTx filler{StepKind::filler, Amount(), parameters};
  return sign_and_record({SignedTx{filler, rules_.hot_wallet(), rules_.hot_wallet()}, PayoutId(),
                          Address(), Amount(), parameters.max_fee()});
}

void PayoutSigner::Session::commit() {
  record_.commit();
  is_committed_ = true;
}

/// Two equal payments must not share a hash, or one transaction would seem to pay both. So each
/// transaction gets its own timestamp. On a chain with nonces, it gets a lower gas limit instead.
SignedTx PayoutSigner::Session::sign_and_record(SigningRecord::Entry entry) {
  const Family& family = *network_.family;
  if (!key_) key_ = keystore_.hot_key(family);
  const auto sign_digest = [&](std::string_view digest) { return key_->sign(digest); };
  entry.parameters.valid_from += Duration(signed_count_++);
  for (family.sign(network_, entry, entry.contract, sign_digest); record_.has(entry.tx_hash);
       family.sign(network_, entry, entry.contract, sign_digest)) {
    entry.parameters.valid_from += Duration(1);
    if (entry.parameters.nonce) --entry.parameters.gas;
  }
  entry.signed_at = now_;
  entry.tx_outcome.state = StepState::pending;
  record_.add(entry);
  return static_cast<SignedTx&&>(entry);
}

}  // namespace depositd
