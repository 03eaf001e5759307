#include "chains/evm/sender.hpp"

#include <format>

#include "chains/evm/blocks.hpp"
#include "chains/evm/fees.hpp"
#include "chains/evm/fields.hpp"
#include "chains/evm/follower.hpp"
#include "chains/evm/node.hpp"
#include "chains/token.hpp"
#include "codec/hash.hpp"

namespace depositd::evm {
namespace {

/// Asks the OP Stack's fee oracle for getL1FeeUpperBound of 160 bytes. Other chains have no code at
/// that address.
constexpr std::string_view op_stack_fee_call =
    R"({"to":"0x420000000000000000000000000000000000000F","data":"0xf1c7a58b00000000000000000000000000000000000000000000000000000000000000a0"},"latest")";

/// A larger gas limit would overflow our arithmetic, and no block has room for so much gas.
constexpr std::int64_t max_gas = 1'000'000'000;
/// Builds a call of getL1Fee(bytes) for slightly more bytes than a signed token transfer has. The
/// bytes are hashes, so an oracle that prices compressed data cannot shrink them.
std::string oracle_fee_call(const Address& oracle) {
  constexpr std::size_t size = 192;
  std::string filler;
  while (filler.size() < size) {
    filler += keccak256(filler);
  }
  return std::format(R"({{"to":{},"data":"0x49948e0e{:064x}{:064x}{}"}},"latest")",
                     quoted_hex(oracle.bytes()), sizeof(Word), size, to_hex(filler));
}

/// Nodes accept a replacement transaction only if it offers at least 10% more.
std::int64_t replacement_price(std::int64_t offer) {
  return offer + offer / 8 + 1;
}

bool is_revert(const ProviderError& error) {
  return contains_any(lower_case(error.what()), {"revert", "invalid opcode", "invalidfeopcode",
                                                 "invalid jump", "out of gas"});
}

/// Besu says "Upfront cost exceeds account balance".
bool is_lack_of_funds(const ProviderError& error) {
  return contains_any(lower_case(error.what()),
                      {"insufficient", "outoffunds", "upfront cost", "up-front cost"});
}

class EvmSender final : public Sender {
public:
  EvmSender(const Network& network, const FeeRules& rules, Rpc& rpc)
      : rules_(rules), network_(token::with_all_tokens(network)), node_(network_, rpc) {}

  Task<FeeMarket> fee_market() override {
    FeeMarket fee_market;
    fee_market.finalized = co_await node_.header("finalized");
    const Reply latest = co_await node_.call("eth_getBlockByNumber", R"("latest",false)");
    fee_market.head = decode_header(latest);
    const std::int64_t base = decode_base_fee(latest);
    const std::int64_t suggested = co_await suggested_tip(base);
    fee_market.tip = std::max(suggested, rules_.min_tip);
    // The next block's base fee can be an eighth higher.
    fee_market.price = base + base / 8 + fee_market.tip;
    if (has_data_fee_) co_await read_data_fee();
    co_return fee_market;
  }

  Task<Amount> balance(const FeeMarket& fee_market, Holding holding) override {
    return node_.balance(holding, fee_market.head.id.height);
  }

  Task<Quote> quote(const FeeMarket& fee_market, const Sweep& sweep, Amount funds) override {
    return quote_transfer(fee_market, sweep, funds, nullptr);
  }

  Task<Quote> follow_up(const FeeMarket& fee_market, const Sweep& sweep,
                        const SignedTx& stuck) override {
    Quote quote;
    if (stuck.kind == StepKind::top_up) {
      const std::int64_t gas = co_await top_up_gas(sweep);
      quote.steps.push_back(stuck);
      quote.steps[0].parameters = offer(fee_market, gas, &stuck);
    } else {
      const Amount funds =
          stuck.amount + (sweep.contract.empty() ? stuck.parameters.max_fee() : Amount());
      quote = co_await quote_transfer(fee_market, sweep, funds, &stuck);
    }
    co_return if_it_helps(std::move(quote), fee_market, stuck);
  }

