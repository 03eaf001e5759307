#include "chains/solana/sender.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "async/gather.hpp"
#include "chains/solana/expiry_proof.hpp"
#include "chains/solana/token_accounts.hpp"
#include "codec/base58.hpp"
#include "codec/base64.hpp"
#include "core/outgoing/sweep_state_machine.hpp"

namespace depositd::solana {
namespace {

constexpr std::int64_t signature_fee = 5000;

/// The sizes of a token account. Under Token-2022 the size depends on the mint, and this is an
/// upper bound.
constexpr int token_account_size = 165;
constexpr int token_2022_account_size = 200;

/// Upper bounds of what each instruction takes, in thousands of compute units.
constexpr std::int64_t coin_transfer_units = 1;
constexpr std::int64_t token_transfer_units = 20;
constexpr std::int64_t new_account_units = 60;
constexpr std::int64_t memo_units = 40;

/// Each address adds a signature and its accounts, and a transaction has at most 1,232 bytes.
constexpr std::size_t max_coin_legs = 8;
constexpr std::size_t max_token_legs = 5;

class SolanaSender final : public Sender, private SweepBatcher {
public:
  SolanaSender(const Network& network, const FeeRules& rules, Rpc& rpc)
      : rules_(rules), node_(network, rpc) {}

  SweepBatcher* sweep_batcher() override { return this; }
  std::size_t follow_width() const override { return 1; }

  /// A fee can never be raised, so a price above the cap does not hold a transaction back. The
  /// transaction offers the cap, and is signed again if it expires.
  Task<FeeMarket> fee_market() override {
    FeeMarket fee_market;
    fee_market.head = fee_market.finalized = co_await node_.newest();
    const std::optional<std::int64_t> count = detail_of(fee_market.head).block_height;
    if (!count) throw unavailable("its newest block came without a block height");
    fee_market.block_count = {*count};
    if (std::chrono::abs(fee_market.head.time - priced_at_) > std::chrono::seconds(30)) {
      rents_.clear();
      mints_.clear();
      priority_fee_ = co_await read_priority_fee();
      priced_at_ = fee_market.head.time;
    }
    fee_market.price = std::clamp(priority_fee_, rules_.min_tip, rules_.max_price);
    fee_market.reserve = co_await rent_for(0);
    // Payouts are priced at the same time, so each of them would ask for a rent that is not cached.
    co_await rent_for(token_account_size);
    co_await rent_for(token_2022_account_size);
    co_return fee_market;
  }

  /// The hot wallet pays only from its associated token accounts.
  Task<Amount> balance(const FeeMarket& fee_market, Holding holding) override {
    const Address address = co_await account_of(holding);
    const std::vector<Address> addresses = {address};
    const auto accounts = co_await node_.accounts(addresses, fee_market.head.id.height);
    const AccountInfo account = accounts[0].value_or(AccountInfo());
    if (holding.contract.empty()) co_return account.lamports;
    co_return account.is_frozen ? Amount() : account.tokens;
  }

  Task<Quote> quote_payment(const FeeMarket& fee_market, ExactPayment payment,
                            const SignedTx* /*replaced*/) override {
    const Holding recipient{payment.to, payment.from.contract};
    const std::string fault = co_await find_recipient_fault(fee_market, recipient, payment.amount);
    if (!fault.empty()) co_return Quote::refusal(SweepStatus::failed, fault);
    TxParameters parameters = co_await price(fee_market, recipient.contract, 1, 1);
    parameters.gas += memo_units;
    Quote quote;
    quote.steps.push_back({StepKind::transfer, payment.amount, parameters});
    co_return quote;
  }

  Task<std::string> send(const SignedTx& step) override {
    const std::string params =
        std::format(R"("{}",{{"encoding":"base64"}})", to_base64(step.signed_bytes));
    co_return decode_broadcast(co_await node_.call("sendTransaction", params));
  }

