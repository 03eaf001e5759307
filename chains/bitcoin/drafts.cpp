#include "chains/bitcoin/drafts.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "chains/bitcoin/scripts.hpp"
#include "chains/bitcoin/signing.hpp"

namespace depositd::bitcoin {
namespace {

constexpr std::size_t max_payout_inputs = 100;
constexpr std::size_t max_payout_legs = 100;

/// Change can be spent only when it is final, so each coin pays one transaction an hour. While the
/// hot wallet has fewer coins than this, large change is split in two.
constexpr std::size_t wanted_coins = 8;
constexpr std::int64_t min_split_change = 100'000;

/// No chain has more satoshis than the limit, and a thousand such numbers do not overflow.
std::int64_t satoshis(const Amount& amount) {
  return static_cast<std::int64_t>(std::min(amount.saturated(), std::uint64_t{1} << 53U));
}

template <class Items>
std::int64_t total_of(const Items& items) {
  std::int64_t total = 0;
  for (const auto& item : items) {
    total += satoshis(item.amount);
  }
  return total;
}

std::int64_t output_size(const Address& script) {
  return 9 + std::ssize(script.bytes());
}

std::int64_t transaction_size(const Coins& inputs,
                              const std::vector<Transaction::Output>& outputs) {
  // A count above 252 takes two more bytes.
  std::int64_t size = inputs.size() > 252 ? 13 : 11;
  for (const Coin& coin : inputs) {
    size += input_size(coin.owner);
  }
  for (const Transaction::Output& output : outputs) {
    size += output_size(output.script);
  }
  return size;
}

std::int64_t size_of(const TxDraft& draft) {
  return transaction_size(draft.coins, outputs_of(draft));
}

std::int64_t effective_value(const Coin& coin, std::int64_t rate) {
  return satoshis(coin.amount) - rate * input_size(coin.owner);
}

/// The fee that a transaction must pay. A replacement also pays the fee of the transaction that it
/// evicts, and one satoshi for each of its own virtual bytes.
struct FeeTarget {
  std::int64_t rate = 0;
  std::int64_t evicted_fee = 0;