  Task<Quote> quote_payment(const FeeMarket& fee_market, ExactPayment payment,
                            const SignedTx* replaced) override {
    const auto& [from, contract] = payment.from;
    if (replaced == nullptr && token::may_freeze_recipients(network_, contract)) {
      const bool is_listed = co_await is_blacklisted(contract, payment.to);
      if (is_listed) co_return Quote::blacklisted();
    }
    const std::string call =
        contract.empty()
            ? call_of(from, payment.to, payment.amount, "")
            : call_of(from, contract, Amount(), token::transfer_call(payment.to, payment.amount));
    Quote quote;
    try {
      const std::int64_t gas = co_await estimate(call);
      quote.steps.push_back(
          {StepKind::transfer, payment.amount, capped_offer(fee_market, gas, replaced)});
    } catch (const jsonrpc::NodeError& error) {
      if (!is_revert(error)) throw;
      quote = Quote::reverting(error.what());
    }
    co_return replaced == nullptr ? quote : if_it_helps(quote, fee_market, *replaced);
  }

  Task<UnsignedTx> quote_filler(const FeeMarket& fee_market, Address account,
                                const SignedTx* replaced) override {
    const std::int64_t gas = co_await estimate(call_of(account, account, Amount(), ""));
    co_return UnsignedTx{StepKind::filler, Amount(), capped_offer(fee_market, gas, replaced)};
  }

  Task<std::optional<std::int64_t>> mined_count(const FeeMarket& fee_market,
                                                Address account) override {
    co_return co_await node_.transaction_count(account, quoted_height(fee_market.head.id.height));
  }

  Task<std::optional<std::int64_t>> next_nonce(Address account) override {
    co_return co_await node_.transaction_count(account, R"("pending")");
  }

  Task<std::string> send(const SignedTx& step) override {
    try {
      decode_digits(co_await node_.call("eth_sendRawTransaction", quoted_hex(step.signed_bytes)),
                    "eth_sendRawTransaction");
    } catch (const jsonrpc::NodeError& error) {
      const std::string text = lower_case(error.what());
      const bool has_it = error.code() == 1000 ||
                          (!contains_any(text, {"unknown"}) &&
                           contains_any(text, {"already", "known transaction", "nonce too low",
                                               "nonce is too low", "oldnonce"}));
      if (!has_it) co_return error.what();
    }
    co_return "";
  }

  Task<ObservedTx> follow(const FeeMarket& fee_market, const SignedTx& step) override {
    return follower_.follow(fee_market, step);
  }

  Task<ObservedTx> prove(const FeeMarket& fee_market, const SignedTx& step) override {
    return follower_.prove(fee_market, step);
  }

  Task<std::optional<ObservedTx>> find_mined(const FeeMarket& fee_market,
                                             const SignedTx& step) override {
    return follower_.find_mined(fee_market, step);
  }

private:
  /// Returns the replacement, or an empty quote if the stuck transaction should stay. A transaction
  /// that still offers the market price is only waiting for its turn. A transaction that now seems
  /// to revert may just have been mined.
  static Quote if_it_helps(Quote quote, const FeeMarket& fee_market, const SignedTx& stuck) {
    const bool is_outbid = fee_market.price > stuck.parameters.price ||
                           fee_market.tip > stuck.parameters.tip ||
                           (!quote.steps.empty() && quote.steps.back().parameters.gas >
                                                        replacement_price(stuck.parameters.gas));
    return is_outbid && !quote.outcome ? std::move(quote) : Quote();
  }

  /// A token that lacks the function reverts, and has no such blacklist.
  Task<bool> is_blacklisted(Address contract, Address account) {
    const std::string call =
        std::format(R"({{"to":{},"data":"0x{}{:0>64}"}},"latest")", quoted_hex(contract.bytes()),
                    token::blacklist_selector, to_hex(account.bytes()));
    try {
      co_return !amount_of(decode_digits(co_await node_.call("eth_call", call), "eth_call"))
          .is_zero();
    } catch (const jsonrpc::NodeError& error) {
      if (!is_revert(error)) throw;
    }
    co_return false;
  }