  Task<ObservedTx> prove(const FeeMarket& fee_market, const SignedTx& step) override {
    ObservedTx observed;
    if (std::optional<MinedTransaction> mined = co_await node_.transaction(step.tx_hash)) {
      observed.tx_outcome = {mined->has_failed ? StepState::failed : StepState::succeeded,
                             mined->slot, mined->cost,
                             mined->has_failed ? "one of its instructions returned an error" : ""};
      observed.transfers = std::move(mined->transfers);
      co_return observed;
    }
    observed.tx_outcome.state = StepState::pending;
    const bool has_expired = co_await expiry_.has_expired(fee_market, step);
    if (has_expired) observed.tx_outcome = {StepState::dropped, {}, {}, "it expired"};
    co_return observed;
  }

private:
  Task<std::vector<TxDraft>> draft_sweeps(const FeeMarket& fee_market, std::vector<Sweep*> sweeps,
                                          SweepTargets targets) override {
    const auto read = [&](Sweep* sweep) { return leg_of(fee_market, *sweep); };
    const std::vector<Leg> legs = co_await gather(sweeps, read);
    std::map<std::pair<Address, Address>, std::vector<std::pair<Sweep*, Leg>>> groups;
    for (std::size_t i = 0; i < legs.size(); ++i) {
      if (sweeps[i]->outcome) continue;
      Leg leg = legs[i];
      choose_recipient(leg, targets, fee_market.reserve);
      groups[{leg.to, leg.contract}].emplace_back(sweeps[i], leg);
    }

    std::vector<TxDraft> drafts;
    for (const auto& [key, members] : groups) {
      const Holding recipient{key.first, key.second};
      for (const auto part :
           members |
               std::views::chunk(recipient.contract.empty() ? max_coin_legs : max_token_legs)) {
        TxDraft draft{.legs = {std::from_range, part | std::views::values},
                      .fee_payer = rules_.gas_wallet};
        const std::string fault =
            co_await find_recipient_fault(fee_market, recipient, draft.legs[0].amount);
        for (Sweep* const sweep : part | std::views::keys) {
          if (!fault.empty()) conclude(*sweep, SweepStatus::failed, fault);
        }
        if (fault.empty()) drafts.push_back(std::move(draft));
      }
    }
    co_await price_sweeps(fee_market, drafts);
    co_return drafts;
  }

  /// The first leg of a transaction carries the whole fee.
  Task<> price_sweeps(FeeMarket fee_market, std::vector<TxDraft>& drafts) {
    // A blockhash lasts about half a minute, and the reads of a round may have taken much of that.
    if (!drafts.empty()) fee_market.finalized = co_await node_.newest();
    for (TxDraft& draft : drafts) {
      const std::int64_t count = std::ssize(draft.legs);
      const TxParameters parameters =
          co_await price(fee_market, draft.legs[0].contract, count, count + 1);
      for (Leg& leg : draft.legs) {
        leg.parameters = parameters;
        if (&leg == draft.legs.data()) continue;
        leg.parameters.gas = 0;
        leg.parameters.surcharge = Amount();
      }
    }
  }

  /// Returns the transfer that the sweep needs, with no recipient yet, or concludes the sweep.
  Task<Leg> leg_of(const FeeMarket& fee_market, Sweep& sweep) {
    Leg leg{SignedTx{{}, sweep.address}, sweep.contract};
    if (sweep.contract.empty()) {
      const Amount there = co_await balance(fee_market, sweep);
      // An account must end with nothing, or with at least its rent.
      leg.amount = sweep.funds >= there
                       ? there
                       : std::min(sweep.funds, there.saturating_sub(fee_market.reserve));
    } else {
      const TokenAccounts accounts =
          co_await node_.token_accounts(sweep, fee_market.head.id.height);
      leg.source_account = accounts.richest;
      leg.amount = sweep.is_foreign ? accounts.movable : std::min(sweep.funds, accounts.movable);
      if (accounts.movable.is_zero() && !accounts.balance.amount.is_zero())
        conclude(sweep, SweepStatus::failed, "the token's issuer has frozen the address's account");
    }
    if (leg.amount.is_zero() || leg.amount < sweep.min_amount)
      conclude(sweep, SweepStatus::skipped, holds_too_little(sweep, leg.amount));
    if (sweep.contract.empty() && leg.amount <= Amount(2 * signature_fee))
      conclude(sweep, SweepStatus::skipped, "the fee would exceed the amount");
    co_return leg;
  }

  /// A leg that fills the hot wallet leaves the rest of its funds for a later sweep.
  static void choose_recipient(Leg& leg, SweepTargets& targets, const Amount& rent) {
    Amount& room = targets.room[leg.contract];
    leg.to = room.is_zero() ? targets.treasury : targets.hot_wallet;
    const Amount least_rest = leg.contract.empty() ? rent : Amount();
    if (!room.is_zero() && leg.amount >= room + least_rest) leg.amount = room;
    room = room.saturating_sub(leg.amount);
  }

