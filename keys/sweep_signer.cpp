#include "keys/sweep_signer.hpp"

#include <format>
#include <sstream>

#include "codec/input_error.hpp"
#include "core/operations/deadline.hpp"

namespace depositd {
namespace {

std::filesystem::file_time_type time_of_change(const os::Path& file) {
  std::error_code reported_by_the_load;
  return std::filesystem::last_write_time(file, reported_by_the_load);
}

/// The file holds three numbers: the day (counted from 1970), the amount paid out and the amount
/// burnt.
DailyGasSpend read_gas_spend(const os::Path& file) {
  if (!exists(file)) return {};
  std::istringstream fields(os::read_file(file, 4096));
  std::int64_t day = 0;
  std::string paid_out;
  std::string burnt;
  if (!(fields >> day >> paid_out >> burnt))
    throw InputError("{} is damaged; remove it to count from zero", file.string());
  return {Day(std::chrono::days(day)), Amount::parse(paid_out), Amount::parse(burnt)};
}

void write_gas_spend(const os::Path& file, const DailyGasSpend& gas_spend) {
  os::replace_private_file(
      file, std::format("{} {} {}\n", gas_spend.day.time_since_epoch().count(),
                        gas_spend.paid_out.to_string(), gas_spend.burnt.to_string()));
}

/// Gas that was counted while the clock was ahead is moved to today. Otherwise that gas would use
/// up the cap of every day until its future date.
DailyGasSpend current_gas_spend(const os::Path& file, Time now) {
  DailyGasSpend gas_spend = read_gas_spend(file);
  if (gas_spend.day > day_of(now + max_clock_skew)) {
    gas_spend.day = day_of(now);
    write_gas_spend(file, gas_spend);
  }
  return gas_spend;
}

}  // namespace

SweepSigner::SweepSigner(os::Path keystore_file, const SecretBox& secrets, os::Path data_dir)
    : file_(std::move(keystore_file)),
      secrets_(secrets),
      data_dir_(std::move(data_dir)),
      changed_at_(time_of_change(file_)),
      keystore_(Keystore::load(file_, secrets)) {}

bool SweepSigner::holds_key(const Network& network, const Sweep& sweep) {
  const std::scoped_lock lock(mutex_);
  const auto has_key = [&] {
    return keystore_.key_of(*network.family, sweep.address, sweep.derivation_index).has_value();
  };
  if (has_key()) return true;

  const auto changed_at = time_of_change(file_);
  if (changed_at == changed_at_) return false;
  Keystore fresh = Keystore::load(file_, secrets_);
  if (fresh.hot_wallet(*network.family) != keystore_.hot_wallet(*network.family))
    throw InputError("{} now holds another phrase", file_.string());
  keystore_ = std::move(fresh);
  changed_at_ = changed_at;
  return has_key();
}

std::optional<std::string> SweepSigner::reason_to_wait(const Network& network,
                                                       const SweepRules& rules,
                                                       const std::vector<UnsignedTx>& unsigned_txs,
                                                       Time now) {
  const std::scoped_lock lock(mutex_);
  DailyGasSpend gas_spend = current_gas_spend(gas_spend_file(network), now);
  for (const UnsignedTx& unsigned_tx : unsigned_txs) {
    if (auto reason = gas_spend.admit(unsigned_tx, rules, now)) return reason;
  }
  return std::nullopt;
}

SignedTx SweepSigner::sign(const Network& network, const SweepRules& rules, const Sweep& sweep,
                           const UnsignedTx& unsigned_tx, Time now) {
  const std::scoped_lock lock(mutex_);
  const PrivateKey own = allowed_key(
      network, rules, sweep, sweep.destination.empty() ? rules.treasury : sweep.destination);
  if (unsigned_tx.kind == StepKind::filler)
    throw std::runtime_error("the hot wallet's key signs only payouts");
  const bool is_from_gas_wallet = unsigned_tx.is_from_gas_wallet();
  const Leg leg{with_parties(unsigned_tx, sweep, rules),
                is_from_gas_wallet ? Address() : sweep.contract};
  const PrivateKey key = is_from_gas_wallet ? keystore_.gas_key(*network.family) : own;
  return count_and_sign(network, rules, {{leg}}, {{leg.from, key.for_signing()}}, now).at(0);
}

Attempts SweepSigner::sign_batch(const Network& network, const SweepRules& rules,
                                 const std::vector<const Sweep*>& sweeps, TxDraft draft, Time now) {
  const std::scoped_lock lock(mutex_);
  SigningKeys keys;
  for (std::size_t i = 0; i < draft.legs.size(); ++i) {
    Leg& leg = draft.legs[i];
    const Sweep& sweep = *sweeps.at(i);
    keys[sweep.address] = allowed_key(network, rules, sweep, leg.to).for_signing();
    leg.kind = StepKind::transfer;
    leg.from = sweep.address;
    leg.contract = sweep.contract;
  }
  draft.change.clear();
  draft.fee_payer = rules.gas_wallet;
  if (network.family->traits().has_fee_payer)
    keys[rules.gas_wallet] = keystore_.gas_key(*network.family).for_signing();
  return count_and_sign(network, rules, std::move(draft), keys, now);
}

PrivateKey SweepSigner::allowed_key(const Network& network, const SweepRules& rules,
                                    const Sweep& sweep, const Address& destination) const {
  std::optional<PrivateKey> key =
      keystore_.key_of(*network.family, sweep.address, sweep.derivation_index);
  if (!key) throw std::runtime_error("the keystore has no key for the address");
  if (!sweep.is_foreign && find_asset(network.assets, sweep.contract) == nullptr)
    throw std::runtime_error("the asset is not configured");
  if (sweep.address == rules.hot_wallet)
    throw std::runtime_error("the hot wallet's key signs only payouts");
  if (!rules.may_send_to(destination, sweep.contract))
    throw std::runtime_error("a sweep goes only to sweep.to or to the hot wallet");
  return std::move(*key);
}

Attempts SweepSigner::count_and_sign(const Network& network, const SweepRules& rules, TxDraft draft,
                                     const SigningKeys& keys, Time now) const {
  DailyGasSpend gas_spend = current_gas_spend(gas_spend_file(network), now);
  for (const Leg& leg : draft.legs) {
    if (const auto reason = gas_spend.admit(leg, rules, now)) throw std::runtime_error(*reason);
  }
  write_gas_spend(gas_spend_file(network), gas_spend);

  RawTx raw = network.family->sign(network, draft, keys);
  Attempts steps(draft.legs.begin(), draft.legs.end());
  for (SignedTx& step : steps) {
    step.tx_hash = raw.hash;
    step.signed_at = now;
    step.tx_outcome = {StepState::pending};
  }
  steps.at(0).signed_bytes = std::move(raw.bytes);
  return steps;
}

os::Path SweepSigner::gas_spend_file(const Network& network) const {
  return data_dir_ / std::format("gas-{}-{}", network.family->name(), network.identity);
}

SignedTx with_parties(const UnsignedTx& unsigned_tx, const Sweep& sweep, const SweepRules& rules) {
  if (unsigned_tx.is_from_gas_wallet()) return {unsigned_tx, rules.gas_wallet, sweep.address};
  return {unsigned_tx, sweep.address,
          sweep.destination.empty() ? rules.treasury : sweep.destination};
}

}  // namespace depositd