  Task<std::int64_t> quantity(std::string_view method, std::string params) {
    co_return quantity_of(decode_digits(co_await node_.call(method, params), method));
  }

  Task<std::int64_t> suggested_tip(std::int64_t base) {
    try {
      co_return co_await quantity("eth_maxPriorityFeePerGas", "");
    } catch (const ProviderError& error) {
      if (error.kind() != ProviderError::Kind::unsupported) throw;
    }
    const std::int64_t price = co_await quantity("eth_gasPrice", "");
    co_return std::max<std::int64_t>(price - base, 0);
  }

  /// Reads a rollup's L1 data fee. That fee follows prices on L1 and has no cap, so twice the
  /// current fee is reserved.
  Task<> read_data_fee() {
    const bool is_configured = !rules_.l1_fee_oracle.empty();
    const std::string call =
        is_configured ? oracle_fee_call(rules_.l1_fee_oracle) : std::string(op_stack_fee_call);
    const std::string digits = decode_digits(co_await node_.call("eth_call", call), "eth_call");
    if (is_configured && digits.empty())
      throw unavailable("there is no contract at sweep.l1_fee_oracle");
    has_data_fee_ = !digits.empty();
    data_fee_ = std::min(amount_of(digits), rules_.max_fee) * 2;
  }

  /// Chooses the fee parameters. The price leaves room for the base fee to double, as far as
  /// `max_price` allows.
  TxParameters offer(const FeeMarket& fee_market, std::int64_t gas,
                     const SignedTx* replaced) const {
    TxParameters parameters{gas, std::min(2 * fee_market.price - fee_market.tip, rules_.max_price),
                            fee_market.tip, data_fee_};
    parameters.anchor = fee_market.finalized.id;
    if (replaced != nullptr)
      parameters.tip = std::max(parameters.tip, replacement_price(replaced->parameters.tip));
    parameters.price = std::max(parameters.price, least_price(fee_market, replaced));
    return parameters;
  }

  /// Works like `offer`, but gives up the room for a rising base fee if `max_fee` requires that.
  TxParameters capped_offer(const FeeMarket& fee_market, std::int64_t gas,
                            const SignedTx* replaced) const {
    TxParameters parameters = offer(fee_market, gas, replaced);
    fit_price(parameters, std::max(least_price(fee_market, replaced), parameters.tip),
              rules_.max_fee);
    // The search for the transaction that has used the nonce starts at the first anchor.
    if (replaced != nullptr) parameters.anchor = replaced->parameters.anchor;
    return parameters;
  }

  static std::int64_t least_price(const FeeMarket& fee_market, const SignedTx* replaced) {
    return replaced == nullptr
               ? fee_market.price
               : std::max(fee_market.price, replacement_price(replaced->parameters.price));
  }

  static std::string call_of(const Address& from, const Address& to, const Amount& value,
                             std::string_view data) {
    const std::string digits = to_hex(bytes_of(value.word()));
    return std::format(R"({{"from":{},"to":{},"value":"0x{}","data":{}}})",
                       quoted_hex(from.bytes()), quoted_hex(to.bytes()),
                       digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1)),
                       quoted_hex(data));
  }

  /// Returns the gas estimate plus 25%, even for a plain payment. A payment's cost depends on the
  /// recipient's account, which can change before the payment is mined, for example through an
  /// EIP-7702 delegation.
  Task<std::int64_t> estimate(std::string call) {
    // Without the block tag, some nodes first run every pending transaction.
    const std::int64_t gas = co_await quantity("eth_estimateGas", call + R"(,"latest")");
    if (gas == 0 || gas > max_gas) throw unavailable("eth_estimateGas gave {}", gas);
    co_return gas + gas / 4;
  }