  /// Returns the reason why a transfer would fail or would strand the money, or empty text.
  Task<std::string> find_recipient_fault(const FeeMarket& fee_market, Holding recipient,
                                         Amount amount) {
    const Address target = co_await account_of(recipient);
    const std::vector<Address> addresses = {recipient.address, target};
    const auto accounts = co_await node_.accounts(addresses, fee_market.head.id.height);
    const std::optional<AccountInfo>& wallet = accounts[0];
    if (wallet && !wallet->token_owner.empty())
      co_return std::format("the recipient is a token account, and not a wallet; its owner is {}",
                            to_base58(wallet->token_owner.bytes()));
    if (wallet && !wallet->is_wallet)
      co_return "the recipient is a program's account, and not a wallet";
    if (recipient.contract.empty()) {
      if (wallet || amount >= fee_market.reserve) co_return "";
      co_return "the recipient is a new account, which needs at least " +
          rules_.in_coin(fee_market.reserve);
    }

    const Mint mint = co_await mint_at(recipient.contract);
    const AccountInfo account = accounts[1].value_or(AccountInfo());
    if (mint.has_transfer_hook)
      co_return "the token has a transfer hook, which depositd does not support";
    if (account.is_frozen) co_return "the token's issuer has frozen the recipient's account";
    const bool has_moved = !account.token_owner.empty() && account.token_owner != recipient.address;
    co_return has_moved ? "the recipient's token account has passed to another owner" : "";
  }

  /// The fee always allows for the rent of a token account, because the recipient can close that
  /// account at any time.
  Task<TxParameters> price(const FeeMarket& fee_market, Address contract, std::int64_t transfers,
                           std::int64_t signatures) {
    TxParameters parameters{.gas = (transfers + 1) * coin_transfer_units,
                            .price = fee_market.price,
                            .surcharge = Amount(signatures * signature_fee),
                            .anchor = fee_market.finalized.id};
    if (contract.empty()) co_return parameters;
    const Mint mint = co_await mint_at(contract);
    parameters.gas = new_account_units + transfers * token_transfer_units;
    parameters.is_token_2022 = mint.program == programs().token_2022;
    parameters.token_decimals = static_cast<std::uint8_t>(mint.decimals);
    const Amount rent =
        co_await rent_for(parameters.is_token_2022 ? token_2022_account_size : token_account_size);
    parameters.surcharge = parameters.surcharge + rent;
    co_return parameters;
  }

  /// Returns the holding's associated token account, or for SOL the wallet itself.
  Task<Address> account_of(Holding holding) {
    if (holding.contract.empty()) co_return holding.address;
    const Mint mint = co_await mint_at(holding.contract);
    co_return associated_account(holding.address, holding.contract, mint.program);
  }

  Task<Mint> mint_at(Address contract) {
    if (mints_.contains(contract)) co_return mints_.at(contract);
    const Asset token{.symbol = "the token", .contract = contract};
    const Mint mint = co_await node_.mint(token);
    co_return mints_[contract] = mint;
  }

  Task<Amount> rent_for(int size) {
    if (rents_.contains(size)) co_return rents_.at(size);
    const std::string params = std::format(R"({},{{"commitment":"finalized"}})", size);
    const Amount rent =
        decode_rent(co_await node_.call("getMinimumBalanceForRentExemption", params));
    co_return rents_[size] = rent;
  }

  Task<std::int64_t> read_priority_fee() {
    const std::string params = '[' + quoted_base58(rules_.gas_wallet.bytes()) + ']';
    try {
      co_return decode_priority_fee(co_await node_.call("getRecentPrioritizationFees", params));
    } catch (const ProviderError& error) {
      if (error.kind() != ProviderError::Kind::unsupported) throw;
    }
    co_return 0;
  }

  const FeeRules& rules_;
  Node node_;
  ExpiryProof expiry_{node_};
  /// The three members below are read again when they are half a minute old.
  std::int64_t priority_fee_ = 0;
  std::map<int, Amount> rents_;
  std::map<Address, Mint> mints_;
  Time priced_at_;
};

}  // namespace

std::unique_ptr<Sender> make_sender(const Network& network, const FeeRules& rules, Rpc& rpc) {
  return std::make_unique<SolanaSender>(network, rules, rpc);
}

}  // namespace depositd::solana
