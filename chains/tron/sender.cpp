#include "chains/tron/sender.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "chains/token.hpp"
#include "chains/tron/blocks.hpp"
#include "chains/tron/node.hpp"
#include "chains/tron/resources.hpp"

namespace depositd::tron {
namespace {

using namespace std::chrono_literals;

constexpr Duration transaction_life = 60s;
constexpr std::int64_t sun_per_trx = 1'000'000;
/// Upper bounds of the bandwidth that a contract call takes, and that any other transaction takes.
constexpr std::int64_t call_bytes = 350;
constexpr std::int64_t other_bytes = 290;
/// The energy of a USDT transfer to an address that holds no USDT.
constexpr std::int64_t energy_for_empty_recipient = 130'285;
/// The most blocks from a transaction's anchor (its reference block) to its expiry. The anchor is
/// about 20 blocks behind the head.
constexpr BlockCount max_life_blocks = 1200;

std::string account_request(std::string_view key, const Address& account,
                            std::string_view more = "") {
  return std::format(R"({{"{}":"41{}"{}}})", key, to_hex(account.bytes()), more);
}

class TronSender final : public Sender {
public:
  TronSender(const Network& network, const FeeRules& rules, Rpc& rpc)
      : network_(token::with_all_tokens(network)), rules_(rules), rpc_(rpc) {}

  Task<FeeMarket> fee_market() override {
    FeeMarket fee_market;
    fee_market.finalized = co_await fetch_newest(rpc_, View::solid);
    fee_market.head = co_await fetch_newest(rpc_, View::latest);
    // Prices change only by a governance vote, so they are cached for a minute.
    if (prices_.energy == 0 || std::chrono::abs(fee_market.head.time - priced_at_) > 1min) {
      prices_ = decode_prices(co_await call(rpc_, View::latest, "getchainparameters", "{}"));
      priced_at_ = fee_market.head.time;
    }
    fee_market.price = prices_.energy;
    co_return fee_market;
  }

  Task<Amount> balance(const FeeMarket& /*fee_market*/, Holding holding) override {
    return fetch_balance(rpc_, View::latest, holding);
  }

  Task<Quote> quote(const FeeMarket& fee_market, const Sweep& sweep, Amount funds) override {
    // Fetches the head again. Otherwise, a transaction that is quoted late in a long round would be
    // close to its expiry.
    FeeMarket now = fee_market;
    now.head = co_await fetch_newest(rpc_, View::latest);
    if (sweep.contract.empty()) co_return co_await quote_coin(now, sweep, funds);
    co_return co_await quote_token(now, sweep, funds);
  }

  Task<Quote> follow_up(const FeeMarket& fee_market, const Sweep& /*sweep*/,
                        const SignedTx& delegation) override {
    Quote quote;
    quote.steps.push_back(gas_step(fee_market, StepKind::reclaim, delegation.amount));
    co_return quote;
  }

  Task<Quote> quote_payment(const FeeMarket& fee_market, ExactPayment payment,
                            const SignedTx* /*replaced*/) override {
    const auto& [from, contract] = payment.from;
    Quote quote;
    if (contract.empty()) {
      // The recipient may be a new account, and the fee for that is the highest.
      quote.steps.push_back({StepKind::transfer, payment.amount,
                             parameters_at(fee_market, Amount(prices_.activation))});
      co_return quote;
    }
    if (token::may_freeze_recipients(network_, contract)) {
      const bool is_listed = co_await is_blacklisted(contract, payment.to);
      if (is_listed) co_return Quote::blacklisted();
    }
    const Simulation simulation = co_await simulate(payment);
    if (!simulation.failure.empty()) co_return Quote::reverting(simulation.failure);

    // The recipient can empty its address after the simulation, and the transfer then takes more
    // energy.
    const std::int64_t energy = std::max(simulation.energy, energy_for_empty_recipient);
    UnsignedTx& transfer =
        quote.steps.emplace_back(StepKind::transfer, payment.amount,
                                 parameters_at(fee_market, Amount(call_bytes * prices_.byte)));
    transfer.parameters.gas = energy + energy / 5;
    transfer.parameters.price = prices_.energy;
    co_return quote;
  }

  Task<std::string> send(const SignedTx& step) override {
    co_return decode_broadcast(
        co_await call(rpc_, View::latest, "broadcasthex",
                      std::format(R"({{"transaction":"{}"}})", to_hex(step.signed_bytes))));
  }

