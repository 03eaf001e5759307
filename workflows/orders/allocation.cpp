#include "workflows/orders/allocation.hpp"

#include <algorithm>
#include <ranges>

#include "codec/bytes.hpp"
#include "core/refusal.hpp"
#include "events/json.hpp"
#include "store/orders/allocations.hpp"
#include "store/webhooks/events.hpp"
#include "workflows/addresses/addresses.hpp"

namespace depositd {
namespace {

using store::AddressRecord;

/// For each chain, the addresses to choose from.
using Choices = std::map<const ChainConfig*, std::vector<AddressRecord>>;

constexpr int finest_tail_decimals = 3;
constexpr std::int64_t max_shared_choices = 100;

/// Returns a `single` address that the order already has on another chain, if that address is ours
/// on this chain too.
std::optional<AddressRecord> reuse(store::Transaction& transaction, const ChainConfig& chain,
                                   const Choices& chosen) {
  for (const auto& [other, records] : chosen) {
    if (&other->family() != &chain.family() || records[0].mode != AddressMode::single) continue;
    if (records[0].network.empty()) return records[0];
    for (const auto& record :
         store::find_addresses(transaction, records[0].family, {records[0].address})) {
      if (record.serves(chain.network.key())) return record;
    }
  }
  return std::nullopt;
}

std::vector<AddressRecord> choices_on(store::Transaction& transaction, AddressBook& book,
                                      const ChainConfig& chain, const Order& order,
                                      const Choices& chosen, Time now) {
  std::optional<AddressRecord> only =
      order.user_id ? book.for_user({&chain, *order.user_id}) : reuse(transaction, chain, chosen);
  if (!only && !order.user_id) only = book.take_single(chain);
  if (only) return {std::move(*only)};
  if (order.user_id) return {};
  return store::find_free(transaction, chain.network.key(), AddressMode::shared, now,
                          max_shared_choices);
}

/// The tails that may be added to the requested amount: `count` tails, starting at zero, in steps
/// of the last of `decimals` decimal places. Every tail is below one whole unit.
struct Tails {
  Tails(const OrderRequest& request, const Config& config)
      : decimals(
            std::min(finest_tail_decimals, config.ledger_decimals.value_or(finest_tail_decimals))) {
    for (const AcceptedAsset& accepted : request.accepted) {
      decimals = std::min(decimals, accepted.asset->decimals);
    }
    for (int place = 0; request.may_add_tail && place < decimals; ++place) {
      count *= 10;
    }
  }

  int decimals;
  int count = 1;
};

/// Finds an amount, and an address on each chain, such that no payment for another order can be
/// mistaken for this order's payment.
class AmountChooser {
public:
  AmountChooser(store::Transaction& transaction, const Choices& choices,
                const OrderRequest& request, const Tails& tails, ReservedAmounts& unsaved, Time now)
      : choices_(choices),
        requested_(request.order.requested_amount),
        tails_(tails),
        takes_token_(std::ranges::any_of(
            request.accepted, [](const AcceptedAsset& one) { return !one.asset->is_native(); })),
        unsaved_(unsaved) {
    std::vector<Address> addresses;
    int margin = 0;
    for (const AddressRecord& record : choices | std::views::values | std::views::join) {
      if (record.mode != AddressMode::single) addresses.push_back(record.address);
      if (avoids_fees(record)) margin = ReservedAmounts::max_fee_tenths;
    }
    if (addresses.empty()) return;
    stored_ = store::find_reserved_amounts(transaction, addresses, requested_,
                                           with_tail(requested_, tails.count - 1, tails.decimals),
                                           margin, now);
  }

  Placement choose() {
    for (int tail = 0; tail < tails_.count; ++tail) {
      Placement placement{.amount = with_tail(requested_, tail, tails_.decimals)};
      for (const auto& [chain, records] : choices_) {
        const auto free = std::ranges::find_if(
            records, [&](const AddressRecord& one) { return is_free(one, placement.amount); });
        if (free != records.end()) placement.addresses.emplace(chain, *free);
      }
      if (placement.addresses.size() < choices_.size()) continue;
      for (const auto& [chain, record] : placement.addresses) {
        if (record.mode != AddressMode::single) unsaved_.add(record.address, placement.amount);
      }
      return placement;
    }
    throw Refusal(
        Refusal::Kind::conflict, "amount_in_use",
        "an open or recent order at the address has this amount{}{}",
        has_met_fee_ ? ", or one that differs from it by an exchange's usual fee" : "",
        tails_.count > 1 ? ", and so has each tail" : R"(; change it, or use amount_mode "auto")");
  }

private:
  /// All orders at a permanent address belong to one user, so only a shared address mixes
  /// customers.
  bool avoids_fees(const AddressRecord& record) const {
    return takes_token_ && record.mode == AddressMode::shared;
  }

  bool is_free(const AddressRecord& record, const std::string& amount) {
    if (record.mode == AddressMode::single) return true;
    if (stored_.contains(record.address, amount) || unsaved_.contains(record.address, amount))
      return false;
    const bool is_fee_apart =
        avoids_fees(record) && (stored_.has_fee_apart(record.address, amount) ||
                                unsaved_.has_fee_apart(record.address, amount));
    has_met_fee_ = has_met_fee_ || is_fee_apart;
    return !is_fee_apart;
  }

  const Choices& choices_;
  const std::string& requested_;
  Tails tails_;
  bool takes_token_;
  ReservedAmounts stored_;
  ReservedAmounts& unsaved_;
  bool has_met_fee_ = false;
};

}  // namespace

Placement place_order(store::Transaction& transaction, const Config& config,
                      const OrderRequest& request, AddressBook& book, ReservedAmounts& unsaved,
                      Time now) {
  Choices choices;
  for (const auto& [chain, asset] : request.accepted) {
    if (choices.contains(chain)) continue;
    auto records = choices_on(transaction, book, *chain, request.order, choices, now);
    if (records.empty()) {
      throw Refusal(Refusal::Kind::conflict, "address_pool_empty",
                    "there is no address to give on {}; import some{}", chain->name,
                    wallet_hint(chain->family()));
    }
    choices.emplace(chain, std::move(records));
  }
  return AmountChooser(transaction, choices, request, Tails(request, config), unsaved, now)
      .choose();
}

std::optional<Event> pool_warning(store::Transaction& transaction, const Config& config,
                                  const ChainConfig& chain, Time now) {
  const std::string network = chain.network.key();
  const std::int64_t threshold = config.orders.pool_low;
  const auto available =
      std::ssize(store::find_free(transaction, network, AddressMode::single, now, threshold + 1));
  const std::string hour = big_endian(now.time_since_epoch() / std::chrono::hours(1), 8);
  const EventId id(derive_id({available == 0 ? "pool empty" : "pool low", network, hour}));
  if (available > threshold || store::find_event_number(transaction, id)) return std::nullopt;
  return make_event(id, EventType::address_pool_low, now,
                    Fields()
                        .add("chain", chain.name)
                        .add("available", available)
                        .add("threshold", threshold)
                        .take());
}

}  // namespace depositd
