#include "api/orders/checkout_status.hpp"

#include <algorithm>

#include "api/orders/payment_uri.hpp"

namespace depositd::api {
namespace {

/// Anyone can send to an address, so the list of payments that do not count needs a limit.
constexpr std::size_t max_uncounted_payments = 20;

bool is_counted(const Order& order, const OrderPayment& payment) {
  if (payment.credited_with) return true;
  if (!payment.attribution.counts_for_order()) return false;
  return !order.has_ended() ||
         (order.status() == OrderStatus::finalized && order.deposit == payment.id);
}

/// Says whether the payer may see a deposit that does not count for the order.
bool is_payers_own(const Order& order, const OrderPayment& payment, const Config& config) {
  const Attribution& attribution = payment.attribution;
  if (attribution.purpose == Purpose::ignored ||
      attribution.problem == ExceptionKind::internal_transfer)
    return false;
  const bool has_own_address = std::ranges::any_of(order.instructions, [&](const Instruction& one) {
    return one.is_exclusive && one.address == payment.transfer.to;
  });
  // At a shared address only the amount points to the order, and the amount is not reserved
  // forever.
  const Time ended_at = order.has_ended() ? order.timeline.back().at : payment.transfer.block_time;
  return has_own_address || attribution.counts_for_order() ||
         payment.transfer.block_time <= ended_at + config.orders.rest;
}

std::string_view payment_outcome(const Order& order, const CheckoutPayment& payment) {
  if (!payment.is_live()) return "dropped";
  if (payment.settlement() == Settlement::refunding) return "refunding";
  if (payment.settlement() == Settlement::refunded) return "refunded";
  if (is_counted(order, payment)) return "counted";
  return payment.settlement() || payment.is_reviewed ? "reviewed" : "in_review";
}

/// The payer learns only of the problems that the payer has caused.
Json payers_problem(const OrderPayment& payment) {
  using enum ExceptionKind;
  if (payment.attribution.purpose == Purpose::part) return to_json(underpaid);
  const std::optional<ExceptionKind> problem = payment.attribution.problem;
  const bool is_told = problem == underpaid || problem == overpaid || problem == wrong_asset ||
                       problem == wrong_chain || problem == late_payment ||
                       problem == duplicate_payment;
  return is_told ? to_json(problem) : Json();
}

/// The estimate assumes that the chain's final block advances as fast as its head.
Json finality_progress(const CheckoutPayment& payment, const ChainConfig* chain) {
  if (!payment.chain || chain == nullptr) return {};
  const ScanPosition& position = payment.chain->position;
  const BlockCount done = confirmations(payment, position.head);
  const auto left =
      std::max<BlockCount>({1, chain->rules.confirmations_needed(payment.transfer) - done,
                            payment.transfer.block.height - position.finalized});
  const bool is_advancing =
      payment.chain->state != ChainState::paused && payment.chain->state != ChainState::halted;
  const auto wait = std::chrono::ceil<std::chrono::seconds>(left * chain->network.block_time);
  return Fields(3)
      .add("blocks", done)
      .add("blocks_left", left)
      .put("seconds_left", is_advancing ? Json(wait.count()) : Json())
      .take();
}

Fields transaction_fields(std::string_view chain_name, const Family& family,
                          const ChainConfig* chain, const TxHash& hash) {
  const std::string text = family.format_hash(hash.bytes());
  std::optional<std::string> link = chain != nullptr ? chain->explorer : std::nullopt;
  if (link) link->replace(link->find("{}"), 2, text);
  Fields fields(10);
  fields.add("chain", chain_name).add("tx_hash", text).add("explorer_url", link);
  return fields;
}

Json mempool_transaction(const CheckoutOrder& checkout, const Config& config) {
  const Instruction* const pending = checkout.pending();
  if (pending == nullptr) return {};
  return transaction_fields(pending->chain, find_family(pending->family),
                            config.find_network(pending->network), pending->pending_tx.value())
      .take();
}

JsonArray payers_payments(const CheckoutOrder& checkout, const Config& config) {
  const Order& order = checkout.order;
  JsonArray list;
  std::size_t uncounted = 0;
  for (const CheckoutPayment& payment : checkout.payments) {
    const ChainConfig* const chain = config.find_network(payment.network);
    const Instruction* const instruction = order.instruction_of(payment);
    if (chain == nullptr && instruction == nullptr) continue;
    if (!is_counted(order, payment)) {
      if (!is_payers_own(order, payment, config) || uncounted == max_uncounted_payments) continue;
      ++uncounted;
    }
    const TxHash& hash = payment.transfer.tx_hash;
    Fields fields =
        chain != nullptr
            ? transaction_fields(chain->name, chain->family(), chain, hash)
            : transaction_fields(instruction->chain, find_family(instruction->family), chain, hash);
    list.emplace_back(fields.add("asset", payment.asset)
                          .add("amount", payment.transfer.amount.to_string(payment.decimals))
                          .add("at", payment.transfer.block_time)
                          .add("outcome", payment_outcome(order, payment))
                          .put("problem", payers_problem(payment))
                          .put("progress", finality_progress(payment, chain))
                          .take());
  }
  return list;
}

JsonObject payment_option(const Order& order, const Instruction& instruction, bool is_payable) {
  const auto in_coins = [&](const Amount& amount) {
    return amount.to_string(instruction.decimals);
  };
  Amount received;
  for (const OrderPayment& payment : order.live_payments(instruction)) {
    if (is_counted(order, payment)) received = received + payment.transfer.amount;
  }
  const Amount remaining = amount_to_send(order, instruction);
  const auto uri = is_payable ? payment_uri(instruction, remaining) : std::nullopt;
  return Fields(12)
      .add("chain", instruction.chain)
      .add("asset", instruction.asset)
      .add("amount", in_coins(instruction.amount))
      .add("received", in_coins(received))
      .add("remaining", in_coins(remaining))
      .add("excess", in_coins(received.saturating_sub(instruction.amount)))
      .put("partial_payments", instruction.takes_parts)
      .put("rate", instruction.rate ? to_json(instruction.rate->value.to_string()) : Json())
      .put("address",
           is_payable ? to_json(find_family(instruction.family).format_address(instruction.address))
                      : Json())
      .add("wallet_uri", uri.transform([](const PaymentUri& one) { return one.text; }))
      .put("has_wallet_qr", uri && uri->is_scannable)
      .take();
}

}  // namespace

JsonObject checkout_status(const CheckoutOrder& checkout, const Config& config, Time now) {
  const Order& order = checkout.order;
  const bool is_payable = checkout.is_payable(now);
  JsonArray options;
  for (const Instruction& instruction : order.instructions) {
    options.emplace_back(payment_option(order, instruction, is_payable));
  }
  const bool is_paid = order.status() == OrderStatus::finalized;
  Fields status(17);
  status.add("id", order.id)
      .add("status", checkout.pending() != nullptr ? "pending" : to_string(order.status()))
      .add("amount", order.amount)
      .add("currency", order.currency)
      .add("now", now)
      .add("expires_at", order.expires_at)
      .put("paid_at", is_paid ? to_json(order.timeline.back().at) : Json())
      .add("shop_name", config.checkout.shop_name)
      .put("has_logo", config.checkout.logo.has_value())
      .put("options", std::move(options))
      .put("pending", mempool_transaction(checkout, config))
      .put("payments", payers_payments(checkout, config));
  return add_checkout_text(status, order.checkout).take();
}

Fields& add_checkout_text(Fields& fields, const CheckoutText& text) {
  return fields.add("title", text.title)
      .add("description", text.description)
      .add("success_url", text.success_url)
      .add("cancel_url", text.cancel_url);
}

}  // namespace depositd::api