  Task<ObservedTx> prove(const FeeMarket& fee_market, const SignedTx& step) override {
    ObservedTx observed;
    std::optional<Receipt> receipt =
        co_await fetch_receipt(rpc_, View::latest, network_, step.tx_hash);
    if (!receipt) {
      observed.tx_outcome = co_await unmined_outcome(fee_market, step);
      co_return observed;
    }
    observed.tx_outcome = {StepState::mined, receipt->height};
    if (receipt->height > fee_market.finalized.id.height) co_return observed;

    receipt = co_await fetch_receipt(rpc_, View::solid, network_, step.tx_hash);
    if (!receipt || receipt->tx_hash != step.tx_hash)
      throw unavailable("a solid block's receipt is missing");
    observed.tx_outcome = {receipt->failed ? StepState::failed : StepState::succeeded,
                           receipt->height, receipt->fee};
    if (receipt->failed)
      observed.tx_outcome.failure =
          "the receipt says " + excerpt(receipt->outcome.empty() ? "FAILED" : receipt->outcome);
    observed.transfers = token::all_transfers(*receipt, network_);
    co_return observed;
  }

private:
  Task<Simulation> simulate(ExactPayment payment) {
    const std::string request =
        account_request("owner_address", payment.from.address,
                        std::format(R"(,"contract_address":"41{}","data":"{}")",
                                    to_hex(payment.from.contract.bytes()),
                                    to_hex(token::transfer_call(payment.to, payment.amount))));
    co_return decode_simulation(
        co_await call(rpc_, View::latest, "triggerconstantcontract", request));
  }

  /// A token that lacks the function reverts, and has no such blacklist.
  Task<bool> is_blacklisted(Address contract, Address account) {
    const std::string request = account_request(
        "owner_address", account,
        std::format(
            R"json(,"contract_address":"41{}","function_selector":"isBlackListed(address)","parameter":"{:0>64}")json",
            to_hex(contract.bytes()), to_hex(account.bytes())));
    const Simulation answer =
        decode_simulation(co_await call(rpc_, View::latest, "triggerconstantcontract", request));
    co_return answer.failure.empty() && answer.returns_true;
  }

  Task<Resources> resources_of(Address account) {
    co_return decode_resources(co_await call(rpc_, View::latest, "getaccountresource",
                                             account_request("address", account)));
  }

  /// The expiry counts from the head's time, because the solid block's time is a minute old.
  static TxParameters parameters_at(const FeeMarket& fee_market, Amount surcharge) {
    if (fee_market.head.id.height - fee_market.finalized.id.height > max_life_blocks / 2)
      throw unavailable("its solid block is far behind its head");
    return {.surcharge = surcharge,
            .anchor = fee_market.finalized.id,
            .valid_from = fee_market.head.time,
            .valid_until = fee_market.head.time + transaction_life};
  }

  /// The gas wallet soon uses up its free bandwidth, so this step assumes that bandwidth is paid
  /// for.
  UnsignedTx gas_step(const FeeMarket& fee_market, StepKind kind, const Amount& amount,
                      bool activates = false) const {
    return {kind, amount,
            parameters_at(fee_market,
                          Amount(activates ? prices_.activation : other_bytes * prices_.byte))};
  }

  Task<Quote> quote_coin(const FeeMarket& fee_market, const Sweep& sweep, Amount funds) {
    const Resources own = co_await resources_of(sweep.address);
    const Resources treasury = co_await resources_of(sweep.destination);
    Amount fee(own.bandwidth < other_bytes ? other_bytes * prices_.byte : 0);
    if (!treasury.is_active) fee = Amount(prices_.activation);
    Quote quote;
    quote.steps.push_back(
        {StepKind::transfer, funds.saturating_sub(fee), parameters_at(fee_market, fee)});
    co_return quote;
  }

