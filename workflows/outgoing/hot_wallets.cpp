#include "workflows/outgoing/hot_wallets.hpp"

#include "codec/hash.hpp"
#include "core/outgoing/payout_state_machine.hpp"
#include "core/refusal.hpp"
#include "store/outgoing/coins.hpp"
#include "store/outgoing/hot_wallets.hpp"
#include "store/outgoing/payouts.hpp"
#include "store/scan/chains.hpp"
#include "store/scan/rescans.hpp"
#include "workflows/addresses/address_book.hpp"
#include "workflows/operations/alerts.hpp"
#include "workflows/outgoing/payouts.hpp"
#include "workflows/outgoing/refunds.hpp"
#include "workflows/scan/rescans.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

void watch_hot_wallet(store::Transaction& transaction, const ChainConfig& chain, Time now) {
  const std::string network = chain.network.key();
  const std::string family(chain.family().name());
  const Address& address = chain.payouts->hot_wallet();
  for (const store::AddressRecord& record : store::find_addresses(transaction, family, {address})) {
    if (record.mode != AddressMode::hot_wallet)
      throw InputError("the hot wallet {} was imported as a deposit address, so it cannot pay",
                       chain.family().format_address(address));
    if (record.network == network) return;
  }
  const std::optional<store::ChainRecord> chain_record = store::lock_chain(transaction, network);
  store::insert_addresses(
      transaction,
      {{.id = address_id(family, network, address),
        .family = family,
        .network = network,
        .address = address,
        .mode = AddressMode::hot_wallet,
        .counts_from = chain_record ? chain_record->position.scanned + 1 : BlockHeight(),
        .created_at = now}});
}

/// A restored backup can be from before the first payout. The audit may then have passed the
/// forgotten payouts before the hot wallet was watched, so those blocks are read again.
void rescan_since_backup(store::Transaction& transaction, const ChainConfig& chain, Time now) {
  const std::string network = chain.network.key();
  const store::ChainRecord record = store::lock_chain(transaction, network).value();
  const BlockHeight first = store::find_audited_at_restore(transaction, network) + 1;
  const BlockHeight restored = record.restore.value().final_block.value_or(record.position.scanned);
  // A forgotten transaction may have been mined for some time after the restore.
  const BlockHeight last =
      std::min(record.position.scanned, restored + 24h / chain.network.block_time);
  if (first > last) return;
  request_rescan(transaction, {.id = RescanId(random_bytes(RescanId::capacity)),
                               .network = network,
                               .from_block = first,
                               .to_block = last,
                               .next_block = first,
                               .actor = "depositd",
                               .created_at = now,
                               .is_automatic = true});
}

/// Stores a payout that was made and paid after the backup, so that the ledger's repeated request
/// finds it.
void rebuild_payout(store::Transaction& transaction, const ChainConfig& chain,
                    const Transfer& outflow, const Explanation& explanation, Time now) {
  const Asset* const asset = find_asset(chain.network.assets, outflow.contract);
  if (asset == nullptr)
    throw Refusal(Refusal::Kind::conflict, "action_not_possible",
                  "the outflow's asset is not in the config");
  Payout payout = new_payout(chain, *asset, explanation.merchant_payout_id.value(), std::nullopt);
  tie_to_deposit(transaction, payout, explanation.refunded_order);
  payout.to = outflow.to;
  payout.amount = outflow.amount;
  payout.sequence = sequence_floor(store::find_restore(transaction, payout.network));
  payout.created_at = now;
  store::save_payouts(transaction, {payout}, now);
}

void add_shortfall_alerts(const ChainConfig& chain, const PayerHealth& health,
                          const std::vector<store::PayoutBacklog>& backlog,
                          std::vector<Alert>& alerts) {
  const PayoutRules& rules = chain.payouts.value();
  std::map<Address, Amount> needed;
  std::int64_t waiting = 0;
  for (const store::PayoutBacklog& part : backlog) {
    if (part.status != PayoutStatus::waiting || part.is_held) continue;
    needed[part.contract] = part.amount;
    waiting += part.count;
  }
  needed[{}] = needed[{}] + health.unaffordable_fee * std::max<std::int64_t>(waiting, 1);

  for (const auto& [contract, balance] : health.balances) {
    const Asset asset = hot_wallet_asset(chain, contract).value();
    const auto lack = [&](const Amount& target, std::string_view purpose) {
      alerts.push_back({AlertKind::hot_wallet_low, asset.symbol,
                        std::format("the hot wallet {} lacks {} {} {}",
                                    chain.family().format_address(rules.hot_wallet()),
                                    target.saturating_sub(balance).to_string(asset.decimals),
                                    asset.symbol, purpose)});
    };
    const Amount keep = rules.limits.contains(contract)
                            ? rules.limits.at(contract).keep.value_or(Amount())
                            : Amount();
    if (needed[contract] > balance) {
      lack(needed[contract], "for the payouts that wait");
    } else if (balance < keep && balance * 5 < keep) {
      lack(keep, "to reach payouts.keep");
    }
  }
}

std::string find_stall(store::Transaction& transaction, const ChainConfig& chain,
                       const std::vector<store::PayoutBacklog>& backlog, Time now) {
  const std::string network = chain.network.key();
  const Duration patience = chain.payouts->patience();
  for (const auto& [state, limit] :
       {std::pair(StepState::pending, patience), std::pair(StepState::mined, 4 * patience)}) {
    const std::optional<Time> signed_at = store::find_oldest_attempt(transaction, network, state);
    if (signed_at && now - *signed_at >= limit)
      return std::format("a transaction that was signed at {} is still {}", format_time(*signed_at),
                         to_string(state));
  }
  for (const store::PayoutBacklog& part : backlog) {
    const bool is_unsigned =
        part.status == PayoutStatus::waiting || part.status == PayoutStatus::queued;
    if (is_unsigned && !part.is_held && now - part.oldest >= 2 * patience)
      return std::format("payouts have been {} since {}", to_string(part.status),
                         format_time(part.oldest));
  }
  return "";
}

}  // namespace