  std::int64_t for_size(std::int64_t size) const {
    return std::max(rate * size, evicted_fee + size);
  }
};

/// Returns the draft with its rate and first input, or none if it has an output that is dust.
std::optional<TxDraft> finished(TxDraft draft, std::int64_t rate) {
  const std::vector<Transaction::Output> outputs = outputs_of(draft);
  const auto is_dust = [](const Transaction::Output& one) {
    return one.amount < dust_limit(one.script);
  };
  if (outputs.empty() || std::ranges::any_of(outputs, is_dust)) return std::nullopt;
  for (Leg& leg : draft.legs) {
    leg.parameters.price = rate;
    leg.parameters.first_input = draft.coins.front().place();
  }
  return draft;
}

/// Takes `fee` from the amounts of a sweep's legs, in proportion to the inputs of each address.
/// What a small leg cannot pay falls to the larger legs. Returns false if the legs hold too little.
bool charge_addresses(TxDraft& draft, std::int64_t fee) {
  std::map<Address, std::int64_t> sizes;
  for (const Coin& coin : draft.coins) {
    sizes[coin.owner] += input_size(coin.owner);
  }
  std::vector<std::pair<Leg*, std::int64_t>> payers;
  std::int64_t size_left = 0;
  for (Leg& leg : draft.legs) {
    // Only the first leg of an address pays.
    const std::int64_t size = std::exchange(sizes[leg.from], 0);
    if (size > 0) payers.emplace_back(&leg, size);
    size_left += size;
  }
  std::ranges::sort(payers, {},
                    [](const auto& one) { return satoshis(one.first->amount) / one.second; });
  for (const auto& [leg, size] : payers) {
    const std::int64_t share =
        std::min((fee * size + size_left - 1) / size_left, satoshis(leg->amount) - 1);
    leg->amount = leg->amount.saturating_sub(Amount(share));
    leg->parameters.surcharge = leg->parameters.surcharge + Amount(share);
    fee -= share;
    size_left -= size;
  }
  return fee == 0;
}

/// Redirects up to `room` of the legs' amounts to the hot wallet, and lowers `room` by that much.
void fill_hot_wallet(TxDraft& draft, const Address& hot_wallet, Amount& room) {
  // The treasury's output must not be dust, so a small rest goes to the hot wallet too.
  const Amount total(total_of(draft.legs));
  if (total < room + Amount(min_hot_coin)) room = std::max(room, total);
  for (std::size_t place = 0; place < draft.legs.size() && !room.is_zero(); ++place) {
    Leg& leg = draft.legs[place];
    const Amount part = std::min(leg.amount, room);
    room = room.saturating_sub(part);
    if (part == leg.amount) {
      leg.to = hot_wallet;
    } else {
      leg.amount = leg.amount.saturating_sub(part);
      draft.legs.push_back({SignedTx{{StepKind::transfer, part}, leg.from, hot_wallet}});
    }
  }
}

std::optional<TxDraft> draft_sweep(Coins coins, std::int64_t rate, SweepTargets& targets) {
  TxDraft draft{.coins = std::move(coins)};
  for (const Coin& coin : draft.coins) {
    if (draft.legs.empty() || draft.legs.back().from != coin.owner)
      draft.legs.push_back({SignedTx{{}, coin.owner, targets.treasury}});
    draft.legs.back().amount = draft.legs.back().amount + coin.amount;
  }
  Amount& room = targets.room[Address()];
  const bool fills = room >= Amount(min_hot_coin);
  if (!charge_addresses(draft,
                        rate * (size_of(draft) + (fills ? output_size(targets.hot_wallet) : 0))))
    return std::nullopt;
  if (fills) fill_hot_wallet(draft, targets.hot_wallet, room);
  return finished(std::move(draft), rate);
}

/// Sets the change and the fee of a draft of the hot wallet. Change that would be dust goes to the
/// fee. Returns false if the coins are too few.
bool settle_change(TxDraft& draft, const FeeTarget& target, bool may_split) {
  const std::int64_t paid = total_of(draft.legs);
  const std::int64_t surplus = total_of(draft.coins) - paid;
  const auto change_with = [&](std::size_t outputs) {
    draft.change.assign(outputs, Amount());
    return surplus - target.for_size(size_of(draft));
  };
  std::int64_t change = change_with(2);
  if (may_split && change / 2 >= std::max(paid, min_split_change)) {
    draft.change = {Amount(change / 2), Amount(change - change / 2)};
  } else if (change = change_with(1); std::cmp_greater_equal(change, min_hot_coin)) {
    draft.change = {Amount(change)};
  } else if (change_with(0) >= 0) {
    change = 0;
  } else {
    return false;
  }
  std::int64_t fee = surplus - change;
  for (std::int64_t left = std::ssize(draft.legs); Leg& leg : draft.legs) {
    const std::int64_t share = fee / left--;
    leg.parameters.surcharge = Amount(share);
    fee -= share;
  }
  return true;
}

/// Returns the coins that are worth spending, largest first.
Coins by_value(Coins coins, std::int64_t rate) {
  std::erase_if(coins, [&](const Coin& coin) { return !is_worth_spending(coin, rate); });
  std::ranges::stable_sort(coins, std::greater(), &Coin::amount);
  return coins;
}

/// Takes the smallest coin that covers `wanted` alone, or else the largest coins until they cover
/// it.
Coins select_coins(const Coins& largest_first, std::int64_t wanted, std::int64_t rate) {
  const auto covers = [&](const Coin& coin) { return effective_value(coin, rate) >= wanted; };
  const auto too_small = std::ranges::partition_point(largest_first, covers);
  if (too_small != largest_first.begin()) return {*std::prev(too_small)};
  Coins selected;
  for (const Coin& coin : largest_first | std::views::take(max_payout_inputs)) {
    if (wanted <= 0) break;
    wanted -= effective_value(selected.emplace_back(coin), rate);
  }
  return selected;
}

}  // namespace

std::int64_t input_size(const Address& owner) {
  if (key_hash_in(owner)) return 148;
  if (script_hash_in(owner)) return 91;
  const std::optional<WitnessProgram> witness = witness_in(owner);
  return witness && witness->version == 1 ? 58 : 68;
}

/// This is Bitcoin Core's formula: three satoshis for each byte of the output and of a later input.
Amount dust_limit(const Address& script) {
  return Amount(3 * (output_size(script) + (witness_in(script) ? 67 : 148)));
}

bool is_worth_spending(const Coin& coin, std::int64_t rate) {
  return effective_value(coin, rate) > 0;
}

std::vector<TxDraft> draft_sweeps(Coins coins, std::int64_t rate, SweepTargets targets) {
  std::erase_if(coins, [&](const Coin& coin) { return !is_worth_spending(coin, rate); });
  std::vector<TxDraft> drafts;
  Coins inputs;
  std::int64_t size = 0;
  const auto flush = [&] {
    if (inputs.empty()) return;
    if (auto draft = draft_sweep(std::exchange(inputs, {}), rate, targets))
      drafts.push_back(std::move(*draft));
    size = 0;
  };
  const auto has_same_owner = [](const Coin& left, const Coin& right) {
    return left.owner == right.owner;
  };
  for (const auto owned : coins | std::views::chunk_by(has_same_owner)) {
    const std::int64_t each = input_size(owned.front().owner);
    if (size + each * std::ssize(owned) > max_sweep_input_size) flush();
    for (const Coin& coin : owned) {
      if (size + each > max_sweep_input_size) flush();
      inputs.push_back(coin);
      size += each;
    }
  }
  flush();
  return drafts;
}

std::optional<TxDraft> draft_payouts(std::vector<Leg> legs, Coins spare, std::int64_t rate) {
  spare = by_value(std::move(spare), rate);
  std::int64_t capacity = -rate * transaction_size({}, {});
  for (const Coin& coin : spare | std::views::take(max_payout_inputs)) {
    capacity += effective_value(coin, rate);
  }
  TxDraft draft;
  std::set<Address> recipients;
  for (Leg& leg : legs) {
    const std::int64_t cost = satoshis(leg.amount) + rate * output_size(leg.to);
    if (cost > capacity || draft.legs.size() == max_payout_legs ||
        !recipients.insert(leg.to).second)
      continue;
    capacity -= cost;
    draft.legs.push_back(std::move(leg));
  }
  if (draft.legs.empty()) return std::nullopt;

  // If they can, the coins leave enough change to double the fee later.
  draft.fee_payer = draft.legs[0].from;
  const std::int64_t fee = rate * (size_of(draft) + output_size(draft.fee_payer));
  const std::int64_t margin =
      fee + rate * input_size(draft.fee_payer) + satoshis(Amount(min_hot_coin));
  draft.coins = select_coins(spare, total_of(draft.legs) + fee + margin, rate);
  if (!settle_change(draft, {rate}, spare.size() < wanted_coins)) return std::nullopt;
  return finished(std::move(draft), rate);
}

Amount fee_to_spend(const Coins& spare, std::int64_t rate) {
  constexpr std::int64_t largest_output_size = 43;
  const Coins inputs{std::from_range, spare | std::views::take(max_payout_inputs)};
  return Amount(rate * (transaction_size(inputs, {}) + largest_output_size));
}

std::optional<TxDraft> draft_filler(Coins spare, BlockHeight barrier, std::int64_t rate,
                                    const Amount& max_fee) {
  std::ranges::stable_sort(spare, std::greater(), &Coin::amount);
  const auto is_old = [&](const Coin& coin) { return coin.block.height <= barrier; };
  if (std::ranges::none_of(spare, is_old)) return std::nullopt;
  const Address wallet = spare.front().owner;
  // Half of the cap is left for a replacement.
  const auto most = std::clamp<std::int64_t>(
      satoshis(max_fee) / (2 * rate * input_size(wallet)) - 2, 1, max_payout_inputs);
  TxDraft draft{
      .legs = {{SignedTx{{StepKind::filler}, wallet, wallet}}},
      .coins = {std::from_range, spare | std::views::filter(is_old) | std::views::take(most)},
      .fee_payer = wallet};
  const bool is_paid = settle_change(draft, {rate}, /*may_split=*/true) && !draft.change.empty();
  if (!is_paid && !is_old(spare.front())) draft.coins.push_back(spare.front());
  if (!settle_change(draft, {rate}, /*may_split=*/true)) return std::nullopt;
  return finished(std::move(draft), rate);
}

std::optional<TxDraft> draft_replacement(TxDraft stuck, const Transaction& signed_form, Coins spare,
                                         std::int64_t rate) {
  if (stuck.coins.size() != signed_form.inputs.size()) return std::nullopt;
  const OutPoint first_input = stuck.legs.at(0).parameters.first_input;
  std::ranges::stable_partition(stuck.coins,
                                [&](const Coin& coin) { return coin.place() == first_input; });
  const std::int64_t old_fee = total_of(stuck.coins) - total_of(signed_form.outputs);
  const std::int64_t old_rate = old_fee / transaction_size(stuck.coins, signed_form.outputs);
  // Signatures can be shorter than we assume, so the old rate may be a little higher than it seems.
  const FeeTarget target{std::max(rate, old_rate + old_rate / 8 + 2), old_fee};
  for (Leg& leg : stuck.legs) {
    leg.signed_bytes.clear();
  }

  if (stuck.fee_payer.empty()) {
    if (!charge_addresses(stuck, target.for_size(size_of(stuck)) - old_fee)) return std::nullopt;
    return finished(std::move(stuck), target.rate);
  }
  spare = by_value(std::move(spare), target.rate);
  for (auto next = spare.begin(); !settle_change(stuck, target, /*may_split=*/false); ++next) {
    if (next == spare.end() || stuck.coins.size() >= 2 * max_payout_inputs) return std::nullopt;
    stuck.coins.push_back(*next);
  }
  return finished(std::move(stuck), target.rate);
}

}  // namespace depositd::bitcoin