  Task<Quote> quote_token(const FeeMarket& fee_market, const Sweep& sweep, Amount funds) {
    const ExactPayment payment{sweep, sweep.destination, funds};
    const Simulation simulation = co_await simulate(payment);
    if (!simulation.failure.empty()) co_return Quote::reverting(simulation.failure);

    const Resources own = co_await resources_of(sweep.address);
    const Amount coins = co_await balance(fee_market, Holding{sweep.address});
    // A newly activated account still has all its free bandwidth.
    const Amount bandwidth(own.is_active && own.bandwidth < call_bytes ? call_bytes * prices_.byte
                                                                       : 0);
    // A popular contract's energy can rise by a fifth from one cycle to the next.
    UnsignedTx transfer{StepKind::transfer, funds, parameters_at(fee_market, bandwidth)};
    transfer.parameters.gas = simulation.energy + simulation.energy / 5;
    transfer.parameters.price = prices_.energy;

    const auto burn_for = [&](std::int64_t energy) {
      return Amount(prices_.energy) * std::max<std::int64_t>(energy - own.energy, 0);
    };
    // An earlier top-up or delegation already included the margin. After such a step, the funds
    // only have to cover the simulated energy.
    const bool is_provided = sweep.latest_live_step(StepKind::top_up) != nullptr ||
                             sweep.latest_live_step(StepKind::delegation) != nullptr;
    Quote quote;
    if (own.is_active &&
        coins >= burn_for(is_provided ? simulation.energy : transfer.parameters.gas) + bandwidth) {
      quote.steps.push_back(transfer);
      co_return quote;
    }

    Amount stake;
    if (!is_provided) stake = co_await stake_for(transfer.parameters.gas - own.energy);
    const Amount needed =
        bandwidth + (stake.is_zero() ? burn_for(transfer.parameters.gas) : Amount());
    // The delegation comes before the top-up, because a sweep that has had a top-up gets no
    // delegation.
    if (!stake.is_zero() && !own.is_active)
      quote.steps.push_back(gas_step(fee_market, StepKind::activation, Amount(), true));
    if (!stake.is_zero()) quote.steps.push_back(gas_step(fee_market, StepKind::delegation, stake));
    if (needed > coins) {
      quote.steps.push_back(
          gas_step(fee_market, StepKind::top_up, needed.saturating_sub(coins), !own.is_active));
      quote.steps.back().needed = needed;
    }
    quote.steps.push_back(transfer);
    if (!stake.is_zero()) quote.steps.push_back(gas_step(fee_market, StepKind::reclaim, stake));
    co_return quote;
  }

  /// Returns the stake that yields this much energy, or zero if the gas wallet cannot or may not
  /// delegate that much.
  Task<Amount> stake_for(std::int64_t energy) {
    if (energy <= 0 || rules_.max_stake.is_zero()) co_return Amount();
    Amount free_stake;
    try {
      free_stake = decode_free_stake(
          co_await call(rpc_, View::latest, "getcandelegatedmaxsize",
                        account_request("owner_address", rules_.gas_wallet, R"(,"type":1)")));
    } catch (const ProviderError& error) {
      if (error.kind() != ProviderError::Kind::unsupported) throw;
    }
    if (free_stake.is_zero()) co_return Amount();

    const Resources wallet = co_await resources_of(rules_.gas_wallet);
    if (wallet.total_energy == 0) co_return Amount();
    const double trx =
        std::ceil(static_cast<double>(energy) * static_cast<double>(wallet.total_stake) /
                  static_cast<double>(wallet.total_energy));
    const Amount stake =
        Amount(static_cast<std::uint64_t>(std::clamp(trx, 1.0, 1e12))) * sun_per_trx;
    co_return stake <= std::min(free_stake, rules_.max_stake) ? stake : Amount();
  }

  /// TRON has no nonces, so a second transaction would be a second payment. A transaction therefore
  /// counts as expired only after every solid block that could hold it has been read.
  Task<TxOutcome> unmined_outcome(const FeeMarket& fee_market, const SignedTx& step) {
    TxOutcome tx_outcome{StepState::pending};
    if (fee_market.finalized.time <= step.parameters.valid_until) co_return tx_outcome;

    const BlockHeight first = step.parameters.anchor.height + 1;
    for (BlockHeight height = first; height < first + max_life_blocks; ++height) {
      const Header block = co_await fetch_block(rpc_, View::solid, height, true);
      const TronDetail& detail = detail_of(block);
      if (detail.transactions.empty() != detail.is_empty)
        throw unavailable("block {} came without its transactions", height.value);
      if (std::ranges::count(detail.transactions, step.tx_hash, &Transfer::tx_hash) > 0)
        throw unavailable("block {} holds a transaction that has no receipt", height.value);
      if (block.time <= step.parameters.valid_until) continue;
      tx_outcome = {StepState::dropped, {}, {}, "it expired"};
      co_return tx_outcome;
    }
    throw unavailable("a transaction's expiry is too far from its anchor to prove");
  }

  Network network_;
  const FeeRules& rules_;
  Rpc& rpc_;
  Prices prices_;
  Time priced_at_;
};

}  // namespace

std::unique_ptr<Sender> make_sender(const Network& network, const FeeRules& rules, Rpc& rpc) {
  return std::make_unique<TronSender>(network, rules, rpc);
}

}  // namespace depositd::tron
