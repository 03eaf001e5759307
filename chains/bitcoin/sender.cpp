#include "chains/bitcoin/sender.hpp"

#include <algorithm>
#include <functional>

#include "chains/bitcoin/drafts.hpp"
#include "chains/bitcoin/node.hpp"
#include "chains/bitcoin/replies.hpp"
#include "chains/bitcoin/spend_search.hpp"
#include "core/outgoing/sweep_state_machine.hpp"

namespace depositd::bitcoin {
namespace {

class BitcoinSender final : public Sender, private SweepBatcher, private CoinSpender {
public:
  BitcoinSender(const Network& network, const FeeRules& rules, Rpc& rpc)
      : rules_(rules), rpc_(rpc), reader_(network, rpc) {}

  SweepBatcher* sweep_batcher() override { return this; }
  CoinSpender* coin_spender() override { return this; }
  std::size_t follow_width() const override { return 1; }

  Task<FeeMarket> fee_market() override {
    FeeMarket fee_market;
    fee_market.head = co_await reader_.head();
    fee_market.finalized = co_await reader_.finalized_under(fee_market.head);
    const std::optional<std::int64_t> rate = co_await fetch_fee_rate(rpc_);
    fee_market.price = std::max<std::int64_t>(rate.value_or(rules_.fallback_price), 1);
    co_return fee_market;
  }

  /// A node takes minutes to add up the outputs of an address.
  Task<Amount> balance(const FeeMarket& /*fee_market*/, Holding /*holding*/) override {
    throw std::logic_error("the store knows the coins of each address");
  }

  Task<std::string> send(const SignedTx& step) override {
    co_return decode_broadcast(
        co_await call(rpc_, "sendrawtransaction", in_quotes(step.signed_bytes)));
  }

  Task<ObservedTx> prove(const FeeMarket& fee_market, const SignedTx& step) override {
    ObservedTx observed;
    observed.tx_outcome = co_await spends_.outcome_of(fee_market, step);
    co_return observed;
  }

private:
  using Drafter = std::function<std::optional<TxDraft>(const Coins&)>;

  /// Each coin costs two calls, so one round takes only about one transaction's worth of sweeps.
  /// The signer judges a transaction whole, so its fee stays within about half of `daily_gas`.
  Task<std::vector<TxDraft>> draft_sweeps(const FeeMarket& fee_market, std::vector<Sweep*> sweeps,
                                          SweepTargets targets) override {
    Coins inputs;
    std::vector<Sweep*> taken;
    std::int64_t size = 0;
    const auto max_size = static_cast<std::int64_t>(std::min<std::uint64_t>(
        rules_.daily_gas.saturated() / (2 * fee_market.price), max_sweep_input_size));
    for (Sweep* const sweep : sweeps) {
      if (size > 0 && size + input_size(sweep->address) > max_size) break;
      const Coins coins = co_await choose_inputs(*sweep, fee_market.price);
      size += std::ssize(coins) * input_size(sweep->address);
      inputs.append_range(coins);
      taken.push_back(sweep);
    }
    std::vector<TxDraft> drafts =
        bitcoin::draft_sweeps(std::move(inputs), fee_market.price, std::move(targets));
    for (TxDraft& draft : drafts) {
      co_await complete(draft, fee_market.finalized.id);
    }
    if (!drafts.empty()) co_return drafts;
    for (Sweep* const sweep : taken) {
      conclude(*sweep, SweepStatus::skipped, "the fee would exceed the amount");
    }
    co_return drafts;
  }

  /// Returns the largest coins whose fee is at most half of `max_fee`, which leaves room for a
  /// replacement. A later sweep takes the other coins.
  Task<Coins> choose_inputs(Sweep& sweep, std::int64_t rate) {
    // Anyone can send any amount of dust, so the node is not asked about it.
    Coins worthwhile;
    Amount total;
    for (const Coin& coin : sweep.coins) {
      if (is_worth_spending(coin, rate)) {
        worthwhile.push_back(coin);
      } else {
        total = total + coin.amount;
      }
    }
    Coins coins = co_await keep_unspent(rpc_, std::move(worthwhile));
    for (const Coin& coin : coins) {
      total = total + coin.amount;
    }
    if (total.is_zero() || total < sweep.min_amount)
      conclude(sweep, SweepStatus::skipped, holds_too_little(sweep, total));
    if (coins.empty()) conclude(sweep, SweepStatus::skipped, "the fee would exceed the amount");
    if (sweep.outcome) co_return Coins();

    const std::uint64_t each = input_size(sweep.address);
    const std::uint64_t most = std::clamp<std::uint64_t>(
        rules_.max_fee.saturated() / (2 * each * rate), 1, max_sweep_input_size / each);
    std::ranges::stable_sort(coins, std::greater(), &Coin::amount);
    coins.resize(std::min(coins.size(), most));
    co_return coins;
  }

