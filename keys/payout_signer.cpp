#include "keys/payout_signer.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "chains/payout_checks.hpp"

namespace depositd {
namespace {

bool pays(const SigningRecord::Entry& entry, const Payout& payout) {
  return entry.contract == payout.contract && entry.to == payout.to &&
         entry.amount == payout.amount;
}

TxDraft draft_with(const TxParameters& parameters) {
  return {{Leg{SignedTx{{.parameters = parameters}}}}};
}

SignedTx only_attempt(const Attempts& attempts) {
  return attempts.at(0);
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
        entry.signed_bytes == attempt.signed_bytes && entry.parameters.nonce == proven.nonce &&
        entry.parameters.valid_until == proven.valid_until &&
        entry.parameters.anchor.height == proven.anchor.height)
      record_.mark_dropped(entry);
  }
}

bool PayoutSigner::Session::has_signed_other(const Payout& payout) {
  return std::ranges::any_of(record_.live_entries(payout.id),
                             [&](const auto& entry) { return !pays(entry, payout); });
}

std::expected<Attempts, std::string> PayoutSigner::Session::sign(
    const std::vector<const Payout*>& payouts, TxDraft draft) {
  if (draft.legs.size() != std::max<std::size_t>(payouts.size(), 1) ||
      (draft.coins.empty() && draft.legs.size() > 1))
    throw std::logic_error("a draft has the wrong number of legs");
  PayoutSpend planned = spend();
  std::vector<SigningRecord::Entry> entries(draft.legs.size());
  std::set<Address> recipients;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    entries[i].parameters = draft.legs[i].parameters;
    entries[i].parameters.first_input = draft.coins.empty() ? OutPoint() : draft.coins[0].place();
    if (auto refusal = admit(entries[i], payouts.empty() ? nullptr : payouts[i], planned))
      return std::unexpected(*refusal);
    if (!recipients.insert(entries[i].to).second)
      throw std::logic_error("a draft pays one recipient twice");
    draft.legs[i] = entries[i];
  }
  draft.fee_payer = rules_.hot_wallet();

  const RawTx raw = sign_uniquely(draft);
  for (auto&& [entry, leg] : std::views::zip(entries, draft.legs)) {
    static_cast<Leg&>(entry) = leg;
    entry.tx_hash = raw.hash;
    entry.signed_bytes = raw.bytes;
    entry.signed_at = now_;
    entry.tx_outcome.state = StepState::pending;
    record_.add(entry);
  }
  return Attempts(entries.begin(), entries.end());
}

std::expected<SignedTx, std::string> PayoutSigner::Session::sign(const Payout& payout,
                                                                 const TxParameters& parameters) {
  return sign({&payout}, draft_with(parameters)).transform(only_attempt);
}

std::expected<SignedTx, std::string> PayoutSigner::Session::sign_filler(
    const TxParameters& parameters) {
  return sign(std::vector<const Payout*>(), draft_with(parameters)).transform(only_attempt);
}

std::optional<std::string> PayoutSigner::Session::admit(SigningRecord::Entry& entry,
                                                        const Payout* payout, PayoutSpend& spend) {
  entry.kind = payout == nullptr ? StepKind::filler : StepKind::transfer;
  entry.from = rules_.hot_wallet();
  entry.to = payout == nullptr ? rules_.hot_wallet() : payout->to;
  Amount counted_fee;
  if (payout != nullptr) {
    if (auto fault =
            find_fault(*payout, network_, rules_, {rules_.hot_wallet(), rules_.sweep_gas_wallet}))
      return fault;
    const std::vector<SigningRecord::Entry> earlier = record_.live_entries(payout->id);
    for (const SigningRecord::Entry& one : earlier) {
      if (!one.conflicts_with(entry) || !pays(one, *payout)) return std::string(already_signed);
      counted_fee = std::max(counted_fee, one.parameters.max_fee());
    }
    if (auto limit = earlier.empty() ? spend.limit_on(*payout, rules_) : std::nullopt) return limit;
    entry.payout = payout->id;
    entry.contract = payout->contract;
    entry.amount = payout->amount;
    entry.counted_amount = earlier.empty() ? payout->amount : Amount();
  }
  if (auto cap = spend.cap_on(entry.parameters, counted_fee, rules_)) return cap;
  entry.counted_fee = entry.parameters.max_fee().saturating_sub(counted_fee);
  spend.add(entry.contract, entry.counted_amount, entry.counted_fee);
  return std::nullopt;
}

void PayoutSigner::Session::commit() {
  record_.commit();
  is_committed_ = true;
}

/// Two equal payments must not share a hash, or one transaction would seem to pay both. So each
/// transaction gets its own timestamp or salt. On a chain with nonces, it gets a lower gas limit
/// instead.
RawTx PayoutSigner::Session::sign_uniquely(TxDraft& draft) {
  const Family& family = *network_.family;
  if (keys_.empty()) keys_[rules_.hot_wallet()] = keystore_.hot_key(family).for_signing();
  TxParameters& parameters = draft.legs[0].parameters;
  parameters.valid_from += Duration(signed_count_++);
  while (true) {
    RawTx raw = family.sign(network_, draft, keys_);
    if (record_.payouts_in(raw.hash).empty()) return raw;
    parameters.valid_from += Duration(1);
    ++parameters.salt;
    if (parameters.nonce) --parameters.gas;
  }
}

}  // namespace depositd
