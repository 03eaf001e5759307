#include "workflows/deposits/attributor.hpp"

#include <algorithm>
#include <ranges>

#include "store/exceptions/exceptions.hpp"
#include "store/orders/pending_payments.hpp"
#include "store/scan/asset_settings.hpp"

namespace depositd {
namespace {

std::map<TxHash, Time> find_pending_times(store::Transaction& transaction, const ChainConfig& chain,
                                          const Transfers& transfers) {
  if (!chain.family().traits().has_mempool || transfers.empty()) return {};
  return store::find_pending_times(
      transaction, chain.network.key(),
      {std::from_range, transfers | std::views::transform(&Transfer::tx_hash)});
}

const Order* attributed_order(const Attribution& attribution, const Recipient& recipient) {
  const auto found = std::ranges::find_if(
      recipient.orders, [&](const Order* order) { return order->id == attribution.order; });
  return found == recipient.orders.end() ? nullptr : *found;
}

/// Returns true if the order may have been paid between the backup and its restore: by this
/// transfer, or with a part that this transfer would add to.
bool may_have_been_paid(const Order& order, const Restore& restore, BlockHeight height,
                        const Deposit* known) {
  if (order.created_at() >= restore.at) return false;
  const auto is_old_part = [&](const OrderPayment& one) {
    return one.attribution.purpose == Purpose::part && one.is_live() &&
           restore.may_have_been_final(one.transfer.block.height);
  };
  const bool is_counted = known != nullptr && known->attribution.counts_for_order() &&
                          known->status != DepositStatus::reverted;
  return restore.may_have_been_final(height) ||
         (!is_counted && std::ranges::any_of(order.payments, is_old_part));
}

}  // namespace

Attributor::Attributor(store::Transaction& transaction, const Config& config,
                       const ChainConfig& chain, const store::ChainRecord& chain_record,
                       const BlockContents& contents, bool looks_back)
    : config_(config),
      chain_(chain),
      chain_record_(chain_record),
      transfers_(contents.transfers),
      looks_back_(looks_back),
      network_(chain.network.key()),
      recipients_(transaction, chain, transfers_),
      origins_(transaction, chain, contents),
      assets_(transfers_.empty() ? AssetHistory({})
                                 : store::load_asset_history(transaction, network_)),
      pending_times_(find_pending_times(transaction, chain, transfers_)),
      resolved_(store::find_resolved_without_deposit(transaction, network_, transfers_)) {}

std::optional<Attribution> Attributor::attribute(const DepositId& id, const Transfer& transfer,
                                                 const Deposit* known) const {
  const Recipient* const recipient = recipients_.find(transfer.to);
  const bool counts =
      transfer.block.height >= chain_record_.first_block && recipients_.counts(transfer);
  if (recipient == nullptr || (known == nullptr && !counts && !looks_back_)) return std::nullopt;

  if (recipient->mode == AddressMode::hot_wallet)
    return Attribution{.purpose = Purpose::ignored, .ignored = Ignored::internal};

  const Asset& asset = *find_asset(chain_.rules.assets, transfer.contract);
  ObservedTransfer observed{network_, id, transfer, asset.decimals};
  // A transfer from before we watched the address must not pay a current order.
  if (!counts) observed.recorded_at = transfer.block_time;
  if (known != nullptr) observed.recorded_at = known->recorded_at;
  if (const auto pending = pending_times_.find(transfer.tx_hash); pending != pending_times_.end())
    observed.pending_since = pending->second;

  Attribution attribution = match(observed, *recipient, config_.exceptions.review_permanent);
  const Order* const order = attributed_order(attribution, *recipient);
  ReviewFacts facts = review_facts(transfer, asset, order, known);
  facts.completes_order = attribution.counts_for_order() && completes(*order, observed);
  return review(std::move(attribution), facts);
}

ReviewFacts Attributor::review_facts(const Transfer& transfer, const Asset& asset,
                                     const Order* order, const Deposit* known) const {
  const BlockHeight height = transfer.block.height;
  const Time asked_at =
      order != nullptr ? std::min(order->created_at(), transfer.block_time) : transfer.block_time;
  const auto has_settled = [&](const Exception& exception) {
    return exception.may_have_settled(transfer, asset.symbol);
  };
  // A deposit that was recorded while its asset was listed still counts as listed after a reorg
  // moves it.
  const bool may_be_unlisted =
      known == nullptr ? !looks_back_ : known->attribution.problem == ExceptionKind::unlisted_asset;
  const std::optional<Restore>& restore = chain_record_.restore;
  return {.origin = origins_.of(transfer),
          .is_historical = height < chain_.rules.credit_from_block,
          .is_below_minimum = transfer.amount < assets_.min_amount(asset, height, asked_at),
          .may_be_settled = std::ranges::any_of(resolved_, has_settled),
          .is_unlisted = may_be_unlisted && !was_listed(transfer),
          .was_paid_before_restore =
              restore && order != nullptr && may_have_been_paid(*order, *restore, height, known)};
}

std::optional<Settlement> Attributor::earlier_settlement(const Transfer& transfer) const {
  const Asset& asset = *find_asset(chain_.rules.assets, transfer.contract);
  const auto is_in_transaction = [&](const Transfer& other) {
    return other.tx_hash == transfer.tx_hash && recipients_.find(other.to) != nullptr;
  };
  for (const Exception& exception : resolved_) {
    if (!exception.may_have_settled(transfer, asset.symbol)) continue;
    const bool is_same_money =
        exception.mismatch
            ? exception.mismatch->difference == transfer.amount.to_string(asset.decimals) &&
                  recipients_.counts(transfer)
            : exception.kind == ExceptionKind::reported &&
                  std::ranges::count_if(transfers_, is_in_transaction) == 1;
    if (is_same_money) return exception.settlement();
  }
  return std::nullopt;
}

}  // namespace depositd