  /// Paying a new account can cost more gas, so the estimate sends 1 wei. If the gas wallet is
  /// empty, the estimate sends nothing.
  Task<std::int64_t> top_up_gas(const Sweep& sweep) {
    try {
      co_return co_await estimate(call_of(rules_.gas_wallet, sweep.address, Amount(1), ""));
    } catch (const jsonrpc::NodeError& error) {
      if (!is_lack_of_funds(error)) throw;
    }
    co_return co_await estimate(call_of(rules_.gas_wallet, sweep.address, Amount(), ""));
  }

  Task<Quote> quote_transfer(const FeeMarket& fee_market, const Sweep& sweep, Amount funds,
                             const SignedTx* replaced) {
    try {
      if (sweep.contract.empty()) co_return co_await quote_coin(fee_market, sweep, funds, replaced);
      co_return co_await quote_token(fee_market, sweep, funds, replaced);
    } catch (const jsonrpc::NodeError& error) {
      if (!is_revert(error)) throw;
      co_return Quote::reverting(error.what());
    }
  }

  Task<Quote> quote_coin(const FeeMarket& fee_market, const Sweep& sweep, Amount funds,
                         const SignedTx* replaced) {
    const std::int64_t gas =
        co_await estimate(call_of(sweep.address, sweep.destination, Amount(1), ""));
    Quote quote;
    UnsignedTx& transfer = quote.steps.emplace_back();
    transfer.parameters = offer(fee_market, gas, replaced);
    transfer.amount = funds.saturating_sub(transfer.parameters.max_fee());
    co_return quote;
  }

  Task<Quote> quote_token(const FeeMarket& fee_market, const Sweep& sweep, Amount funds,
                          const SignedTx* replaced) {
    const std::string call = call_of(sweep.address, sweep.contract, Amount(),
                                     token::transfer_call(sweep.destination, funds));
    // Some tokens, such as Ethereum's USDT, return nothing when they succeed.
    const std::string result =
        decode_digits(co_await node_.call("eth_call", call + R"(,"latest")"), "eth_call");
    if (!result.empty() && result.find_first_not_of('0') == std::string::npos)
      co_return Quote::refusal(SweepStatus::failed, "the token's transfer returns false");

    const std::int64_t gas = co_await estimate(call);
    const Amount coins = co_await balance(fee_market, Holding{sweep.address});
    UnsignedTx transfer{StepKind::transfer, funds, offer(fee_market, gas, replaced)};
    const Amount needed = transfer.parameters.max_fee();

    Quote quote;
    if (!fit_price(transfer.parameters, least_price(fee_market, replaced), coins)) {
      const std::int64_t own_gas = co_await top_up_gas(sweep);
      quote.steps.push_back({StepKind::top_up, needed.saturating_sub(coins),
                             offer(fee_market, own_gas, nullptr), needed});
    }
    quote.steps.push_back(transfer);
    co_return quote;
  }

  /// Lowers the price, but not below `least`, until `coins` cover the maximum fee. Returns false if
  /// `coins` are too few even then.
  static bool fit_price(TxParameters& parameters, std::int64_t least, const Amount& coins) {
    TxParameters lowered = parameters;
    while (lowered.max_fee() > coins && lowered.price > least) {
      lowered.price = std::max(least, lowered.price - lowered.price / 16 - 1);
    }
    if (lowered.max_fee() > coins) return false;
    parameters = lowered;
    return true;
  }

  const FeeRules& rules_;
  Network network_;
  Node node_;
  Follower follower_{node_};
  bool has_data_fee_ = true;
  Amount data_fee_;
};

}  // namespace

std::unique_ptr<Sender> make_sender(const Network& network, const FeeRules& rules, Rpc& rpc) {
  return std::make_unique<EvmSender>(network, rules, rpc);
}

}  // namespace depositd::evm
