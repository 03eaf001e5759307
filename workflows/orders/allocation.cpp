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

/// Returns how many tails an order may try, starting at zero. Every tail is below one whole coin,
/// and is at most 999 steps.
int count_tails(const OrderRequest& request, const std::vector<AssetQuote>& quotes) {
  const int places =
      std::min(3, std::ranges::min(quotes | std::views::transform(&AssetQuote::tail_decimals)));
  int count = 1;
  for (int place = 0; request.may_add_tail && place < places; ++place) {
    count *= 10;
  }
  return count;
}

/// Finds an amount, and an address on each chain, such that no payment for another order can be
/// mistaken for this order's payment.
class AmountChooser {
public:
  AmountChooser(store::Transaction& transaction, const Choices& choices,
                const OrderRequest& request, const std::vector<AssetQuote>& quotes,
                ReservedAmounts& unsaved, Time now)
      : choices_(choices),
        quotes_(quotes),
        tails_(count_tails(request, quotes)),
        unsaved_(unsaved) {
    std::vector<Address> addresses;
    int margin = 0;
    for (const AssetQuote& quote : quotes) {
      for (const AddressRecord& record : choices.at(quote.chain)) {
        if (record.mode != AddressMode::single) addresses.push_back(record.address);
        if (avoids_fees(record, quote)) margin = ReservedAmounts::max_fee_tenths;
      }
    }
    std::set<std::string> searched;
    for (const AssetQuote& quote : quotes) {
      if (addresses.empty() || !searched.insert(quote.amount).second) continue;
      store::find_reserved_amounts(transaction, stored_, addresses, quote.amount,
                                   with_tail(quote.amount, tails_ - 1, quote.tail_decimals), margin,
                                   now);
    }
  }

  Placement choose() {
    for (int tail = 0; tail < tails_; ++tail) {
      Placement placement;
      for (const AssetQuote& quote : quotes_) {
        placement.amounts.push_back(with_tail(quote.amount, tail, quote.tail_decimals));
      }
      for (const auto& [chain, records] : choices_) {
        const auto free = std::ranges::find_if(records, [&](const AddressRecord& one) {
          return is_free(one, chain, placement.amounts);
        });
        if (free != records.end()) placement.addresses.emplace(chain, *free);
      }
      if (placement.addresses.size() < choices_.size()) continue;
      for (const auto& [quote, amount] : std::views::zip(quotes_, placement.amounts)) {
        const AddressRecord& record = placement.addresses.at(quote.chain);
        if (record.mode != AddressMode::single) unsaved_.add(record.address, amount);
      }
      return placement;
    }
    throw Refusal(
        Refusal::Kind::conflict, "amount_in_use",
        "an open or recent order at the address has this amount{}{}",
        has_met_fee_ ? ", or one that differs from it by an exchange's usual fee" : "",
        tails_ > 1 ? ", and so has each tail" : R"(; change it, or use amount_mode "auto")");
  }

private:
  /// All orders at a permanent address belong to one user, so only a shared address mixes
  /// customers.
  static bool avoids_fees(const AddressRecord& record, const AssetQuote& quote) {
    return !quote.asset->is_native() && record.mode == AddressMode::shared;
  }

  /// Returns true if the address is free for each of the order's amounts on that chain.
  bool is_free(const AddressRecord& record, const ChainConfig* chain,
               const std::vector<std::string>& amounts) {
    return record.mode == AddressMode::single ||
           std::ranges::all_of(std::views::zip(quotes_, amounts), [&](const auto& entry) {
             const auto& [quote, amount] = entry;
             return quote.chain != chain || is_free(record, quote, amount);
           });
  }

  bool is_free(const AddressRecord& record, const AssetQuote& quote, const std::string& amount) {
    if (stored_.contains(record.address, amount) || unsaved_.contains(record.address, amount))
      return false;
    const bool is_fee_apart =
        avoids_fees(record, quote) && (stored_.has_fee_apart(record.address, amount) ||
                                       unsaved_.has_fee_apart(record.address, amount));
    has_met_fee_ = has_met_fee_ || is_fee_apart;
    return !is_fee_apart;
  }

  const Choices& choices_;
  const std::vector<AssetQuote>& quotes_;
  int tails_;
  ReservedAmounts stored_;
  ReservedAmounts& unsaved_;
  bool has_met_fee_ = false;
};

}  // namespace

Placement place_order(store::Transaction& transaction, const OrderRequest& request,
                      const std::vector<AssetQuote>& quotes, AddressBook& book,
                      ReservedAmounts& unsaved, Time now) {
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
  return AmountChooser(transaction, choices, request, quotes, unsaved, now).choose();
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