void register_hot_wallet(store::Transaction& transaction, const ChainConfig& chain, Time now) {
  if (!chain.payouts || chain.payouts->hot_wallet().empty()) return;
  const std::string network = chain.network.key();
  transaction.lock(store::Lock::addresses);
  const std::optional<HotWallet> stored = store::find_hot_wallet(transaction, network);
  if (stored && stored->address == chain.payouts->hot_wallet()) return;
  if (store::has_open_attempts(transaction, network))
    throw InputError(
        "{} has unfinished payouts from another hot wallet; use the earlier keystore until they "
        "have ended",
        chain.name);
  watch_hot_wallet(transaction, chain, now);
  const bool may_have_paid = !stored && store::find_restore(transaction, network);
  if (may_have_paid && store::lock_chain(transaction, network))
    rescan_since_backup(transaction, chain, now);
  store::save_hot_wallet(
      transaction, network,
      {.address = chain.payouts->hot_wallet(),
       .sweep_gas_wallet = chain.payouts->sweep_gas_wallet,
       .recovery = may_have_paid ? Recovery::due : stored.value_or(HotWallet()).recovery});
}

std::optional<Payout> explain_outflow(store::Transaction& transaction, const Config& config,
                                      const ChainConfig& chain, const Explanation& explanation,
                                      Time now) {
  const std::string network = chain.network.key();
  const HotWallet wallet = require_hot_wallet(transaction, chain);
  store::lock_chain(transaction, network);
  transaction.lock(store::Lock::payouts);
  Transfers outflows = store::find_unexplained_outflows(transaction, network, explanation.tx_hash);
  const bool has_outputs = chain.family().traits().has_outputs;
  if (explanation.to)
    std::erase_if(outflows, [&](const Transfer& one) { return one.to != *explanation.to; });
  if (outflows.empty()) throw not_found("unexplained outflow");
  if (!explanation.merchant_payout_id) {
    for (const Transfer& outflow : outflows) {
      store::set_outflow_note(transaction, network, outflow, explanation.note.value());
    }
    return std::nullopt;
  }
  if (has_outputs && outflows.size() > 1)
    throw InputError("to_address: is required, because the transaction has several recipients");
  // Elsewhere, a payout's transaction explains everything that it has moved.
  const bool has_others =
      !has_outputs &&
      store::find_unexplained_outflows(transaction, network, explanation.tx_hash).size() > 1;

  const Transfer& outflow = outflows.front();
  const PayoutId id = payout_id(*explanation.merchant_payout_id);
  if (store::find_payouts(transaction, {id}).empty())
    rebuild_payout(transaction, chain, outflow, explanation, now);
  const auto finalize = [&](Payout& payout) {
    if (has_others || payout.network != network || payout.contract != outflow.contract ||
        payout.to != outflow.to || payout.amount != outflow.amount)
      throw Refusal(Refusal::Kind::conflict, "payout_conflict",
                    R"(the transaction does not make exactly the payment of "{}")",
                    payout.merchant_payout_id);
    adopt_payment(payout,
                  {UnsignedTx{.amount = outflow.amount}, wallet.address, outflow.to,
                   outflow.tx_hash, "", now, TxOutcome{StepState::succeeded, outflow.block.height},
                   has_outputs ? std::optional(outflow.position) : std::nullopt},
                  now);
  };
  return change_payout(transaction, config, id, finalize, now);
}

std::optional<Asset> hot_wallet_asset(const ChainConfig& chain, const Address& contract) {
  if (const Asset* const asset = find_asset(chain.network.assets, contract)) return *asset;
  if (!contract.empty()) return std::nullopt;
  return Asset{.symbol = chain.payouts.value().coin, .decimals = chain.payouts->coin_decimals};
}

std::vector<Alert> publish_payer_health(store::Transaction& transaction, const ChainConfig& chain,
                                        PayerHealth health, Time now) {
  const std::string network = chain.network.key();
  if (chain.family().traits().has_outputs)
    health.balances[{}] =
        store::total_hot_coins(transaction, network, chain.payouts.value().hot_wallet());
  store::save_hot_balances(transaction, network, health.balances, now);
  const std::vector<store::PayoutBacklog> backlog = store::count_backlog(transaction, network);
  std::vector<Alert> alerts;
  add_shortfall_alerts(chain, health, backlog, alerts);

  const std::string stall =
      health.error.empty() ? find_stall(transaction, chain, backlog, now) : health.error;
  if (!stall.empty()) alerts.push_back({AlertKind::payouts_stalled, "", stall});

  std::string held = describe(store::find_hot_wallet(transaction, network).value().recovery);
  if (held.empty() && std::ranges::any_of(backlog, &store::PayoutBacklog::is_held))
    held = "some payouts have a `hold`, and wait for your decision";
  if (!held.empty()) alerts.push_back({AlertKind::payouts_held, "", held});

  if (const Transfers unknown = store::find_unexplained_outflows(transaction, network);
      !unknown.empty())
    alerts.push_back(
        {AlertKind::unexplained_outflow, "",
         std::format("money has left the hot wallet in a transaction that is no known payout, {}; "
                     "`depositd payouts recover` lists all such transactions",
                     chain.family().format_hash(unknown.front().tx_hash.bytes()))});
  return sync_alerts(transaction, chain.name, alerts, !health.balances.empty(), now,
                     AlertSource::payer);
}

}  // namespace depositd
