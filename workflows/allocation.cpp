#include "workflows/allocation.hpp"

#include <algorithm>

#include "codec/bytes.hpp"
#include "core/refusal.hpp"
#include "events/json.hpp"
#include "store/allocations.hpp"
#include "store/events.hpp"
#include "workflows/addresses.hpp"

namespace depositd {
namespace {

using store::AddressRecord;

/// For each chain, the addresses to choose from.
using Choices = std::map<const ChainConfig*, std::vector<AddressRecord>>;

constexpr int finest_tail_decimals = 3;
constexpr std::int64_t max_shared_choices = 100;

/// A single address that the order has already, if that is ours on this chain too.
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

/// The requested amount, and then with each tail that stays below one whole unit.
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

Placement choose(store::Transaction& transaction, const Choices& choices,
                 const std::string& requested, const Tails& tails, HeldAmounts& unsaved, Time now) {
  std::vector<Address> addresses;
  for (const auto& [chain, records] : choices) {
    for (const AddressRecord& record : records) {
      if (record.mode != AddressMode::single) addresses.push_back(record.address);
    }
  }
  std::set<std::pair<Address, std::string>> taken;
  if (!addresses.empty()) {
    taken = store::find_taken_amounts(transaction, addresses, requested,
                                      with_tail(requested, tails.count - 1, tails.decimals), now);
  }
  for (int tail = 0; tail < tails.count; ++tail) {
    Placement placement{.amount = with_tail(requested, tail, tails.decimals)};
    const auto is_free = [&](const AddressRecord& one) {
      return !taken.contains({one.address, placement.amount}) &&
             !unsaved.contains({one.address, placement.amount});
    };
    for (const auto& [chain, records] : choices) {
      const auto free = std::ranges::find_if(records, is_free);
      if (free != records.end()) placement.addresses.emplace(chain, *free);
    }
    if (placement.addresses.size() < choices.size()) continue;
    for (const auto& [chain, record] : placement.addresses) {
      unsaved.emplace(record.address, placement.amount);
    }
    return placement;
  }
  throw Refusal(
      Refusal::Kind::conflict, "amount_in_use",
      "an open or recent order at the address has this amount{}",
      tails.count > 1 ? ", and so has each tail" : R"(; change it, or use amount_mode "auto")");
}

}  // namespace

Placement place_order(store::Transaction& transaction, const Config& config,
                      const OrderRequest& request, AddressBook& book, HeldAmounts& unsaved,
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
  return choose(transaction, choices, request.order.requested_amount, Tails(request, config),
                unsaved, now);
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
  return make_event(id, "address.pool.low", now,
                    Fields()
                        .add("chain", chain.name)
                        .add("available", available)
                        .add("threshold", threshold)
                        .take());
}

}  // namespace depositd