  Task<std::optional<TxDraft>> draft_payouts(const FeeMarket& fee_market, std::vector<Leg> legs,
                                             Coins spare) override {
    const Drafter drafter = [&](const Coins& coins) {
      return draft_within_cap(legs, coins, fee_market.price);
    };
    co_return co_await draft_from(std::move(spare), drafter, fee_market.finalized.id);
  }

  /// A payout that needs many coins can raise every share of the fee above `max_fee`. The largest
  /// payouts are then left out, so that they do not hold up the others. If no payout fits, the last
  /// draft is returned, and the signer names the cap.
  std::optional<TxDraft> draft_within_cap(std::vector<Leg> legs, const Coins& spare,
                                          std::int64_t rate) const {
    const auto is_above_cap = [&](const Leg& leg) {
      return leg.parameters.max_fee() > rules_.max_fee;
    };
    std::optional<TxDraft> latest;
    while (std::optional<TxDraft> draft = bitcoin::draft_payouts(legs, spare, rate)) {
      latest = std::move(draft);
      if (std::ranges::none_of(latest->legs, is_above_cap)) break;
      const Leg& largest = *std::ranges::max_element(latest->legs, {}, &Leg::amount);
      std::erase_if(legs, [&](const Leg& leg) { return leg.payout == largest.payout; });
    }
    return latest;
  }

  Amount fee_to_spend(const FeeMarket& fee_market, const Coins& spare) const override {
    return bitcoin::fee_to_spend(spare, fee_market.price);
  }

  Task<std::optional<TxDraft>> draft_filler(const FeeMarket& fee_market, BlockHeight barrier,
                                            Coins spare) override {
    const Drafter drafter = [&](const Coins& coins) {
      return bitcoin::draft_filler(coins, barrier, fee_market.price, rules_.max_fee);
    };
    co_return co_await draft_from(std::move(spare), drafter, fee_market.finalized.id);
  }

  /// The search for a spend of the inputs starts at the anchor of the replaced transaction.
  Task<std::optional<TxDraft>> outbid(const FeeMarket& fee_market, TxDraft stuck,
                                      Coins spare) override {
    const Transaction signed_form = read_raw_transaction(stuck.legs.at(0).signed_bytes);
    const std::int64_t rate = std::min(fee_market.price, rules_.max_price);
    const Drafter drafter = [&](const Coins& coins) {
      std::optional<TxDraft> draft = draft_replacement(stuck, signed_form, coins, rate);
      return draft && draft->legs[0].parameters.price <= rules_.max_price ? draft : std::nullopt;
    };
    const BlockId anchor{
        std::min(stuck.legs[0].parameters.anchor.height, fee_market.finalized.id.height)};
    co_return co_await draft_from(std::move(spare), drafter, anchor);
  }

  /// Drafts a transaction, and drafts it again without each spare coin that turns out to be spent.
  /// The store learns about a stranger's spend only when that spend is final.
  Task<std::optional<TxDraft>> draft_from(Coins spare, const Drafter& drafter, BlockId anchor) {
    const auto is_among = [](const Coins& coins, const Coin& coin) {
      return std::ranges::contains(coins, coin.place(), &Coin::place);
    };
    for (std::optional<TxDraft> draft = drafter(spare); draft; draft = drafter(spare)) {
      Coins taken = draft->coins;
      std::erase_if(taken, [&](const Coin& coin) { return !is_among(spare, coin); });
      const Coins unspent = co_await keep_unspent(rpc_, taken);
      if (unspent.size() == taken.size()) {
        co_await complete(*draft, anchor);
        co_return draft;
      }
      std::erase_if(spare, [&](const Coin& coin) {
        return is_among(taken, coin) && !is_among(unspent, coin);
      });
    }
    co_return std::nullopt;
  }

  Task<> complete(TxDraft& draft, BlockId anchor) {
    for (Leg& leg : draft.legs) {
      leg.parameters.anchor = anchor;
    }
    co_await fetch_sources(rpc_, draft.coins);
  }

  const FeeRules& rules_;
  Rpc& rpc_;
  BitcoinReader reader_;
  SpendSearch spends_{reader_};
};

}  // namespace

std::unique_ptr<Sender> make_sender(const Network& network, const FeeRules& rules, Rpc& rpc) {
  return std::make_unique<BitcoinSender>(network, rules, rpc);
}

}  // namespace depositd::bitcoin
